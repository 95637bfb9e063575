"""A workspace's status in a few lines."""

from ..query.status import Status
from .output import say

_PROBLEMS_LISTED = 10


def print_status(status: Status) -> None:
    if status.snapshot is None:
        say("Nothing is published yet. Run `wikismith build`.")
        return
    published = f", published {status.published_at}" if status.published_at else ""
    say(f"Snapshot  {status.snapshot} ({status.engine} engine{published})")
    say(f"Sources   {_listed(status.sources)}")
    say(f"Claims    {_listed(status.claims)}")
    say(f"Wiki      {status.pages:,} pages, {status.entities:,} entities, {status.edges:,} edges")
    say(f"Lint      {_listed(status.findings)}")
    for problem in status.problems[:_PROBLEMS_LISTED]:
        say(f"{problem.status.capitalize():<9} {problem.item} ({problem.task}): {problem.reason}")
    if (more := len(status.problems) - _PROBLEMS_LISTED) > 0:
        say(f"          and {more:,} more; `wikismith status --json` lists them")


def _listed(counts: dict[str, int]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in counts.items()) or "none"
