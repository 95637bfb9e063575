"""Other names that a sentence gives to a thing: "Vessel Manifest Register (VMR)", "also known as"."""

import re
from collections.abc import Iterator, Sequence

from ...core.claims import Name, Triple
from .lexicon import FUNCTION_WORDS, NEVER_A_NAME

_BRACKETED = re.compile(
    r" ?[(（] ?(?:the |or |abbreviated (?:as )?)?[\"“`]? ?([^()（）\[\],;\"”`]{2,80}?) ?[\"”`]?(?: ?\[\w+\])? ?[),;）]"
)
_ACRONYM = re.compile(r"(?=(?:[^A-Z]*[A-Z]){2})[A-Za-z][A-Za-z\d&.-]{1,9}")
_WORDS_BEFORE = re.compile(r"[\w’'&-]+(?:(?: ?[-–,] | )[\w’'&-]+)*(?=[\"”`]?(?: ?\[\w+\])?$)")
_PIECE = re.compile(r"[^\W_][\w’']*")
_CUE = re.compile(
    r" ?(?:[,(]|\([^()]*\) ?,?)? ?(?:(?:is|was|are|which is|who is) )?"
    r"(?:(?:(?:also|better|commonly|formerly|previously|originally|often|simply|otherwise|now|popularly) )+"
    r"(?:known (?:simply )?as|called|named|referred to as|spelled|spelt)|known as|a\.?k\.?a\.?|nicknamed|formerly"
    r"|abbreviated(?: as| to)?|short for|stands for|(?:was |has been )?renamed(?: to| as)?|doing business as"
    r"|trading as|changed its name to|n[ée]e) (?:the )?[\"“'`]? ?"
)
_HAS_A_CUE = re.compile(
    r"known|called|named|referred|spel[lt]|a\.?k\.?a|formerly|abbrevi|short for|stands for|ing (?:business )?as|name to"
)
_GOES_ON = re.compile(r"[’']s\b| (?:of|employees?|staff|members?|executives?)\b")
_FOR_SHORT = re.compile(r"[,(] ?(?:or )?[\"“]?([\w.-]+)[\"”]? for short")


def stated_aliases(text: str, names: Sequence[Name]) -> list[Triple]:
    """Each has the full or the first name as its subject."""
    pairs = list(_acronyms(text)) if "(" in text or "（" in text else []
    if _HAS_A_CUE.search(text) or "for short" in text:
        pairs += _cued(text, [name.text for name in names if name.basis != "phrase"])
    return [Triple(name, "alias", alias) for name, alias in dict.fromkeys(pairs) if name != alias]


def _acronyms(text: str) -> Iterator[tuple[str, str]]:
    for found in _BRACKETED.finditer(text):
        inside = found[1]
        if " " not in inside and not _ACRONYM.fullmatch(inside):
            continue
        before = _WORDS_BEFORE.search(text, max(0, found.start() - 110), found.start())
        if not before:
            continue
        last_word = before[0].rpartition(" ")[2]
        if " " not in inside:
            if long := spelled_out(inside, before[0]):
                yield long, inside
        elif _ACRONYM.fullmatch(last_word) and spelled_out(last_word, inside) == inside.removeprefix("The "):
            yield inside.removeprefix("The "), last_word


def spelled_out(acronym: str, words: str) -> str | None:
    """The shortest ending of `words` that the acronym abbreviates."""
    letters = "".join(filter(str.isalnum, acronym.removesuffix("s"))).lower()
    pieces = list(_PIECE.finditer(words))[-(len(letters) + 4) :]
    for first in reversed(range(len(pieces) - 1)):
        lower = [piece[0].lower() for piece in pieces[first:]]
        if letters in lower or lower[-1] in FUNCTION_WORDS:
            return None
        if (lower[0] not in NEVER_A_NAME or pieces[first][0].istitle()) and _spells(letters, lower):
            return words[pieces[first].start() :].removeprefix("The ")
    return None


def _spells(letters: str, words: list[str]) -> bool:
    """Each word gives its first letter and perhaps some more; a small word may give none."""
    if not words or not letters:
        return not words and not letters
    word, rest = words[0], words[1:]
    if letters[0] == word[0]:
        position = 1
        for used in range(1, min(len(letters), 4) + 1):
            if _spells(letters[used:], rest):
                return True
            position = word.find(letters[used : used + 1], position) + 1
            if not position:
                break
    return (word in FUNCTION_WORDS or len(word) < 3) and _spells(letters, rest)


def _cued(text: str, names: list[str]) -> Iterator[tuple[str, str]]:
    longest_first = sorted(names, key=len, reverse=True)
    for name in longest_first:
        start = text.find(name)
        end = start + len(name) + text.startswith(tuple('"”`'), start + len(name))
        # In "the founder of Acme, known as Bob" the alias is not Acme's.
        if start < 0 or re.search(r"\b(?:of|in|at|from|by|for) (?:the )?$", text[max(0, start - 9) : start]):
            continue
        if any(name != other and other.endswith(name) for other in names):
            continue
        if short := _FOR_SHORT.match(text, end + text.startswith(" (", end)):
            yield name, short[1]
        elif cue := _CUE.match(text, end):
            alias = next((other for other in longest_first if text.startswith(other, cue.end())), None)
            if alias and not _GOES_ON.match(text, cue.end() + len(alias)):
                is_newer = re.search("short for|stands for|renamed|name to|now ", cue[0])
                yield (alias, name) if is_newer else (name, alias)
