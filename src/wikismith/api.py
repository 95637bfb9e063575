"""The Python API."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from .core.options import BuildOptions
from .core.settings import EngineName
from .core.workspace import Workspace
from .query.sql import run_sql
from .query.status import Status, workspace_status


class Wiki:
    """A workspace, as its owner or one audience sees it."""

    def __init__(self, path: str | Path | None = None, *, audience: str | None = None) -> None:
        workspace = Workspace.open(path)
        self.path = workspace.root
        self._audience = workspace.resolve_audience(audience)

    @property
    def _workspace(self) -> Workspace:
        return Workspace.open(self.path)

    def build(
        self,
        *,
        engine: EngineName | None = None,
        max_cost: float | None = None,
        batch: bool = False,
        sample: int | None = None,
        refresh: Sequence[str] = (),
        allow_removals: bool = False,
    ) -> Status:
        """Compile raw/ through Dagster. What failed or is pending is in the result's `problems`."""
        from .pipelines.runner import run_build

        run_build(
            self._workspace, BuildOptions(engine, max_cost, batch, sample, tuple(refresh), allow_removals)
        )
        return self.status()

    def status(self) -> Status:
        return workspace_status(self._workspace, self._audience)

    def sql(self, query: str) -> list[dict[str, Any]]:
        return run_sql(self._workspace, self._audience, query)

    def verify(self) -> list[str]:
        """How the published snapshot differs from a clean rebuild; empty if it does not."""
        from .build.verify import verify

        return verify(self._workspace, self._audience or None)
