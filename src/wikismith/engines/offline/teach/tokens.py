"""A sentence as words. A name, a date, a quotation or a piece of code is one word."""

import re
from collections.abc import Container, Iterable

from .lexicon import is_adjective, is_common, is_noun, is_plural, verb_forms
from .words import (
    ARTICLES,
    CONJUNCTIONS,
    FUNCTION_WORDS,
    NUMBER_WORDS,
    POINTERS,
    PREPOSITIONS,
    PRONOUNS,
    RELATIVES,
    SUBORDINATORS,
    VAGUE,
)

Words = tuple[str, ...]

_MONTH = "(?:January|February|March|April|May|June|July|August|September|October|November|December)"
_DAY = r"\d{1,2}(?:st|nd|rd|th)?"
_DATE = rf"(?:{_DAY} {_MONTH}(?:,? \d{{3,4}})?|{_MONTH} {_DAY}(?:,? \d{{4}})?|{_MONTH},? \d{{4}})\b"
_ANY_DATE = re.compile(rf"{_DATE}|{_MONTH}|1\d\d\d|2[01]\d\d|\d{{4}}-\d\d(?:-\d\d)?")
_TOKEN = re.compile(rf"""{_DATE}|(?:`[^`]*`|"[^"]*"|“[^”]*”|(?<=\d),(?=\d{{3}})|[^\s,])+|,""")
_NUMBER = re.compile(r"[$£€]?\d[\d,]*(?:\.\d+)?%?")
_KEYWORDS = re.compile(r"MUST|SHOULD|SHALL|MAY|NOT|REQUIRED|RECOMMENDED|OPTIONAL")
_NAME_JOINERS = frozenset({"of", "de", "van", "von", "der", "da", "di", "la", "du", "del", "&"})
_NOT_LABELS = frozenset({"use", "lack", "majority", "rest", "absence", "presence"})
_LONGEST_NAME = 7
_NEVER_NAMES = FUNCTION_WORDS | POINTERS | PRONOUNS | VAGUE
_SHORT_VERBS = {"ll": "will", "re": "are", "ve": "have", "d": "would", "m": "am"}
_PRONOUN_AND_VERB = re.compile(r"((?i:he|she|it|they|we|you|I|there|that))'(ll|re|ve|d|m)")
_CONTRACTIONS = {"can't": ("can", "not"), "cannot": ("can", "not"), "won't": ("will", "not")}


def tokenise(sentence: str, names: Container[str], common: Container[str] = ()) -> Words:
    words: list[str] = []
    for word in _TOKEN.findall(sentence):
        plain = word.replace("’", "'")
        if plain in _CONTRACTIONS or plain[1:].endswith("n't"):
            words += _CONTRACTIONS.get(plain, (word[:-3], "not"))
        elif found := _PRONOUN_AND_VERB.fullmatch(plain):
            words += (found[1], _SHORT_VERBS[found[2]])
        else:
            words.append(word.lower() if _KEYWORDS.fullmatch(word) else word)
    if words and not _opens_with_name(words, names, common):
        words[0] = words[0].lower()
    return tuple(_join_names(words, names))


def _opens_with_name(words: list[str], names: Container[str], common: Container[str]) -> bool:
    first, lower = words[0], words[0].lower()
    if first[1:] != lower[1:] or any(" ".join(words[:end]) in names for end in range(2, _LONGEST_NAME)):
        return True
    if lower in _NEVER_NAMES or is_number(lower) or is_literal(first):
        return is_literal(first)
    if without_possessive(first) in names or (words[1:] and words[1].istitle() and first not in common):
        return True
    stem = without_possessive(lower).split("-")[0]
    are_doers = stem.endswith("ers") and "base" in verb_forms(stem[:-3])
    return not (
        are_doers
        or first in common
        or is_common(stem)
        or is_common(stem.removesuffix("s"))
        or stem in ("non", "pre")
    )


def _join_names(words: list[str], names: Container[str]) -> Iterable[str]:
    at = 0
    while at < len(words):
        end = at + 1
        if words[at][0].isupper() and not is_date(words[at]):
            while end < len(words) and _continues_name(words, end):
                end += 1
            for longer in range(min(len(words), at + _LONGEST_NAME), end, -1):
                if " ".join(words[at:longer]) in names:
                    end = longer
                    break
        yield " ".join(words[at:end])
        at = end


def _continues_name(words: list[str], at: int) -> bool:
    word = words[at]
    if (is_date(word) and not word.isdigit()) or without_possessive(words[at - 1]) != words[at - 1]:
        return False
    if word in _NAME_JOINERS:
        return word != "of" and at + 1 < len(words) and words[at + 1][0].isupper()
    return word[0].isupper() or (word[0].isdigit() and (words[at - 1].isupper() or not is_date(word)))


def text(*parts: Iterable[str]) -> str:
    joined = " ".join(word for part in parts for word in part if word)
    return joined.replace(" ,", ",").replace("can not ", "cannot ").strip(", ")


def capitalised(sentence: str) -> str:
    first = sentence.partition(" ")[0].rstrip(",")
    return sentence[0].upper() + sentence[1:] if first.islower() and "." not in first else sentence


def written(sentence: str) -> str:
    return capitalised(sentence) + "." * (not sentence.endswith("."))


def without_possessive(word: str) -> str:
    return word[:-2] if word.endswith(("'s", "’s")) else word.removesuffix("'").removesuffix("’")


def is_date(word: str) -> bool:
    return bool(_ANY_DATE.fullmatch(word))


def is_number(word: str) -> bool:
    return bool(_NUMBER.fullmatch(word)) or word.partition("-")[0] in NUMBER_WORDS


def is_literal(word: str) -> bool:
    return word[0] in '`"“' or "_" in word


def is_proper(word: str) -> bool:
    return not word.islower() and word[0].isalpha() and not is_date(word) and word != "I"


def bare_name(phrase: Words) -> str:
    """The name, if the phrase is no more than that: "the Patient Heron", "Isle of Man"."""
    words = phrase[1:] if phrase[:1] == ("the",) else phrase
    named = len(words) == 1 or (len(words) == 3 and words[1] == "of")
    named = named and without_possessive(words[-1]) == words[-1]
    return " ".join(words) if named and is_proper(words[0]) and is_proper(words[-1]) else ""


def parts_adjectives(words: Words, comma: int) -> bool:
    """ "A firm, pale cheese"."""
    before, after = words[max(0, comma - 2) : comma], words[comma + 1 : comma + 3]
    opens = len(before) == 2 and before[0] in ARTICLES and is_adjective(before[1])
    return opens and len(after) == 2 and is_adjective(after[0]) and FUNCTION_WORDS.isdisjoint(after)


def head_end(phrase: Words) -> int:
    """Where a noun phrase's head ends: after "tool" in "a build tool written in C"."""
    for at, word in enumerate(phrase[1:], 1):
        before = phrase[at - 1]
        if word == "," and parts_adjectives(phrase, at):
            continue
        if word in PREPOSITIONS or word in RELATIVES or word in SUBORDINATORS or word == ",":
            return at
        follows_noun = before not in FUNCTION_WORDS and (is_noun(before) or not is_adjective(before))
        ends = at + 1 < len(phrase) and (phrase[at + 1] in FUNCTION_WORDS or not phrase[at + 1].islower())
        if follows_noun and ends and not is_noun(word) and verb_forms(word).keys() & {"participle", "gerund"}:
            return at
    return len(phrase)


def head(phrase: Words) -> str:
    return phrase[head_end(phrase) - 1] if phrase else ""


def label_and_owner(phrase: Words) -> tuple[Words, Words] | None:
    """The two parts of "the roof of the mill" or "the mill's roof"."""
    for at, word in enumerate(phrase[:-1]):
        if without_possessive(word) != word:
            label, owner = phrase[at + 1 :], (*phrase[:at], without_possessive(word))
            break
        if word == "of" and phrase[0] == "the":
            label, owner = phrase[1:at], phrase[at + 1 :]
            break
    else:
        return None
    plain = 0 < len(label) <= 4 and all(
        word not in FUNCTION_WORDS or word in ("first", "best", "only", "most") for word in label
    )
    return (label, owner) if plain and is_noun(label[-1]) and label[-1] not in _NOT_LABELS else None


def owner_in(phrase: Words) -> Words:
    parts = label_and_owner(phrase)
    return parts[1] if parts and bare_name(parts[1]) else ()


def is_plural_phrase(phrase: Words) -> bool:
    if phrase[0] in ARTICLES - {"the"} or phrase[0] in ("each", "every"):
        return False
    return is_plural(head(phrase)) or "and" in phrase[: head_end(phrase)]


def content_words(words: Iterable[str]) -> list[str]:
    return [word for word in words if word not in FUNCTION_WORDS and word not in CONJUNCTIONS]
