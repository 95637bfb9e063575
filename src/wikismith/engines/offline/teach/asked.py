"""One question about a clause, before it is placed in its setting."""

from dataclasses import dataclass

from ....core.lessons import LessonTask
from .tokens import Words


@dataclass(frozen=True)
class Asked:
    task: LessonTask
    wordings: list[str]
    answer: Words
    shown: Words  # the clause's words that the question gives away
    framed: bool = True  # whether the clause's frame belongs in the question
    reply: str = ""  # opens the answer: "No."
