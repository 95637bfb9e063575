"""Word documents, and the meeting transcripts that Teams saves as one."""

import re
from collections.abc import Iterator
from typing import Any

from ..core.documents import Block, BlockKind, Document
from .blocks import as_field, prose, squeeze, without_lines
from .interface import RawFile
from .office import element_blocks, partition
from .office_variants import ordinary
from .transcript import TIMING, Cue, timing_of, turns
from .word_markup import as_shown
from .zip_archive import open_zip, xml_part

_SPEAKER_AND_TIME = re.compile(r"(\S.{0,60}?)\s{2,}(?:(\d+):)?(\d+):(\d\d)\s*")
_NUMBER = re.compile(r"\w{1,3}[.)] ")
_HEADER_WITHIN = 10  # paragraphs from the top


def read(file: RawFile) -> Document:
    data, bold_lines = as_shown(ordinary(file.data))
    elements = [each for each in partition(data, "docx") if each.category not in ("Header", "Footer")]
    is_styled = any(element.category == "Title" for element in elements)
    blocks: list[Block] = []
    cues: list[Cue] = []
    for number, element in enumerate(elements, 1):
        if cue := _cue(element.text):
            cues.append(cue)
            continue
        blocks += turns(cues)
        cues = []
        if element.category != "Table" and element.text.strip() in bold_lines and not is_styled:
            element.category, element.metadata.category_depth = "Title", int(number > 1)
        page = element.metadata.page_number
        blocks += _blocks(
            element, f"page {page}" if page else f"paragraph {number}", number <= _HEADER_WITHIN
        )
    return Document((*blocks, *turns(cues), *_footnotes(file)))


def _blocks(element: Any, locator: str, is_near_top: bool) -> list[Block]:
    depth = element.metadata.category_depth or 0
    kinds: dict[str, tuple[BlockKind, int]] = {"Title": ("heading", depth + 1), "ListItem": ("item", depth)}
    kind, level = kinds.get(element.category, ("paragraph", 0))
    if kind == "item" and (number := _NUMBER.match(element.text)):
        kind, element.text = "step", element.text[number.end() :]
    if is_near_top and kind == "paragraph" and element.category != "Table" and not element.text.endswith("."):
        fields = [as_field(line) for line in element.text.split("\n")]
        if all(fields):
            return without_lines(filter(None, fields), locator)
    return element_blocks(element, kind, level, locator)


def _cue(text: str) -> Cue | None:
    first, *rest = text.strip().split("\n")
    if len(rest) > 1 and (timing := TIMING.match(first)):
        return Cue(*timing_of(timing), squeeze(rest[0]), squeeze(" ".join(rest[1:])))
    if rest and (match := _SPEAKER_AND_TIME.fullmatch(first)):
        start = int(match[2] or 0) * 3600 + int(match[3]) * 60 + int(match[4])
        return Cue(start, start, match[1], squeeze(" ".join(rest)))
    return None


def _footnotes(file: RawFile) -> Iterator[Block]:
    with open_zip(file) as archive:
        for kind in ("footnote", "endnote"):
            if f"word/{kind}s.xml" in archive.namelist():
                notes = xml_part(archive, f"word/{kind}s.xml")
                texts = ("".join(run.text or "" for run in note.iterfind(".//{*}t")) for note in notes)
                for number, text in enumerate(filter(None, texts), 1):
                    yield prose("paragraph", text, locator=f"{kind} {number}")
