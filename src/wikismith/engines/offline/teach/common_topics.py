"""An article on a thing whose name has no capital, such as a bird or a dish.

The rules know a name by its capital, so this one is lent a capital while they run.
"""

import re

from msgspec import structs

from ....core.lessons import Lesson, TeachJob

_LONGEST_NAME = 4  # words


def common_name(job: TeachJob) -> str:
    """ "marsh wren", if that is the title and the text opens "The marsh wren is a"."""
    name = re.sub(r"^(?:the|an?) ", "", job.title.lower())
    opening = next((each.text for each in job.statements if each.text), "")
    if not name[:1].isalpha() or len(name.split()) > _LONGEST_NAME:
        return ""
    return (
        name
        if re.match(rf"(?:The|An?) {re.escape(name)}(?: \([^()]*\))? (?:is|was) (?:an?|the) ", opening)
        else ""
    )


def with_capital(job: TeachJob, name: str) -> TeachJob:
    spelled = re.compile(rf"\b(?:([Aa])n? )?{re.escape(name)}\b")

    def lent(found: re.Match[str]) -> str:
        return {"A": "The ", "a": "the "}.get(found[1], "") + name.capitalize()

    statements = [structs.replace(each, text=spelled.sub(lent, each.text)) for each in job.statements]
    return structs.replace(job, statements=statements, title=f"The {name.capitalize()}", title_is_topic=True)


def without_capital(lesson: Lesson, name: str) -> Lesson:
    spelled = re.compile(rf"(?<=\w ){re.escape(name.capitalize())}\b")
    fields = ("answer", "short_answer", "statement", "wrong_answer", "follow_up")
    return structs.replace(
        lesson,
        questions=[spelled.sub(name, each) for each in lesson.questions],
        **{field: spelled.sub(name, getattr(lesson, field)) for field in fields},
    )
