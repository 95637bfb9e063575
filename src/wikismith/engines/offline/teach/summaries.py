"""Requests for a few sentences on what a document defines, or on the document itself."""

from collections import defaultdict
from collections.abc import Iterator

from ....core.lessons import Lesson
from .scene import Scene

_MOST_SENTENCES = 3


def summaries(lessons: list[Lesson], scene: Scene) -> Iterator[Lesson]:
    by_subject: dict[str, dict[str, Lesson]] = defaultdict(dict)
    introduced = {scene.document}
    for lesson in lessons:
        if lesson.task == "definition":
            introduced.add(lesson.subject)
        if lesson.subject and lesson.subject in introduced and lesson.short_answer not in ("Yes", "No"):
            by_subject[lesson.subject].setdefault(lesson.statement, lesson)
    for subject, statements in by_subject.items():
        chosen = list(statements.values())[:_MOST_SENTENCES]
        if len(chosen) < 2:
            continue
        answer = " ".join([chosen[0].statement, *(lesson.answer for lesson in chosen[1:])])
        name = f"the {subject}" if answer.startswith(f"The {subject}") else subject
        yield Lesson(
            "summary",
            [f"Tell me about {name}.", f"Summarise what is known about {name}."],
            answer,
            short_answer=answer,
            subject=subject,
            rests_on=tuple(sorted({number for lesson in chosen for number in lesson.rests_on})),
        )
