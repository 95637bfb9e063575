"""The task `teach`: questions and answers on one document's claims."""

import itertools
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Literal

import msgspec

from ...core.lessons import Lesson, TeachJob
from ..offline.teach.prose import teach_document
from ..router import Engines
from ..seam import Done, Model, Request, Task, Unfinished
from .supervise import Passage, Statement, supervise

_MOST_CLAIMS_IN_A_REQUEST = 6
Outcome = Done[list[Lesson]] | Unfinished


class WrittenLesson(msgspec.Struct):
    claims: list[int]
    task: Literal["direct", "reverse", "definition", "comparison", "multi_hop", "summary"]
    subject: str
    questions: list[str]
    answer: str
    short_answer: str
    wrong_answer: str


class WrittenLessons(msgspec.Struct):
    lessons: list[WrittenLesson]


def teach(engines: Engines, jobs: Sequence[TeachJob]) -> list[Outcome]:
    """Lessons for each job. What a model wrote has been through the gate."""
    outcomes = engines.run(TEACH, jobs)
    if not engines.uses_model("teach"):
        return outcomes
    groups = [
        (at, list(lessons))
        for at, outcome in enumerate(outcomes)
        if isinstance(outcome, Done)
        for _, lessons in itertools.groupby(outcome.result, partial(_paragraph, jobs[at]))
    ]
    verdicts = supervise(engines, [_passage(jobs[at], lessons) for at, lessons in groups])
    gated: list[Outcome] = [Done([], "") if isinstance(each, Done) else each for each in outcomes]
    for (at, lessons), verdict in zip(groups, verdicts, strict=True):
        if isinstance(verdict, Unfinished):
            gated[at] = verdict
        elif isinstance(done := gated[at], Done):
            done.result.extend(
                msgspec.structs.replace(lesson, rejected=why or "", models=(*lesson.models, verdict.model))
                for lesson, why in zip(lessons, verdict.result, strict=True)
            )
    return gated


def _paragraph(job: TeachJob, lesson: Lesson) -> int:
    return job.statements[lesson.rests_on[0]].paragraph


def _evidence(job: TeachJob, number: int) -> str:
    statement = job.statements[number]
    voice = f" by {statement.attributed_to}" if statement.attributed_to else ""
    label = f"({statement.kind}{voice}) " if voice or statement.kind in ("opinion", "plan") else ""
    return " ".join(f"{label}{statement.text}".split())


def _passage(job: TeachJob, lessons: list[Lesson]) -> Passage:
    cited = sorted({number for lesson in lessons for number in lesson.rests_on})
    return Passage(
        tuple(_evidence(job, number) for number in cited),
        tuple(Statement(each.answer, tuple(map(cited.index, each.rests_on))) for each in lessons),
        context=job.title,
    )


def _batches(job: TeachJob) -> Iterator[list[int]]:
    """By paragraph, so that an edit asks again only about its own."""
    wanted = [number for number, statement in enumerate(job.statements) if statement.wanted]
    for _, paragraph in itertools.groupby(wanted, lambda number: job.statements[number].paragraph):
        numbers = list(paragraph)
        for at in range(0, len(numbers), _MOST_CLAIMS_IN_A_REQUEST):
            yield numbers[at : at + _MOST_CLAIMS_IN_A_REQUEST]


def _request(job: TeachJob, numbers: list[int]) -> Request[WrittenLessons]:
    lines = [
        f"WORDINGS {job.wordings}",
        *([f"SOURCE {' '.join(job.title.split())}"] if job.title else []),
        "",
    ]
    lines += [f"[{shown}] {_evidence(job, number)}" for shown, number in enumerate(numbers, 1)]
    return Request("teach", "\n".join(lines), WrittenLessons, partial(_check, len(numbers)))


def _check(count: int, reply: WrittenLessons) -> None:
    for lesson in reply.lessons:
        if not lesson.claims or not all(1 <= number <= count for number in lesson.claims):
            raise ValueError(f"each lesson's `claims` must hold numbers from 1 to {count}")
        texts = [*lesson.questions, lesson.answer, lesson.short_answer]
        if not lesson.questions or not all(text.strip() for text in texts):
            raise ValueError("each lesson needs questions, an answer and a short answer")


def _with_model(jobs: Sequence[TeachJob], model: Model) -> list[Outcome]:
    batches = [(at, numbers) for at, job in enumerate(jobs) for numbers in _batches(job)]
    replies = model.ask([_request(jobs[at], numbers) for at, numbers in batches])
    outcomes: list[Outcome] = [Done([], "") for _ in jobs]
    for (at, numbers), reply in zip(batches, replies, strict=True):
        if isinstance(reply, Unfinished):
            outcomes[at] = reply
        elif isinstance(done := outcomes[at], Done):
            done.result.extend(
                Lesson(
                    each.task,
                    each.questions,
                    each.answer,
                    each.short_answer,
                    subject=each.subject,
                    statement=each.answer,
                    wrong_answer=each.wrong_answer,
                    rests_on=tuple(sorted({numbers[shown - 1] for shown in each.claims})),
                    models=(reply.model,),
                )
                for each in reply.result.lessons
            )
    return outcomes


TEACH: Task[TeachJob, list[Lesson]] = Task("teach", teach_document, _with_model, heavy=True)
