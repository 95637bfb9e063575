"""What the task `teach` is given, and what it makes of it."""

from typing import Literal

import msgspec

LessonTask = Literal["direct", "reverse", "definition", "time", "multi_hop", "comparison", "summary"]


class Statement(msgspec.Struct, frozen=True, array_like=True):
    text: str
    kind: str = "fact"
    attributed_to: str | None = None
    paragraph: int = 0
    wanted: bool = True  # if not, it is there only to show what the next one's pronouns mean


class KnownName(msgspec.Struct, frozen=True, array_like=True):
    surface: str
    name: str
    category: str = ""


class TeachJob(msgspec.Struct, frozen=True):
    """One document's statements, in order."""

    statements: list[Statement]
    title: str = ""  # its id ("RFC 9110") or else its own title; never a file's name
    title_is_topic: bool = False  # the title names the thing described, as in an encyclopedia
    names: list[KnownName] = []


class Lesson(msgspec.Struct, frozen=True):
    """One thing to ask, in several wordings, the plainest first."""

    task: LessonTask
    questions: list[str]
    answer: str  # a whole sentence
    short_answer: str  # what a reply must hold to be right
    subject: str = ""  # the name that it is about, if any
    statement: str = ""  # the fact, worded to stand alone
    wrong_answer: str = ""
    rests_on: tuple[int, ...] = ()  # places in the job's statements
    helpers: tuple[str, ...] = ()  # models that had a hand in it, besides the one that served the task
    rejected: str = ""  # why the gate turned it down
