"""Words: how text is cut into them, which ones carry no meaning, and their stems."""

import re
import unicodedata
from functools import cache, lru_cache
from typing import Any

import Stemmer

# Chinese, Japanese, Korean, Thai, Lao, Burmese and Khmer, where spaces do not mark each word.
UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af"
    "\U00020000-\U0003134f"
)
_MARKS = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0966-\u0dff"  # which `\w` leaves out
_WORD = re.compile(
    rf"\d+(?:[.,]\d+)+|[^\W_{UNSPACED}]+(?:[{_MARKS}]+[^\W_{UNSPACED}]*)*(?:\+\+|#(?!\w))?|[{UNSPACED}]"
)
_UNSPACED_CHARACTER = re.compile(f"[{UNSPACED}]")
_ACCENTS = re.compile("[\u0300-\u036f]")
_THOUSANDS = re.compile(r"\d{1,3}(?:,\d{3})+(?:\.\d+)?")

_ENGLISH = frozenset(
    """a about actually after again all also am an and another any are as at be because been before being
    between both but by can could currently d did do does doing during each either for from had has have
    having he her here hers him his how i if in indeed into is it its ll m many me much my no nor not of off
    on once only or other our ours out over please re really s same shall she should so some still such t
    than that the their theirs them then there these they this those through to too under until up us ve very
    was we were what when where whether which while who whom whose why will with would you your yours
    aren didn doesn don hasn haven isn shouldn wasn weren wouldn""".split()  # noqa: SIM905
)
_COMMONEST = 90  # of another language's words count as its stop words
# Snowball names Norwegian by the code of the macrolanguage.
_SNOWBALL_CODES = {"nb": "no", "nn": "no"}


def spelled_words(text: str) -> list[str]:
    """In their own letter case. "C++" and "3.11" are words, and so is each character of Chinese or Thai."""
    return _WORD.findall(unicodedata.normalize("NFKC", text))


def words(text: str) -> list[str]:
    """In lower case, and otherwise as they are spelled."""
    return spelled_words(text.lower())


def fold(word: str) -> str:
    """Without letter case or accents."""
    if word.isascii():
        return word.lower()
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", word))).casefold()


def is_unspaced(word: str) -> bool:
    return bool(_UNSPACED_CHARACTER.match(word))


@cache
def stop_words(language: str = "en") -> frozenset[str]:
    """In lower case. They include "not", "off" and "before": to compare what two texts assert, use
    `words`. A language without a list has none."""
    return _ENGLISH if _code(language) == "en" else commonest_words(language, _COMMONEST)


@cache
def commonest_words(language: str, count: int) -> frozenset[str]:
    import wordfreq

    code = _code(language)
    # These three need a segmenter that is not installed, and their characters are not words.
    if code in ("zh", "ja", "ko") or code not in wordfreq.available_languages("small"):
        return frozenset()
    return frozenset(word for word in wordfreq.top_n_list(code, count, "small") if word.isalpha())


@lru_cache(maxsize=400_000)
def stem(word: str, language: str = "en") -> str:
    """Of a word in lower case. Accents go, and so do the commas between thousands."""
    if _THOUSANDS.fullmatch(word):
        return word.replace(",", "")
    stemmer = _stemmer(_code(language))
    return fold(stemmer.stemWord(word) if stemmer else word)


def stems(text: str, language: str = "en") -> list[str]:
    """In order, without the stop words."""
    skipped = stop_words(language)
    return [stem(word, language) for word in words(text) if word not in skipped]


def content_words(text: str, language: str = "en") -> frozenset[str]:
    return frozenset(stems(text, language))


def _code(language: str) -> str:
    """ "de" for "de-CH". A text of unknown language is taken for English."""
    return re.split("[-_]", language.lower())[0] or "en"


@cache
def _stemmer(code: str) -> Any:
    try:
        # Its own cache is the one part of it that threads cannot share.
        return Stemmer.Stemmer(_SNOWBALL_CODES.get(code, code), 0)
    except KeyError:
        return None
