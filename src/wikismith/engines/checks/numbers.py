"""Every number in a statement must be in its evidence, in some spelling."""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

_SMALL = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
_CARDINALS = {
    **{word: value for value, word in enumerate(f"{_SMALL} sixteen seventeen eighteen nineteen".split())},
    **{word: 10 * value for value, word in enumerate(_TENS.split(), 2)},
}
_OTHER_WORDS = {
    **{word: value for value, word in enumerate(_ORDINALS.split(), 1)},
    **{spelling: value for value, month in enumerate(MONTHS, 1) for spelling in (month, month[:3])},
    **{"once": 1, "single": 1, "both": 2, "twice": 2, "dozen": 12, "noon": 12, "half": 50, "hundred": 100},
}
_SCALES = {"hundred": 1e2, "thousand": 1e3, "k": 1e3, "million": 1e6, "m": 1e6, "billion": 1e9, "bn": 1e9}
_WORD = "|".join(_CARDINALS)
_NUMBER = re.compile(
    rf"(?:(?P<digits>\d{{1,3}}(?:[, \u202f\xa0]\d{{3}}(?!\d))+(?:\.\d+)?|\d+(?:[.,]\d+)*)"
    rf"|\b(?P<word>{_WORD})(?:[- ](?P<unit>{_WORD}))?\b)(?: ?(?P<scale>{'|'.join(_SCALES)})\b)?"
)
_BOUND = re.compile(
    r"\b(?:(?P<negated>not? )?"
    r"(?:(?P<above>(?:more|greater|higher|larger|later) than|over|above|exceed\w*|after)"
    r"|(?P<below>(?:less|fewer|lower|smaller|earlier) than|under|below|before))|(?P<least>at least)"
    r"|(?P<most>at most)|(?P<near>about|around|roughly|approximately|nearly|almost|some)) \W{0,2}$"
)
_NEAR = 0.1
_LONGEST_NUMBER = 40
_YEARS = range(1000, 2200)


class _Number(NamedTuple):
    text: str
    value: float | None  # None for a version such as 3.11.2
    spellings: frozenset[str]
    before: str
    next_word: str
    in_words: bool


def unsupported_number(statement: str, evidence: str, surroundings: str) -> str | None:
    stated = list(_numbers(statement))
    if not stated:
        return None
    given = list(_numbers(evidence))
    known = {spelling for number in given for spelling in number.spellings}
    # The parts of dates, versions and lists, which may have been read as one number.
    known |= {part.lstrip("0") or "0" for part in re.findall(r"\d+", evidence)}
    known |= {
        str(_OTHER_WORDS[word]) for word in re.findall(r"[a-z]+", evidence.lower()) if word in _OTHER_WORDS
    }
    known |= {f"{int(hour) - 12}" for hour in re.findall(r"\b(1[3-9]|2[0-3]):\d\d", evidence)}
    known |= {f"{start}{end}" for start, end in re.findall(r"\b(\d\d)\d\d ?[-–/] ?(\d\d)\b", evidence)}
    known |= set(re.findall(r"\d+\.\d+(?=\.\d)", evidence))
    for number in stated:
        if bound := _BOUND.search(number.before):
            supported = number.spellings & known or any(_meets(bound, number, other) for other in given)
        elif number.in_words:
            # A writer may count the items of a list, so only another count of the same thing is wrong.
            same_thing = [
                other for other in given if number.next_word and other.next_word == number.next_word
            ]
            supported = number.spellings & known or not same_thing or number.value == 1
        else:
            supported = number.spellings & known or _is_part_of_a_name(number, surroundings)
        if not supported:
            return f"the number {number.text} is not in the cited text"
    return None


def _numbers(text: str) -> Iterator[_Number]:
    text = text.lower()
    for match in _NUMBER.finditer(text):
        digits, scale = match["digits"], _SCALES.get(match["scale"], 1)
        if digits:
            plain = re.sub(r"[, \u202f\xa0](?=\d{3}(?!\d))", "", digits[:_LONGEST_NUMBER])
            bare = float(plain.replace(",", ".")) if re.fullmatch(r"\d+([.,]\d+)?", plain) else None
            # 1.200 is 1,200 in much of the world; but 3.10 is not 3.1 where it names a version.
            spellings = {plain.replace(",", ".").lstrip("0") or "0", re.sub(r"\.(?=\d{3}(?!\d))", "", plain)}
        else:
            bare = _CARDINALS[match["word"]] + _CARDINALS.get(match["unit"], 0)
            spellings = {str(_CARDINALS[match["word"]])} if not match["unit"] else set()
        if bare is not None:
            spellings = set() if scale > 100 and len(match["scale"]) > 2 else spellings
            spellings.add(f"{bare * scale:.15g}")
        next_word = re.match(r"[ -]([a-z]{4,}?)s?\b", text[match.end() : match.end() + 30])
        yield _Number(
            match[0],
            None if bare is None else bare * scale,
            frozenset(spellings),
            text[max(0, match.start() - 30) : match.start()],
            next_word[1] if next_word else "",
            in_words=not digits,
        )


def _meets(bound: re.Match[str], stated: _Number, given: _Number) -> bool:
    if stated.value is None or given.value is None:
        return True
    if bound["near"]:
        return math.isclose(stated.value, given.value, rel_tol=_NEAR)
    above = bool(bound["above"] or bound["least"]) != bool(bound["negated"])
    return given.value >= stated.value if above else given.value <= stated.value


def _is_part_of_a_name(number: _Number, surroundings: str) -> bool:
    """As in "PostgreSQL 16" or "the 2024 season", which a claim may take from an earlier sentence."""
    label = re.search(r"([a-z]{2,})[ -]?$", number.before)
    for other in _numbers(surroundings):
        if other.spellings & number.spellings:
            same_label = label and len(label[1]) > 2 and other.before.rstrip(" -:").endswith(label[1])
            if same_label or (number.text.isdigit() and number.value in _YEARS):
                return True
    return False
