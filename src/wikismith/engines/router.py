"""Hands each task to the engine that the settings name for it."""

from collections.abc import Sequence

from ..core.errors import Refused
from ..core.options import BuildOptions
from ..core.parallel import parallel_map
from ..core.workspace import Workspace
from ..store.record import Record
from .seam import Done, Job, Result, Task, TaskName, Unfinished


class Engines:
    def __init__(self, workspace: Workspace, record: Record, options: BuildOptions, build_id: str) -> None:
        self.name = options.engine or workspace.settings.engine
        self._workers = workspace.settings.run.workers
        if self.name != "offline":
            raise Refused(f"The engine {self.name} is not available.")

    def uses_model(self, task: TaskName) -> bool:
        return False

    def fingerprint(self) -> str:
        """Changes whenever a finished job could now give another result: engines, prompts, a refresh."""
        return self.name

    def run(
        self, task: Task[Job, Result], jobs: Sequence[Job], *, buy: bool = True
    ) -> list[Done[Result] | Unfinished]:
        """An outcome for each job, in order. Without `buy`, a model's replies come only from the record."""
        workers = self._workers if task.heavy else 1
        return [
            Done(result) for result in parallel_map(task.offline, jobs, workers=workers, activity=task.name)
        ]
