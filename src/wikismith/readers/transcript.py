"""WebVTT and SRT. Cues are joined into sentences, each with its speaker and the time at which it starts."""

import html
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..core.documents import Block, Document
from .blocks import squeeze
from .interface import RawFile, Unreadable

_TIME = r"(?:(\d+):)?(\d+):(\d+)(?:[.,]\d+)?"
TIMING = re.compile(rf"\s*{_TIME}\s*-->\s*{_TIME}")
_VOICE = re.compile(r"<v(?:\.[\w.-]+)?\s+([^<>]+)>")
_NAMED = re.compile(r"(?:>>|-)?\s*(?:\[([^\[\]]{1,40})\]:|([^\W\d][\w.'’-]*(?:,? [\w.'’()/-]+){0,4}):)\s+")
_TAG = re.compile(r"</?[\w.:]+(?: [^<>]*)?>|\{\\[^{}]*\}|^\s*(?:>>|- )")
_PARTICLES = {"de", "da", "van", "von", "der", "den", "la", "al", "bin"}
_LONGEST_PAUSE = 4  # seconds
_LONGEST_TURN = 800  # characters, for captions that have no full stops


class Cue(NamedTuple):
    start: int
    end: int
    speaker: str
    text: str


def read(file: RawFile) -> Document:
    cues = list(_cues(file.text))
    if not cues and file.text.strip() and not file.text.lstrip().startswith("WEBVTT"):
        raise Unreadable("damaged: it has no timed captions. If it is plain text, name it .txt.")
    return Document(tuple(turns(cues)))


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
    return Block("paragraph", turn.text, locator=locator, speaker=turn.speaker)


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
    return all(not word[0].islower() or word in _PARTICLES for word in label.split())
