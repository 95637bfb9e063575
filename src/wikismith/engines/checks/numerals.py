"""The numbers in a text, each with the spellings that mean the same."""

import re
from collections.abc import Iterator
from typing import NamedTuple


def _counted(words: str, first: int, step: int = 1) -> dict[str, int]:
    return {word: first + step * at for at, word in enumerate(words.split())}


MONTHS = _counted("january february march april may june july august september october november december", 1)
_CARDINALS = (
    _counted("zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen", 0)
    | _counted("fifteen sixteen seventeen eighteen nineteen", 15)
    | _counted("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10)
)
_OTHER_WORDS = (
    _counted("first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth", 1)
    | {spelling: value for month, value in MONTHS.items() for spelling in (month, month[:3])}
    | {"once": 1, "single": 1, "both": 2, "twice": 2, "dozen": 12, "noon": 12, "half": 50}
    | {"hundred": 100, "thousand": 1000, "million": 1_000_000}
)
_SCALES = {"hundred": 1e2, "thousand": 1e3, "k": 1e3, "million": 1e6, "m": 1e6, "billion": 1e9, "bn": 1e9}
_WORD = "|".join(_CARDINALS)
_NUMBER = re.compile(
    r"(?:(?P<digits>\d{1,3}(?:[, \u202f\xa0]\d{3}(?!\d))+(?:\.\d+)?|\d+(?:[.,]\d+)*)"
    rf"|\b(?P<word>{_WORD})(?:[- ](?P<ones>{_WORD}))?\b)(?: ?(?P<scale>{'|'.join(_SCALES)})\b)?",
    re.IGNORECASE | re.ASCII,
)
_UNIT = re.compile(
    r" ?(%|per ?cent)|[ -](?!(?:from|with|that|than|when|were|have)\b)([a-z]{3,}?)s?\b(?<=\w{4})"
)
_LONGEST_NUMBER = 40
_NEARBY = 30  # characters
_YEARS = range(1000, 2200)


class Number(NamedTuple):
    text: str
    value: float | None  # None for a version such as 3.11.2
    spellings: frozenset[str]
    before: str  # in lower case
    unit: str  # "%", or the word that follows
    in_words: bool

    @property
    def is_year(self) -> bool:
        return self.text.isdigit() and self.value in _YEARS


def numbers_in(text: str) -> Iterator[Number]:
    for match in _NUMBER.finditer(text):
        before = text[max(0, match.start() - _NEARBY) : match.start()]
        scale = (match["scale"] or "").lower()
        if digits := match["digits"]:
            plain = re.sub(r"[, \u202f\xa0](?=\d{3}(?!\d))", "", digits[:_LONGEST_NUMBER]).replace(",", ".")
            bare = float(plain) if plain.count(".") < 2 else None
            # 1.200 is 1,200 in much of the world.
            spellings = {plain, re.sub(r"\.(?=\d{3}(?!\d))", "", plain)}
        else:
            bare = _CARDINALS[match["word"].lower()] + _CARDINALS.get((match["ones"] or "").lower(), 0)
            spellings = set()
        value = None if bare is None else bare * _SCALES.get(scale, 1)
        if len(scale) > 2:  # whereas "m" may be metres
            spellings.clear()
        # 2.50 is 2.5, but after a name 3.10 is a version, and not 3.1.
        if value is not None and not ("." in match[0] and not scale and re.search(r"[A-Z]\w+ $", before)):
            spellings.add(f"{value:.15g}")
        if re.match(r"'?s\b", text[match.end() : match.end() + 3]):
            spellings.add(f"{match[0]}s")  # a decade
        after = _UNIT.match(text[match.end() : match.end() + _NEARBY])
        unit = "" if not after else "%" if after[1] else after[2]
        yield Number(match[0], value, frozenset(spellings), before.lower(), unit, in_words=not digits)


def implied_in(text: str) -> set[str]:
    """Numbers that a text gives in another form: in dates, times, ranges, versions and words."""
    words = re.findall(r"[a-z]+", text.lower())
    run_together = re.findall(r"\d+(?:[.,]\d{1,2}[.,]\d+)+|\d+(?: \d{3})+|\d+,\d{1,2}\b", text)
    years = re.findall(r"\b(1\d|20)(\d)\d\b", text)
    return {
        *(str(_OTHER_WORDS[word]) for word in words if word in _OTHER_WORDS),
        *(part.lstrip("0") for each in run_together for part in re.findall(r"\d+", each)),
        *(str(int(hour) - 12) for hour in re.findall(r"\b(1[3-9]|2[0-3]):\d\d", text)),
        *(century + year for century, year in re.findall(r"\b(\d\d)\d\d ?[-–/] ?(\d\d)\b(?!-)", text)),
        *(f"{start}{decade}0s" for century, decade in years for start in (century, "")),
        *re.findall(r"\d+\.\d+(?=\.\d)", text),
    }
