from dataclasses import dataclass

from ...engines.seam import TaskName, Unfinished
from ...engines.tasks.write import Article, WriteJob
from ..context import Context


@dataclass(frozen=True)
class Outcome:
    article: Article | None = None
    model: str = "offline"
    rejection: str | None = None
    unfinished: Unfinished | None = None
    task: TaskName = "write"


def gated_prose(jobs: list[WriteJob | None], context: Context) -> list[Outcome]:
    return [Outcome() for _ in jobs]
