"""Lower-case noun phrases, found without a tagger: the words between a determiner and the next stop."""

import re
from collections.abc import Iterator
from functools import lru_cache

from .lexicon import (
    DETERMINERS,
    FUNCTION_WORDS,
    NOUNS_ALL_THE_SAME,
    PREPOSITIONS,
    VAGUE_ADJECTIVES,
    VAGUE_NOUNS,
    VERBS,
)

_MOST_WORDS = 3
_TOKEN = re.compile(r"`[^`]*`|[\w][\w’'./@-]*\w|\S")
_OPENERS = (DETERMINERS - {"that", "this", "more", "most", "less"}) | (
    PREPOSITIONS - {"to", "as", "by", "like"}
)
_BEFORE_A_PHRASE = _OPENERS | {word.capitalize() for word in _OPENERS} | VERBS
_STOPS = FUNCTION_WORDS | VERBS
_NOT_A_NOUN = (
    "ed",
    "ly",
    "able",
    "ible",
    "ous",
    "ful",
    "less",
    "ical",
    "ional",
    "ic",
    "ize",
    "ise",
    "est",
    "ive",
)


def noun_phrases(text: str) -> Iterator[str]:
    words: list[str] | None = None
    for token in _TOKEN.findall(text):
        if words is not None and token not in _STOPS and token.islower() and token.replace("-", "").isalpha():
            words.append(token)
            continue
        # A phrase that runs into a name or a number only describes it.
        if words and (token in _STOPS or not (token[0].isalnum() or token[0] == "`")):
            yield from _phrases(words, token)
        opens = token in _BEFORE_A_PHRASE or token.endswith(("'s", "’s"))
        words = [] if opens or (words and token in (",", "and", "or")) else None
    if words:
        yield from _phrases(words, "")


@lru_cache(maxsize=20_000)
def is_noun(word: str) -> bool:
    if word in _STOPS or word in VAGUE_ADJECTIVES:
        return False
    return not word.endswith(_NOT_A_NOUN) or word in NOUNS_ALL_THE_SAME


def _phrases(words: list[str], following: str) -> list[str]:
    """The phrase, and its last two words: a "structured knowledge base" is a "knowledge base"."""
    # A plural ends the phrase: what comes after it is a verb.
    for number, word in enumerate(words[:-1]):
        if word.endswith("s") and not word.endswith(("ss", "us", "is", "ics")):
            words, following = words[: number + 1], ""
            break
    if following in DETERMINERS and following != "that":
        words = words[:-1]  # a verb, before its object
    while words and not is_noun(words[-1]):
        words = words[:-1]
    while words and (words[0] in VAGUE_ADJECTIVES or words[0].endswith("ly")):
        words = words[1:]
    if not words or len(words[-1]) < 3:
        return []
    if len(words) == 1:
        is_modifier = "-" in words[0] and not words[0].endswith("ing")
        return [] if words[0] in VAGUE_NOUNS or is_modifier else words
    endings = [words] if len(words) <= _MOST_WORDS else []
    endings += [words[-2:]] if len(words) > 2 and is_noun(words[-2]) else []
    return [" ".join(ending) for ending in endings]
