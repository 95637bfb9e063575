"""Scores models beside the wiki's own search."""

from pathlib import Path

from ..core.workspace import OWNER, Workspace
from ..stages.training import Score, evaluate, require_extra
from .reader import Reader

_HITS = 3


def score_models(
    workspace: Workspace,
    audience: str = OWNER,
    *,
    base_model: str | None = None,
    questions: Path | None = None,
    limit: int = 200,
) -> list[Score]:
    """Search is right when the answer is in the titles and statements of its top hits."""
    require_extra()
    reader = Reader.open(workspace, audience)

    def search(question: str) -> str:
        return " ".join(
            f"{hit.title} {hit.statement or hit.quote}" for hit in reader.search(question, k=_HITS)
        )

    return evaluate(workspace, search, audience, base_model=base_model, questions=questions, limit=limit)
