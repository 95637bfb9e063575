"""Runs of capitalised words, and what sort of thing each names."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from . import lexicon
from .lexicon import CAPITALS, HEADS, NAME_PARTICLES, UNSPACED, any_of
from .name_parts import split_run

_MOST_WORDS = 8
_LONGEST_RUN = 40  # words; a longer one is text in capitals, not names
_LETTER = rf"[^\W{UNSPACED}]"
_ABBREVIATION = r"(?:Mr|Mrs|Ms|Dr|Prof|St|Mt|Ft|Jr|Sr|Inc|Ltd|Corp|Co|Bros)\."
_WORD = (
    rf"(?:(?:[{CAPITALS}]\.){{2,}}|[{CAPITALS}]\.(?= [{CAPITALS}])|{_ABBREVIATION}"
    rf"|(?:[a-z]{{1,4}}|al-|d[’'])?[{CAPITALS}]{_LETTER}*"
    rf"(?:(?:[-&’'](?=[{CAPITALS}\d])|\.(?=[a-z\d])){_LETTER}+)*(?:\+\+|#)?)"
)
_JOINER = (
    rf"(?: (?:of the|of|for|the|&|{any_of(NAME_PARTICLES)}(?: de[rn]| la)?))? "
    r"|,? (?=Inc\b|Ltd\b|LLC\b)|[’']s "
)
_NICKNAME = rf"(?: [\"“(] ?[{CAPITALS}][a-z]+ ?[\"”)](?= [{CAPITALS}]))?"
_SYLLABLE = rf"(?:-(?!{any_of(lexicon.HYPHEN_ENDINGS)}\b)[a-z]{{2,5}}(?![\w-]))?"
_GIVEN_NAME_OF_TWO_SYLLABLES = (
    rf"(?!(?i:{any_of(lexicon.PREFIXES)})-)[{CAPITALS}][a-z]{{1,4}}(?=-){_SYLLABLE}(?= [{CAPITALS}][a-z])"
)
_NUMBER = r" v?\d+(?:\.[\dx]+)*[a-z]?(?![\w%:/]|[,.–-]\d)"
_RUN = re.compile(
    rf"(?<!{_LETTER})(?<![@\\])(?<!\w\.)(?:{_GIVEN_NAME_OF_TWO_SYLLABLES}|{_WORD})"
    rf"(?:{_NICKNAME}(?:{_JOINER}){_WORD}{_SYLLABLE})*({_NUMBER})?"
)
_EDITION = re.compile(r"\b[Tt]he ((?:1[89]|20)\d\d|\d+(?:st|nd|rd|th)) $")
_YEAR = re.compile(r" (?:1[5-9]|20)\d\d")
_COUNTED = re.compile(
    rf" (?i:{any_of(lexicon.CALENDAR - {'may'})}|percent|million|billion|times|years|days)\b| May"
)
_OPENS_A_CLAUSE = re.compile(r"(?:^|[:;.!?—–·|→] ?|[\"“‘(\[]|(?:^| )[-*'\"] ?)$")
_ACTS_AS_A_PERSON = re.compile(
    r",? who\b| \( ?(?:born|née|\d{1,2} [A-Z]\w+ \d{4}|[A-Z]\w+ \d{1,2} ?, \d{4} ?[-–])"
    r"| (?:was born|thinks|believes|married|died)\b"
)
_DAYS = frozenset(word for word in lexicon.CALENDAR if word.endswith("day"))
_IS_SOMEWHERE = re.compile(r"(?:born|based|located|headquartered|lives?|lived|died|town|city) (?:in|of) $")
_CAPITALS_THAT_ARE_NAMES = frozenset(("US", "WHO", "IT", "AS", "UN"))
_SKIPPED_AT_THE_START = lexicon.FUNCTION_WORDS | lexicon.CALENDAR | lexicon.HONORIFICS | {"advertisement"}

_OPENING_WORDS = frozenset(word.capitalize() for word in lexicon.NEVER_A_NAME)


class Run(NamedTuple):
    text: str
    opens: bool  # it starts a sentence or a clause, where any word has a capital
    category: str


def capitalised_runs(text: str) -> Iterator[Run]:
    for found in _RUN.finditer(text):
        is_a_prefix = text.startswith("-", found.end()) and found[0].lower() in lexicon.PREFIXES
        if is_a_prefix or found[0] in _OPENING_WORDS:
            continue
        words = found[0].split(" ")
        if len(words) > _LONGEST_RUN:
            continue
        # "Windows 2000" is lost with "Paris 1990", but an id such as "RFC 2045" is kept.
        is_a_year = found[1] and _YEAR.fullmatch(found[1]) and not words[-2].isupper()
        if is_a_year or (found[1] and _COUNTED.match(text, found.end())):
            words.pop()
        position = found.start()
        for part in split_run(words) if len(words) > 1 else [words]:
            position = text.index(part[0], position)
            if run := _trimmed(part, text, position):
                yield run
            position += len(" ".join(part))


def _trimmed(words: list[str], text: str, start: int) -> Run | None:
    opens = start == 0 or bool(_OPENS_A_CLAUSE.search(text, max(0, start - 3), start))
    end = start + len(" ".join(words))
    titled = False
    while words and _is_skipped(words, opens):
        titled = words[0].lower().rstrip(".") in lexicon.HONORIFICS
        words, opens = words[1:], False
    while words and _trails(words[-1]):
        words = words[:-1]
    if not words or len(words) > _MOST_WORDS or words[0][0].isdigit():
        return None
    is_label = len(words) == 1 or (len(words) == 2 and (words[1][0].isdigit() or len(words[1]) == 1))
    first = words[0].lower().rstrip(".")
    if (
        is_label
        and (len(first) < 2 or first in lexicon.NEVER_A_NAME or first in ("e.g", "i.e"))
        and words[0] not in _CAPITALS_THAT_ARE_NAMES
    ):
        return None
    if words[0].partition("-")[0].lower() in lexicon.CALENDAR and words[0][-1].isdigit():
        return None
    category = category_of_name(words)
    # Each edition of an event is a thing of its own.
    if len(words) > 1 and (edition := _EDITION.search(text, max(0, start - 12), start)):
        return (
            Run(text[edition.start(1) : start] + " ".join(words), False, "")
            if text.startswith(words[0], start)
            else None
        )
    if not category and (titled or _ACTS_AS_A_PERSON.match(text, end)) and could_be_a_person(words):
        category = "person"
    elif not category and _IS_SOMEWHERE.search(text, max(0, start - 20), start):
        category = "place"
    is_a_label = len(words) == 1 and text.startswith(":", end)
    return Run(" ".join(words), opens or is_a_label, category)


def _is_skipped(words: list[str], opens: bool) -> bool:
    word = words[0]
    lower = word.lower().rstrip(".")
    if lower not in _SKIPPED_AT_THE_START or word in _CAPITALS_THAT_ARE_NAMES:
        return word == "&"
    if len(words) == 1 or word.isupper() != (word.endswith(".")) or not words[1][0].isupper():
        return True
    if lower in lexicon.HONORIFICS:
        return words[1].lower() not in HEADS
    # Within a sentence "Will Smith" and "One Direction" are names, and so is "A. Turing" anywhere.
    return lower == "the" or (opens and lower not in lexicon.CALENDAR and word not in ("A.", "I.", "Will"))


def _trails(word: str) -> bool:
    return word in ("of", "for", "the", "&", "Is", "The") or word in NAME_PARTICLES or word.lower() in _DAYS


def category_of_name(words: list[str]) -> str:
    if len(words) < 2:
        return "place" if words[0].lower() in lexicon.COUNTRIES else ""
    head = words[words.index("of") - 1] if "of" in words else words[-1]
    category = HEADS.get(head.lower().rstrip("."))
    first = words[0].lower()
    if first in lexicon.GIVEN_NAMES and (len(words) == 2 or category is None) and could_be_a_person(words):
        return "person" if category != "organisation" else category
    if category is None and first in ("lake", "mount", "port", "cape", "fort"):
        return "place"
    return category if category and category != "person" else ""


def could_be_a_person(words: list[str]) -> bool:
    return sum(len(word) > 3 for word in words) < 5 and all(
        word in NAME_PARTICLES
        or word[0] in '"“”()'
        or (word[0].isupper() and not word[-1].isdigit() and not _is_acronym(word))
        for word in words
    )


def _is_acronym(word: str) -> bool:
    return word.isupper() and len(word) > 1 and "." not in word and word.strip("IVX") != ""
