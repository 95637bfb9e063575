"""Deadlines. Their date is the value, and not the time from which something holds."""

import re
from collections.abc import Iterator

from ....core.claims import Triple
from .clauses import is_asserted
from .outline import Outline
from .times import DATE, read_date

CUES = frozenset(("deadline", "due"))
_DEADLINE = "(?:new |current )?(?:deadline|due date)"
_FORM = re.compile(
    rf"(?:(?:the {_DEADLINE} (?:for|of) N|N (?:'s )?{_DEADLINE}) "
    r"(?:is|(?:has |was )?(?:been )?(?:moved|slipped|changed|extended|pushed|postponed|brought))"
    r"|N is due(?! to )) "
)
_LAST_DATE = re.compile(rf"\b(?:is|now|due|on|by|in|to|until) ({DATE})\.?$")
_ONLY_A_DATE = re.compile(r"(?:(?:back|forward|from|to|until|on|by|in|the|of|N|\d\S*|[,.]) )*")


def deadline_triples(sentence: str, outline: Outline) -> Iterator[Triple]:
    found, last = _FORM.match(outline.between(0)), _LAST_DATE.search(sentence)
    if found and last and (date := read_date(last[1])):
        end = found[0].count(" ")
        if _ONLY_A_DATE.fullmatch(outline.between(end)) and is_asserted(outline, end - 1, end):
            yield Triple(outline.texts[outline.words.index("N")], "deadline", date)
