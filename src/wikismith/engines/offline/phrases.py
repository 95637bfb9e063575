"""Lower-case noun phrases, found without a tagger: the words between a determiner and the next stop."""

import re
from collections.abc import Iterator

from .lexicon import (
    AUXILIARIES,
    DETERMINERS,
    FUNCTION_WORDS,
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
_STOPS = FUNCTION_WORDS | VERBS
_NOT_A_NOUN = ("ed", "ly", "able", "ible", "ous", "ful", "less", "ical", "ional", "ific", "ize", "ise", "est")
_NOUNS_ALL_THE_SAME = frozenset(
    "table cable variable executable assembly supply family anomaly speed feed seed bed test request manifest "
    "interest forest digest harvest guest size prize enterprise exercise promise premise".split()
)


def noun_phrases(text: str) -> Iterator[str]:
    words: list[str] | None = None
    for token in _TOKEN.findall(text):
        if words is not None and token not in _STOPS and token.islower() and token.replace("-", "").isalpha():
            words.append(token)
            continue
        # A phrase that runs into a name or a number only describes it.
        if words and (token in _STOPS or not (token[0].isalnum() or token[0] == "`")):
            if phrase := _phrase(words, token):
                yield phrase
        words = [] if token.lower() in _OPENERS or token.endswith(("'s", "’s")) else None
    if words and (phrase := _phrase(words, "")):
        yield phrase


def is_noun(word: str) -> bool:
    if word in _STOPS or word in VAGUE_ADJECTIVES:
        return False
    return not word.endswith(_NOT_A_NOUN) or word in _NOUNS_ALL_THE_SAME


def _phrase(words: list[str], following: str) -> str | None:
    while words and (words[0] in VAGUE_ADJECTIVES or words[0].endswith("ly")):
        words = words[1:]
    # A plural ends the phrase: what comes after it is a verb.
    for number, word in enumerate(words[:-1]):
        if word.endswith("s") and not word.endswith(("ss", "us", "is", "ics")):
            words, following = words[: number + 1], ""
            break
    takes_an_object = following in DETERMINERS and following != "that"
    if takes_an_object and following not in AUXILIARIES:
        words = words[:-1]
    while words and not is_noun(words[-1]):
        words = words[:-1]
    if not words or len(words) > _MOST_WORDS or len(words[-1]) < 3:
        return None
    if len(words) == 1 and (words[0] in VAGUE_NOUNS or words[0].endswith("ing") or "-" in words[0]):
        return None
    return " ".join(words)
