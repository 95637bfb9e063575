"""The snapshot that waits for the owner's approval, and the corpus that each snapshot was compiled from.

They are kept as generations, so clean-up leaves their files alone.
"""

from pathlib import Path

from msgspec import structs

from ..core.workspace import Workspace
from .generations import Generation, newest_generation, save_generation

_HELD, _HELD_CORPUS, _PUBLISHED_CORPUS = "held", "held_corpus", "published_corpus"


def held_candidate(workspace: Workspace) -> Generation | None:
    return newest_generation(workspace, _HELD)


def held_corpus(workspace: Workspace) -> Generation | None:
    return newest_generation(workspace, _HELD_CORPUS)


def published_corpus(workspace: Workspace) -> Generation | None:
    """`forget` compiles from this, so that it publishes nothing that is new in raw/."""
    return newest_generation(workspace, _PUBLISHED_CORPUS)


def hold(workspace: Workspace, candidate: Generation, corpus: Generation | None) -> None:
    _keep(workspace, _HELD_CORPUS, corpus)
    _keep(workspace, _HELD, candidate)


def release(workspace: Workspace) -> None:
    _keep(workspace, _HELD, None)
    _keep(workspace, _HELD_CORPUS, None)


def keep_published_corpus(workspace: Workspace, corpus: Generation | None) -> None:
    _keep(workspace, _PUBLISHED_CORPUS, corpus)


def forgetting_journal(workspace: Workspace) -> Path:
    """It exists from the owner's yes until `forget` has finished."""
    return workspace.state / "forgetting.json"


def _keep(workspace: Workspace, name: str, generation: Generation | None) -> None:
    if generation:
        save_generation(workspace, structs.replace(generation, step=name))
    else:
        (workspace.derived / "steps" / f"{name}.json").unlink(missing_ok=True)
