"""WebVTT and SRT. Cues are joined into sentences, each with its speaker and the time at which it starts."""

import html
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..core.documents import Block, Document
from .blocks import person, squeeze
from .interface import RawFile, Unreadable
from .plain_text import text_blocks, with_headings

_TIME = r"(?:(\d+):)?(\d+):(\d+)(?:[.,]\d+)?"
TIMING = re.compile(rf"\s*{_TIME}\s*-->\s*{_TIME}")
_VOICE = re.compile(r"<v(?:\.[\w.-]+)?\s+([^<>]+)>")
_NAMED = re.compile(r"(?:>>|-)?\s*(?:\[([^\[\]]{1,40})\]:|([^\W\d][\w.'’-]*(?:,? [\w.'’()/-]+){0,4}):)\s+")
_TAG = re.compile(r"</?[\w.:]+(?: [^<>]*)?>|\{\\[^{}]*\}|^\s*(?:>>|- )")
_PARTICLES = {"de", "da", "van", "von", "der", "den", "la", "al", "bin"}
_NOT_NAMES = {"note", "warning", "example", "question", "answer", "info", "error", "debug", "update"}
# Transcripts saved as text: "[00:01:02] Ada: words", "Ada (1:02): words", or "Ada  1:02" above the words.
_CLOCK = r"(?P<time>(?:\d\d?:)?\d\d?:\d\d)(?:\.\d+)?"
_WHO = r"(?P<who>[^\W\d][\w.'’-]*(?:,? [\w.'’-]+){0,3})"
_TIMED_TURNS = [
    re.compile(rf"^{spelling}", re.MULTILINE)
    for spelling in (
        rf"(?=\[|\d\d:\d\d:\d\d)\[?{_CLOCK}\]?[ \t]+{_WHO}:\s",
        rf"{_WHO} [\[(]{_CLOCK}[\])](?::\s|[ \t]*$)",
        rf"\[{_WHO}\] {_CLOCK}[ \t]*$",
        rf"{_WHO}  +{_CLOCK}[ \t]*$(?=\n.*[a-z].*[.?!]\s*$)",
    )
]
_LONGEST_PAUSE = 4  # seconds
_LONGEST_TURN = 800  # characters, for captions that have no full stops


class Cue(NamedTuple):
    start: int
    end: int
    speaker: str
    text: str


def read(file: RawFile) -> Document:
    cues = list(_cues(file.text))
    if not cues and is_timed_text(file.text):
        return _timed_text(file.text)
    if not cues and file.text.strip() and not file.text.lstrip().startswith("WEBVTT"):
        raise Unreadable("damaged: it has no timed captions. If it is plain text, name it .txt.")
    return Document(tuple(turns(cues)))


def is_timed_text(text: str) -> bool:
    return bool(_timed_turns(text))


def _timed_turns(text: str) -> list[re.Match[str]]:
    found = max((list(pattern.finditer(text)) for pattern in _TIMED_TURNS), key=len)
    named = [match for match in found if _is_a_name(match["who"])]
    is_talk = len(named) > 2 and len(named) * 10 >= len(found) * 9 and named[0].start() < _LONGEST_TURN
    # In an agenda or a log with times, nobody has a second turn or nobody else has one.
    return named if is_talk and 1 < len({match["who"] for match in named}) < len(named) else []


def _timed_text(text: str) -> Document:
    marks = _timed_turns(text)
    blocks = with_headings(text_blocks(text[: marks[0].start()] + "\n", header=True))
    for mark, stop in zip(marks, [*(mark.start() for mark in marks[1:]), len(text)], strict=True):
        start = sum(int(part) * 60**at for at, part in enumerate(reversed(mark["time"].split(":"))))
        blocks.append(_block(Cue(start, start, mark["who"], squeeze(text[mark.end() : stop]))))
    return Document(tuple(blocks))


def timing_of(match: re.Match[str]) -> tuple[int, int]:
    hours, minutes, seconds, *end = (int(part or 0) for part in match.groups())
    return hours * 3600 + minutes * 60 + seconds, end[0] * 3600 + end[1] * 60 + end[2]


def turns(cues: Iterable[Cue]) -> Iterator[Block]:
    turn: Cue | None = None
    for cue in cues:
        if turn and _goes_on(turn, cue):
            turn = turn._replace(end=cue.end, text=f"{turn.text} {cue.text}")
            continue
        if turn:
            yield _block(turn)
        turn = cue
    if turn:
        yield _block(turn)


def _goes_on(turn: Cue, cue: Cue) -> bool:
    is_finished = turn.text.rstrip("\"”’'").endswith((".", "?", "!", "。", "？")) or len(turn.text) > (
        _LONGEST_TURN // 4 if cue.text[:1].isupper() else _LONGEST_TURN
    )
    return cue.speaker == turn.speaker and not is_finished and cue.start - turn.end <= _LONGEST_PAUSE


def _block(turn: Cue) -> Block:
    locator = f"{turn.start // 3600:02}:{turn.start // 60 % 60:02}:{turn.start % 60:02}"
    return Block("paragraph", turn.text, locator=locator, speaker=person(turn.speaker))


def _cues(text: str) -> Iterator[Cue]:
    timing: tuple[int, int] | None = None
    speaker, previous, has_text = "", "", False
    lines = text.split("\n")
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        if match := TIMING.match(line):
            timing, has_text = timing_of(match), False
        elif not line.strip():
            timing = None if has_text else timing
        elif timing and not (line.strip().isdigit() and TIMING.match(following)):
            words = html.unescape(line)
            if voice := _VOICE.search(words):
                speaker = squeeze(voice[1])
            elif words.lstrip().startswith((">>", "- ")):  # someone else speaks
                speaker = ""
            words = squeeze(_TAG.sub("", words))
            if not voice and (named := _NAMED.match(words)) and _is_a_name(named[1] or named[2]):
                speaker, words = named[1] or named[2], words[named.end() :]
            # Rolling captions show each line twice.
            if words and (speaker + words != previous):
                yield Cue(*timing, speaker, words)
            previous, has_text = speaker + words, True


def _is_a_name(label: str) -> bool:
    if label.lower() in _NOT_NAMES:
        return False
    return all(not word[0].islower() or word in _PARTICLES for word in label.split())
