"""The lines of a glossary or a schedule, which have a colon in place of a verb."""

import re

from ....core.lessons import Lesson, Statement
from .parsing import parse_clause
from .relations import spoken_date
from .scene import Scene
from .standalone import is_clear
from .tokens import is_date, tokenise
from .words import AUXILIARIES, FUNCTION_WORDS

_GLOSS = re.compile(r"(`[^`]+`|[A-Z][\w -]{2,30}): ((?:[Aa]n?|[Tt]he) .+?)\.?")
_DATED = re.compile(r"(\w[\w .-]{3,40}): (?:[A-Z][a-z]+day, )?([\w ,-]{8,20}?)( \([^()]{1,80}\))?\.?")
_WEEKDAY = re.compile(r"[A-Z][a-z]+day")


def as_sentence(statement: Statement) -> str:
    """ "`size`: the length in bytes" as "`size` is the length in bytes"."""
    found = _GLOSS.fullmatch(statement.text)
    if not found or not (found[1][0] == "`" or statement.kind == "definition"):
        return statement.text
    words = tokenise(found[2].partition(". ")[0], ())
    if parse_clause(words) or not AUXILIARIES.isdisjoint(words[:6]):
        return statement.text
    term = found[1] if found[1][0] == "`" else f'"{found[1]}"'
    return f"{term} is {found[2][0].lower()}{found[2][1:]}."


def dated_entry(number: int, statement: Statement, scene: Scene) -> Lesson | None:
    """ "Beta 2: 2021-06-28". It may be a plan or a record, so no wording says that it happened."""
    found = _DATED.fullmatch(statement.text)
    if not found or not scene.document or not is_date(found[2]) or not re.search(r"\d{4}", found[2]):
        return None
    words = tuple(found[1].lower().split())
    if len(words) < 2 or words[-1] in FUNCTION_WORDS or not is_clear(words) or _WEEKDAY.match(found[1]):
        return None
    entry, source, date = f'"{found[1]}"', scene.document, spoken_date(found[2])
    answer = f"{source} gives {date} as the date for {entry}{found[3] or ''}."
    questions = [
        f"What date does {source} give for {entry}?",
        f"In {source}, which date goes with the entry {entry}?",
        f"I need the date of {entry}. What does {source} have?",
        f"Look up {entry} in {source} and tell me its date.",
        f"For which date is {entry} listed in {source}?",
        f"Complete this entry from {source}: {found[1]}: ____.",
    ]
    return Lesson("time", questions, answer, date, statement=answer, rests_on=(number,))
