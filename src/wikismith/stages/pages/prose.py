"""A model's prose, gated: written, checked against its citations, repaired once, and checked again."""

from dataclasses import dataclass, field

from ...engines.checks.numbers import unsupported_number
from ...engines.router import Engines
from ...engines.seam import TaskName, Unfinished
from ...engines.tasks.supervise import Passage, Statement, supervise
from ...engines.tasks.write import (
    REPAIR,
    WRITE,
    Article,
    Evidence,
    Fault,
    RepairJob,
    Section,
    Sentence,
    WriteJob,
)
from ..context import Context
from .cues import content_words, is_aside

_LONGEST_HEADING = 80
_NEUTRAL_HEADING = "Details"
_STALE_LEAD = "the lead must say what holds now, and this cites only superseded claims"


@dataclass(frozen=True)
class Outcome:
    """Without an article, the page is rendered from its claims."""

    article: Article | None = None
    model: str = "offline"
    rejection: str | None = None
    unfinished: Unfinished | None = None
    task: TaskName = "write"  # the one that is unfinished


@dataclass
class _Page:
    job: WriteJob
    outcome: Outcome = Outcome()
    article: Article = field(default_factory=lambda: Article([], []))
    model: str = ""
    unchecked: list[Sentence] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)


def gated_prose(jobs: list[WriteJob | None], context: Context) -> list[Outcome]:
    pages = [job and _Page(job) for job in jobs]
    engines = context.engines
    refused = _check(_write([page for page in pages if page], engines), engines)
    for page in _check(_repair(refused, engines), engines):
        page.outcome = Outcome(rejection=f"“{page.faults[0].sentence.text}”: {page.faults[0].reason}")
    return [page.outcome if page else Outcome() for page in pages]


def _write(pages: list[_Page], engines: Engines) -> list[_Page]:
    written = []
    for page, reply in zip(pages, engines.run(WRITE, [page.job for page in pages]), strict=True):
        if isinstance(reply, Unfinished):
            page.outcome = Outcome(unfinished=reply)
        elif reply.result:
            page.article, page.model = _with_safe_headings(reply.result, page.job), reply.model
            page.unchecked = list(page.article.sentences())
            written.append(page)
    return written


def _check(pages: list[_Page], engines: Engines) -> list[_Page]:
    """Settles the pages that pass, and returns those with faults."""
    passages = [_passage(page.job, page.unchecked) for page in pages]
    refused = []
    for page, verdict in zip(pages, supervise(engines, passages), strict=True):
        if isinstance(verdict, Unfinished):
            page.outcome = Outcome(unfinished=verdict, task="supervise")
            continue
        reasons = (
            why or _stale_lead(page, each) for each, why in zip(page.unchecked, verdict.result, strict=True)
        )
        page.faults = [Fault(each, why) for each, why in zip(page.unchecked, reasons, strict=True) if why]
        if page.faults:
            refused.append(page)
        elif page.article.lead:
            page.outcome = Outcome(page.article, page.model)
        else:
            page.outcome = Outcome(rejection="no sentence of its lead passed")
    return refused


def _repair(pages: list[_Page], engines: Engines) -> list[_Page]:
    repaired = []
    jobs = [RepairJob(page.job, page.faults) for page in pages]
    for page, reply in zip(pages, engines.run(REPAIR, jobs), strict=True):
        if isinstance(reply, Unfinished):
            page.outcome = Outcome(unfinished=reply)
            continue
        changes = [(page.faults[each.number - 1].sentence, each.sentences) for each in reply.result.repairs]
        page.article = page.article.replacing(changes)
        page.unchecked = [sentence for _, sentences in changes for sentence in sentences]
        repaired.append(page)
    return repaired


def _stale_lead(page: _Page, sentence: Sentence) -> str | None:
    # A source's page tells what that source said, whatever has happened since.
    opens = page.job.form != "source" and sentence in page.article.lead
    cited = [page.job.evidence[number - 1] for number in sentence.claims]
    is_stale = all(item.is_superseded for item in cited) and not all(
        item.is_superseded for item in page.job.evidence
    )
    return _STALE_LEAD if opens and is_stale else None


def _with_safe_headings(article: Article, job: WriteJob) -> Article:
    """A heading cites nothing, so it may be no statement and bring no figure of its own."""
    known = " ".join(f"{item.statement} {item.remark} {item.source} {item.section}" for item in job.evidence)

    def is_safe(heading: str) -> bool:
        return 0 < len(heading.strip()) <= _LONGEST_HEADING and not unsupported_number(heading, known, "")

    sections = [
        Section(section.heading if is_safe(section.heading) else _NEUTRAL_HEADING, section.paragraphs)
        for section in article.sections
    ]
    return Article(article.lead, sections)


def _passage(job: WriteJob, sentences: list[Sentence]) -> Passage:
    def citing(number: int) -> str:
        return " ".join(each.text for each in sentences if number in each.claims)

    return Passage(
        evidence=tuple(_shown(item, citing(number)) for number, item in enumerate(job.evidence, start=1)),
        statements=tuple(
            Statement(each.text, tuple(number - 1 for number in dict.fromkeys(each.claims)))
            for each in sentences
        ),
        context=job.title and f"The page is about: {job.title}",
    )


def _shown(item: Evidence, citing: str) -> str:
    """A claim for the supervisor. Its source and heading cost tokens, so they come only where they matter."""
    borrowed = content_words(citing) - content_words(item.statement)
    names_title = item.source_title and item.source_title.casefold() in citing.casefold()
    names_source = borrowed & content_words(item.source) or names_title or item.has_own_voice
    names_section = borrowed & content_words(item.section) or is_aside(item.section)
    source = f"from {item.source}" if names_source and item.source else ""
    section = f"under “{item.section}”" if names_section else ""
    remark = "; ".join(filter(None, [item.remark, source, section]))
    return f"{item.statement} ({remark})" if remark else item.statement
