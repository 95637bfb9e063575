"""The task `extract`: the claims in one document.

A model cites numbered sentences, and code cuts the quote. Sentences with a number or a name that no
claim covers get a second pass, and a chunk whose reply is cut off is asked for in halves.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import msgspec

from ...core.claims import Claim
from ...core.documents import Document, decode_document
from ..checks import check_statement
from ..excerpts import Excerpt, excerpts
from ..offline.extract import extract_claims
from ..seam import UNREADABLE, CutOff, Done, Model, Picture, Request, Task, Unfinished
from .extracted import CitedClaims, DescribedClaims, believed, check_citations, check_statements

_MOST_SPLITS = 3
_SENTENCES_OF_CONTEXT = 2
_NUMBER_OR_NAME = re.compile(
    r"\d|(?<=[\w,;:] )[A-ZÀ-ÞΑ-ΩА-Я]\w"
    r"|\b(?:two|three|four|five|six|seven|eight|nine|ten|twelve|twenty|hundred)\b"
)
_MARKS = re.compile(r"^\([^)]*\) ")
_ABOUT_THE_FILE = re.compile(
    r"\(field[^)]*\) (?:title|author|from|to|cc|date|created|updated|modified|published|source|url|tags):",
    re.IGNORECASE,
)
_FEWEST_LETTERS = 8  # fewer are a page number or a marker
_NAMELESS = (
    "This source has no title or author. Unless the text names them, give its opinions to "
    '"the author of a text on" its subject, and leave `attributed_to` null.'
)


class ExtractJob(msgspec.Struct, frozen=True):
    document_json: str  # decoded where it is used, which may be another process
    chunks: Sequence[tuple[int, int]] = ()
    pictures: Sequence[tuple[int, int, Picture]] = ()  # each with the span of its caption

    @property
    def document(self) -> Document:
        return decode_document(self.document_json)


@dataclass(frozen=True)
class _Question:
    job: int
    excerpt: Excerpt
    wanted: tuple[int, ...]
    second_pass: bool = False
    splits: int = 0

    def request(self) -> Request[CitedClaims]:
        whole = len(self.wanted) == len(self.excerpt.sentences)
        before = range(_SENTENCES_OF_CONTEXT + 1)
        shown = frozenset(at - back for at in self.wanted for back in before if back <= at)
        content = self.excerpt.show(shown)
        if self.second_pass or not whole:
            content += f"\n\nWANTED: {', '.join(str(at + 1) for at in self.wanted)}"
        prompt = "extract_missed" if self.second_pass else "extract"
        splittable = len(self.wanted) > 1 and self.splits < _MOST_SPLITS
        named = any(line.startswith(("Title", "Author")) for line in self.excerpt.header)
        check = partial(check_citations, shown)
        return Request(prompt, content, CitedClaims, check, "" if named else _NAMELESS, splittable=splittable)

    def halves(self) -> list["_Question"]:
        middle = len(self.wanted) // 2
        halves = (self.wanted[:middle], self.wanted[middle:])
        return [replace(self, wanted=half, splits=self.splits + 1) for half in halves]


def _with_model(jobs: Sequence[ExtractJob], model: Model) -> list[Done[list[Claim]] | Unfinished]:
    claims: list[list[Claim]] = [[] for _ in jobs]
    problems: dict[int, Unfinished] = {}
    questions = [
        _Question(number, excerpt, tuple(range(len(excerpt.sentences))))
        for number, job in enumerate(jobs)
        for excerpt in excerpts(job.document, job.chunks)
    ]
    while questions:
        asked, questions = questions, []
        for question, outcome in zip(asked, model.ask([each.request() for each in asked]), strict=True):
            if isinstance(outcome, Done):
                found, missed = _read(question, outcome)
                claims[question.job] += found
                if missed and not question.second_pass:
                    questions.append(replace(question, wanted=missed, second_pass=True, splits=0))
            elif isinstance(outcome, CutOff):
                questions += question.halves()
            else:
                _note(problems, question.job, outcome)

    pictures = [(number, *placed) for number, job in enumerate(jobs) for placed in job.pictures]
    requests = [
        Request(
            "describe_image", "Describe this picture.", DescribedClaims, check_statements, images=(picture,)
        )
        for *_, picture in pictures
    ]
    for (number, start, end, _), described in zip(pictures, model.ask(requests), strict=True):
        if isinstance(described, Done):
            seen = " ".join(each.statement for each in described.result.claims)
            claims[number] += (
                believed(each, start, end, seen, described.model) for each in described.result.claims
            )
        elif described is not UNREADABLE:
            _note(problems, number, described)
    return [problems.get(number) or Done(list(dict.fromkeys(each))) for number, each in enumerate(claims)]


def _read(question: _Question, reply: Done[CitedClaims]) -> tuple[list[Claim], tuple[int, ...]]:
    """The claims, and the sentences that seem to hold a fact and got none."""
    excerpt = question.excerpt
    context, lines = excerpt.context, excerpt.lines
    source = " ".join([context, *lines])
    claims = []
    covered: set[int] = set()
    garbled: set[int] = set()
    for found in reply.result.claims:
        cited = sorted({number - 1 for number in found.sentences})
        if set(cited).isdisjoint(question.wanted):
            continue  # another request has those sentences
        start, end = excerpt.sentences[cited[0]].start, excerpt.sentences[cited[-1]].end
        claims.append(believed(found, start, end, source, reply.model))
        # A claim that the gate is sure to reject covers nothing.
        quoted = " ".join(lines[cited[0] : cited[-1] + 1])
        objection = check_statement(claims[-1].statement, f"{quoted}\n{context}", source)
        (garbled if objection else covered).update(cited)
    uncovered = (at for at in question.wanted if at not in covered)
    return claims, tuple(at for at in uncovered if at in garbled or _seems_a_fact(lines[at]))


def _seems_a_fact(line: str) -> bool:
    if line.startswith("(code") or _ABOUT_THE_FILE.match(line):
        return False
    text = _MARKS.sub("", line)
    has_words = line.startswith(("(row", "(field")) or sum(map(str.isalpha, text)) >= _FEWEST_LETTERS
    return has_words and bool(_NUMBER_OR_NAME.search(text))


def _note(problems: dict[int, Unfinished], job: int, problem: Unfinished) -> None:
    """A failure needs the owner, so it is not hidden behind what is only pending."""
    if job not in problems or (problems[job].status, problem.status) == ("pending", "failed"):
        problems[job] = Unfinished(problem.status, problem.reason)


def _offline(job: ExtractJob) -> list[Claim]:
    return extract_claims(job.document)


EXTRACT: Task[ExtractJob, list[Claim]] = Task("extract", _offline, _with_model, heavy=True)
