"""What the task `teach` is given, and what it makes of it."""

from typing import Literal

import msgspec

# `superseded` is only a preference pair, and `text` only a passage for continued pre-training.
LessonTask = Literal[
    "direct", "reverse", "definition", "time", "multi_hop", "comparison", "summary", "superseded", "text"
]


class Statement(msgspec.Struct, frozen=True, array_like=True):
    text: str
    kind: str = "fact"
    attributed_to: str | None = None
    paragraph: int = 0
    heading: str = ""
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
    wordings: int = 8  # how many a model is asked for


class Fact(msgspec.Struct, frozen=True):
    subject: str
    predicate: str
    object: str
    subject_category: str = ""
    object_category: str = ""
    current: bool = True
    valid_from: str | None = None
    valid_to: str | None = None
    evidence: str = ""  # a sentence that states it, which shows whether a name takes "the"


class FactJob(msgspec.Struct, frozen=True):
    """forward: one subject's values for a predicate, past ones included. reverse: the subjects that
    share a value. hop: the first's object is the second's subject. comparison: two subjects."""

    shape: Literal["forward", "reverse", "hop", "comparison"]
    facts: list[Fact]


class Lesson(msgspec.Struct, frozen=True):
    """One thing to ask, in several wordings, the plainest first."""

    task: LessonTask
    questions: list[str]
    answer: str  # a whole sentence
    short_answer: str  # what a reply must hold to be right
    subject: str = ""  # the name that it is about, if any
    statement: str = ""  # the fact, worded to stand alone
    wrong_answer: str = ""
    follow_up: str = ""  # the question as a chat would put it, once the subject is known
    rests_on: tuple[int, ...] = ()  # places in the job's statements or facts
    models: tuple[str, ...] = ()  # those that wrote or checked it
    rejected: str = ""  # why the gate turned it down
