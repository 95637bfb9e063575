"""Where a run of capitalised words holds more than one name."""

from collections.abc import Iterator

from . import lexicon
from .lexicon import HEADS

_KEY_WORDS = frozenset(("MUST", "SHOULD", "MAY", "SHALL", "NOT", "RECOMMENDS", "RECOMMEND", "AND", "OR"))


def split_run(words: list[str]) -> Iterator[list[str]]:
    """ "Bank of England" is one name, but "Ada Lovelace of Acme" and "Acme's Gangway" are two."""
    part: list[str] = []
    for number, word in enumerate(words):
        rest = words[number + 1 :]
        if word in _KEY_WORDS or (word in ("of", "for", "the") and not _takes(part, word)):
            yield from [part] if part else []
            part = []
        elif word.endswith(("'s", "’s")) and (
            len(part) > 1 or len(rest) != 1 or rest[0].lower() not in HEADS
        ):
            yield from [[*part, word[:-2]]] if word[:-2] else []
            part = []
        elif part and _starts_a_person(part, word, rest):
            yield part
            part = [word]
        else:
            part.append(word)
    yield from [part] if part else []


def _takes(part: list[str], joiner: str) -> bool:
    head = part[-1].lower() if part else ""
    if joiner == "the":  # "Bank of the West", "Rage Against the Machine", "Peter the Great"
        return head in lexicon.GIVEN_NAMES or (len(part) > 1 and head in lexicon.FUNCTION_WORDS)
    if joiner == "for":
        return HEADS.get(head) == "organisation" or head in ("center", "centre")
    return head in lexicon.NOBLE_TITLES or HEADS.get(head, "person") not in ("person", "system")


def _starts_a_person(part: list[str], word: str, rest: list[str]) -> bool:
    """ "Acme Chairman Jane Doe" and "Jamaican Roger Mais" each hold a person's name."""
    if word.lower().rstrip(".") in lexicon.HONORIFICS:
        return len(rest) > 1 and rest[0][0].isupper()
    before = part[-1].lower()
    if HEADS.get(before) == "organisation" and HEADS.get(word.lower()) == "person" and len(part) > 1:
        return True
    is_described = before in lexicon.NATIONALITIES or HEADS.get(before) == "person"
    is_a_name = word.lower() in lexicon.GIVEN_NAMES or (
        before not in lexicon.NATIONALITIES and len(rest) == 1
    )
    return (
        is_described
        and len(part) == 1
        and bool(rest)
        and is_a_name
        and rest[-1].lower() not in HEADS
        and word[0].isupper()
    )
