"""The words of a question or a title."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from ...store.index.words import UNSPACED

_MARKS = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0966-\u0dff"  # which `\w` leaves out
_WORD = re.compile(rf"[{UNSPACED}]|(?:[^\W_{UNSPACED}]|[{_MARKS}])+(?:\+\+|#(?!\w))?")
_UNSPACED_CHARACTER = re.compile(f"[{UNSPACED}]")
_ACCENTS = re.compile("[\u0300-\u036f]")
_LONGEST_NAME = 14  # words

Run = tuple[int, int, str]  # its start and stop among the words, and its key

STOP_WORDS = frozenset(
    """a about after again all also am an and another any are as at be because been before being between
    both but by can could d did do does doing during each either for from had has have having he her here
    hers him his how i if in into is it its ll m many me much my no nor not of on once one only or other our
    out over please re s same shall she should so some such t tell than that the their theirs them then
    there these they this those through to too under until up us ve very was we were what when where whether
    which while who whom whose why will with would you your""".split()  # noqa: SIM905
)
# They speak of the asking or of the documents, and seldom of the subject.
FRAMING_WORDS = frozenset(
    """according article articles compare compared concerning considering describe described discuss
    discussed discusses document documents explain imply indicate indicates information know mention
    mentioned mentions published regarding report reported reports respectively said say says source sources
    specifically suggest suggests wiki""".split()  # noqa: SIM905
)


def words_of(text: str) -> list[str]:
    """As they are spelled. In a script without spaces each character is a word."""
    return _WORD.findall(unicodedata.normalize("NFKC", text))


def fold(word: str) -> str:
    return word.lower() if word.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFKD", word)).lower()


def name_key(name: str) -> str:
    return " ".join(map(fold, words_of(name)))


def is_unspaced(word: str) -> bool:
    return bool(_UNSPACED_CHARACTER.match(word))


def runs(folded_words: Sequence[str], longest: int = _LONGEST_NAME) -> Iterator[Run]:
    """Each run of words that could be a name."""
    for start in range(len(folded_words)):
        for stop in range(start + 1, min(start + longest, len(folded_words)) + 1):
            yield start, stop, " ".join(folded_words[start:stop])


def outermost(spans: Sequence[Run]) -> list[Run]:
    """Those that lie inside no other: "York" is not meant in "New York"."""
    kept, reach = [], 0
    for span in sorted(spans, key=lambda span: (span[0], -span[1])):
        if span[1] > reach:
            kept.append(span)
            reach = span[1]
    return kept
