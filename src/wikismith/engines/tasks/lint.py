"""The task `lint`: a model reads related pages, or the style guide, and proposes what is missing."""

from collections.abc import Sequence
from typing import Literal

import msgspec

from ..seam import Done, Model, Request, Task, Unfinished


class Proposal(msgspec.Struct, frozen=True):
    kind: Literal["connection", "article", "schema"]
    title: str
    text: str
    pages: list[str]


class Proposals(msgspec.Struct, frozen=True):
    proposals: list[Proposal]


class LintJob(msgspec.Struct, frozen=True):
    pages: dict[str, list[str]]  # title -> statements, or the page's category when a guide is given
    other_titles: list[str] = []
    guide: str | None = None


def _request(job: LintJob) -> Request[Proposals]:
    if job.guide is not None:
        titles = "\n".join(f"- {title} ({', '.join(about)})" for title, about in job.pages.items())
        return Request(
            "lint_schema", f"<guide>\n{job.guide}\n</guide>\n<pages>\n{titles}\n</pages>", Proposals
        )
    pages = ("\n- ".join([f"# {title}", *statements]) for title, statements in job.pages.items())
    content = "<pages>\n{}\n</pages>\n<other_titles>\n{}\n</other_titles>"
    return Request("lint_pages", content.format("\n\n".join(pages), "\n".join(job.other_titles)), Proposals)


def _with_model(jobs: Sequence[LintJob], model: Model) -> list[Done[Proposals] | Unfinished]:
    return model.ask([_request(job) for job in jobs])


def _offline(_: LintJob) -> Proposals:
    """Offline, lint is its rules alone."""
    return Proposals([])


LINT: Task[LintJob, Proposals] = Task("lint", _offline, _with_model)
