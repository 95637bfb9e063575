"""A sentence reduced to what the rules match: lower-case words, N for a name and O for a job title.

"In 2019, the Acme Group named Dr. Jane Doe as its CEO." becomes "N named N as its O ." and a time at 0.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from ....core.claims import Name
from .naming import HONORIFICS, description_end, name_end, region_end
from .times import TIME, Time, read_time
from .titles import HEADS, title_span
from .words import FILLERS, KINDS, NEVER_NAMES, words

_TIME_MARK = "\0"
_NOT_KEPT_AS_IT_IS = KINDS | FILLERS | HONORIFICS | {_TIME_MARK, "N", *",:-–—"}
_TIME = re.compile(rf"\b(?:{TIME})")
_ON_SALE = words("plan tier subscription licence license edition")  # "the Pro plan costs" plans nothing
_PRICED = re.compile(r"\b(?:costs|priced?)\b")
_MAY_HOLD_A_TIME = re.compile(
    r"\d{4}|day\b|[Ll]ast |[Tt]his |[Nn]ext | ago|ffective| [JFMASOND][aepuco][nbrylgptvc]|t present"
)
_RECENT = re.compile(
    r"(?:[Tt]o|[Yy]ester|Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day\b|\b[Nn]ow\b"
    r"|(?:[Tt]his|[Ll]ast) (?:week|morning|afternoon|evening|night|month)"
)
_ASIDE = re.compile(r" ?(?:\([^()]*\)|\[[^\[\]]*\]|\b[Aa]s (?:planned|expected|proposed|recommended)\b)")
_ONE_TIME = re.compile(r"\b(?:then|[Ee]x)-")
_QUOTED_NAME = re.compile(
    r'["“] ?([A-Z][\w\'’-]*(?: (?:[A-Z0-9][\w\'’-]*|of|the|a|and|in|to|for)){0,8}) ?["”]'
)
_TOKEN = re.compile(
    r"`[^`]+`|(?:[A-Z]\.){2,}|[A-Z]\.(?= )|\b(?:Inc|Ltd|Corp|Co|Jr|Sr|St|Mr|Mrs|Ms|Dr|Prof)\.|no longer|'s\b"
    r"|[$£€]?\w+(?:(?:[-.&/]|,(?=\d{3})|'(?!s\b))\w+)*(?:\+\+|#|%)?|\S"
)


@dataclass
class Outline:
    words: list[str] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)  # what each word stands for, as the source spells it
    times: dict[int, Time] = field(default_factory=dict)  # by the word that each stood before
    recent: bool = False  # it speaks of the days around the document's date: "today", "on Monday"

    def then(self, later: "Outline") -> "Outline":
        """Two sentences as one."""
        times = self.times | {len(self.words) + place: time for place, time in later.times.items()}
        return Outline(self.words + later.words, self.texts + later.texts, times, self.recent or later.recent)

    def add(self, word: str, text: str) -> None:
        self.words.append(word)
        self.texts.append(text)

    def at(self, index: int) -> str:
        return self.words[index] if 0 <= index < len(self.words) else ""

    def between(self, start: int, end: int | None = None) -> str:
        """The words, each followed by a space."""
        return " ".join([*self.words[start:end], ""])


def make_outline(sentence: str, names: Sequence[Name], today: str) -> Outline:
    text = sentence.replace("’", "'").replace(_TIME_MARK, "")
    text = _QUOTED_NAME.sub(r" \1 ", _ASIDE.sub(_kept_of_an_aside, text)).replace("s' ", "s's ")
    text = _ONE_TIME.sub("former ", text)
    phrases: list[str] = []
    if _MAY_HOLD_A_TIME.search(text):
        phrases = _TIME.findall(text)
        text = _TIME.sub(_TIME_MARK, text) if phrases else text
    times = (read_time(phrase, today) for phrase in phrases)
    outline, priced = Outline(recent=bool(_RECENT.search(sentence))), _PRICED.search(text)
    for word, spelled in _pieces(_TOKEN.findall(text), names):
        if priced and word in _ON_SALE and outline.words[-1:] == ["N"]:
            outline.texts[-1] += f" {spelled}"
            continue
        if word not in _NOT_KEPT_AS_IT_IS:
            outline.add(word, spelled)
            continue
        last = outline.at(len(outline.words) - 1)
        if word == _TIME_MARK:
            time = next(times)
            earlier = outline.times.get(len(outline.words))
            outline.times[len(outline.words)] = (
                time._replace(start=earlier.start or time.start) if earlier else time
            )
        elif word == "N" and last in ("the", "our"):
            outline.words[-1], outline.texts[-1] = word, spelled
        elif word in KINDS and last == "N":
            outline.texts[-1] += f" {spelled}" if word == "team" else ""
        elif not (word in FILLERS or word in HONORIFICS or (word in ",:-–—" and last in ("", ","))):
            outline.add(word, spelled)
    if (
        outline.words and outline.words[-1][0].isalnum()
    ):  # a list item has no full stop, and "in May." eats it
        outline.add(".", ".")
    return outline


def _kept_of_an_aside(aside: re.Match[str]) -> str:
    """Only a post, as in "Jane Doe (CEO of Acme)"."""
    inside = aside[0].strip(" ()")
    title, of, _ = inside.lower().partition(" of ")
    return f", {inside}," if of and title.rpartition(" ")[2] in HEADS else ""


def _pieces(tokens: list[str], names: Sequence[Name]) -> Iterator[tuple[str, str]]:
    lowered = [token.lower() for token in tokens]
    spans = (title_span(tokens, lowered, at) for at, word in enumerate(lowered) if word in HEADS)
    titles = dict(span for span in spans if span)
    known, described = _known_names(names), not KINDS.isdisjoint(lowered)
    at = 0
    while at < len(tokens):
        token = tokens[at]
        is_plain = token == lowered[at] and token.isalpha() and token not in known and at not in titles
        if is_plain and not (described and lowered[at - 1] in ("the", "our")):
            yield token, token
            at += 1
            continue
        if at in titles:
            end, word = titles[at], "O"
        elif lowered[at] in HONORIFICS:
            end, word = at + 1, lowered[at]
        else:
            limit = (
                min((start for start in titles if start > at), default=len(tokens)) if titles else len(tokens)
            )
            end = name_end(tokens, lowered, at, limit)
            end = description_end(lowered, at, limit) if end == at else end
            for name in known.get(tokens[at], ()):
                if end < at + len(name) <= limit and tokens[at : at + len(name)] == name:
                    end = at + len(name)
            if lowered[at - 1] == "of" and at - 1 in titles.values():
                end = region_end(tokens, at, end)
            end, word = (end, "N") if end > at else (at + 1, _plain(lowered[at]))
        yield word, tokens[at] if end == at + 1 and tokens[at][0] != "`" else _spelled(tokens[at:end])
        at = end


def _known_names(names: Sequence[Name]) -> dict[str, list[list[str]]]:
    """Names that capitals alone would not show, by their first word: "pip", "Pride and Prejudice"."""
    known: dict[str, list[list[str]]] = {}
    for name in names:
        tokens = [] if name.basis in ("phrase", "capital") else _TOKEN.findall(name.text.replace("’", "'"))
        first = tokens[0].lower() if tokens else "the"
        if first not in NEVER_NAMES or (len(tokens) > 1 and first != "the"):
            known.setdefault(tokens[0], []).append(tokens)
    return known


def _plain(word: str) -> str:
    return "not" if word.endswith("n't") else word.replace(" ", "_")


def _spelled(tokens: list[str]) -> str:
    return " ".join(tokens).replace(" ,", ",").replace(" 's", "'s").strip("`") or tokens[0]
