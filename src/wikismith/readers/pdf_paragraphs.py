"""A PDF's lines as headings, paragraphs, lists and tables."""

import re
from collections.abc import Container, Iterator
from itertools import groupby, pairwise

from msgspec.structs import replace

from ..core.documents import Block, BlockKind
from .blocks import as_field, prose, without_lines
from .line_ends import LINE_END_HYPHENS, join_lines
from .pdf_lines import RIGHT_TO_LEFT, Line
from .tables import GridRow, table_blocks

_MARKER = re.compile(r"(?:([•◦▪●○■‣·\uf0a7\uf0b7]) ?|([*–-]) |\(?\d{1,2}[.)] )(?=\s*\S)")
_SENTENCE_END = re.compile(r"[.!?:。！？؟][\"'”’)\]]*\d{0,2}$")
_FIRST_SENTENCE = re.compile(r".*?[.!?。](?= [^a-z]|$)")
_FOOTNOTE_MARK = re.compile(r"(?<=[a-z]{4}\.)\d{1,2}(?= [A-Z]|$)")  # it would hide the end of its sentence
_SMALL_PRINT = -1  # marks a paragraph's level until `run_on` has passed over it
_FURTHEST_RUN_ON = 8  # blocks


def page_blocks(
    lines: list[Line], body: float, largest: float, known: Container[str], locator: str
) -> Iterator[Block]:
    text: list[Line] = []
    for is_table, group in groupby(_rows(lines), key=lambda cells: len(cells) > 1):
        rows = list(group)
        if is_table and len(rows) > 1:
            yield from (_block(paragraph, body, largest, known, locator) for paragraph in _paragraphs(text))
            yield from table_blocks(_grid(rows, locator))
            text = []
        else:
            text += map(_whole, rows)
    yield from (_block(paragraph, body, largest, known, locator) for paragraph in _paragraphs(text))


def run_on(blocks: list[Block], block: Block, known: Container[str]) -> None:
    """Add a block. The end of a sentence that a column or page break cut goes back to its start."""
    recent = range(len(blocks) - 1, max(-1, len(blocks) - 1 - _FURTHEST_RUN_ON), -1)
    at = next((at for at in recent if blocks[at].level != _SMALL_PRINT and blocks[at].kind != "row"), None)
    if at is not None and _was_cut(blocks[at], block):
        first = _FIRST_SENTENCE.match(block.text) if blocks[at].locator != block.locator else None
        cut = first.end() if first else len(block.text)
        joined = prose("paragraph", join_lines([blocks[at].text, block.text[:cut]], known))
        blocks[at], block = (
            replace(blocks[at], text=joined.text),
            replace(block, text=block.text[cut:].strip()),
        )
    if block.text:
        blocks.append(block)


def _was_cut(earlier: Block, block: Block) -> bool:
    if (
        block.kind != "paragraph"
        or block.level == _SMALL_PRINT
        or earlier.kind not in ("paragraph", "item", "step")
    ):
        return False
    fills_its_page = earlier.locator != block.locator and len(earlier.text) > 150
    return not _SENTENCE_END.search(earlier.text[-8:]) and (block.text[:1].islower() or fills_its_page)


def without_marks(blocks: list[Block]) -> list[Block]:
    return [replace(block, level=0) if block.level == _SMALL_PRINT else block for block in blocks]


def _rows(lines: list[Line]) -> list[list[Line]]:
    rows: list[list[Line]] = []
    for line in lines:
        if rows and abs(rows[-1][-1].bottom - line.bottom) < line.size / 2:
            rows[-1].append(line)
        else:
            rows.append([line])
    return [cells if _has_wide_gap(cells) else [_whole(cells)] for cells in rows]


def _has_wide_gap(cells: list[Line]) -> bool:
    """Otherwise it is only a justified line with loose spaces."""
    gaps = (max(after.left - cell.right, cell.left - after.right) for cell, after in pairwise(cells))
    return any(gap > 2.2 * cells[0].size for gap in gaps)


def _whole(cells: list[Line]) -> Line:
    left, right = min(cell.left for cell in cells), max(cell.right for cell in cells)
    return cells[0]._replace(text=" ".join(cell.text for cell in cells), left=left, right=right)


def _grid(rows: list[list[Line]], locator: str) -> Iterator[GridRow]:
    columns = max(rows, key=len)
    for cells in rows:
        values = [""] * len(columns)
        for position, cell in enumerate(cells):
            overlaps = [min(cell.right, column.right) - max(cell.left, column.left) for column in columns]
            at = position if len(cells) == len(columns) else overlaps.index(max(overlaps))
            values[at] = f"{values[at]} {cell.text}".strip()
        yield GridRow(values, locator=locator)


def _paragraphs(lines: list[Line]) -> Iterator[list[Line]]:
    steps = sorted(step for a, b in pairwise(lines) if (step := (a.bottom - b.bottom) / b.size) > 0.8)
    leading = min(steps[len(steps) // 4], 2.4) if len(steps) > 2 else 1.3
    paragraph: list[Line] = []
    for at, line in enumerate(lines):
        if paragraph and _breaks(paragraph[-1], line, leading, lines[max(0, at - 4) : at + 3]):
            yield paragraph
            paragraph = []
        paragraph.append(line)
    if paragraph:
        yield paragraph


def _breaks(line: Line, following: Line, leading: float, near: list[Line]) -> bool:
    if abs(line.size - following.size) > 0.6 or _MARKER.match(following.text):
        return True
    if line.text[-1] in LINE_END_HYPHENS and following.text[0].islower():
        return False
    step = (line.bottom - following.bottom) / following.size
    if step < 0:  # the top of the next column
        return bool(_SENTENCE_END.search(line.text))
    if step > leading * 1.25 or (line.is_bold != following.is_bold and not following.text[0].islower()):
        return True
    if following.text[0].islower():
        return False
    # The line is a paragraph's last if the next word would have fitted on it.
    room = max(each.right - each.left for each in near) - (line.right - line.left)
    word = 1 if RIGHT_TO_LEFT.search(line.text) else len(following.text.split()[0])
    is_short = room > (word + 4) * following.size * 0.6
    is_field = bool(as_field(following.text)) and bool(as_field(line.text))
    return is_field or (is_short and (bool(_SENTENCE_END.search(line.text)) or room > line.right - line.left))


def _block(lines: list[Line], body: float, largest: float, known: Container[str], locator: str) -> Block:
    text, size = join_lines([line.text for line in lines], known).strip(), lines[0].size
    text = _FOOTNOTE_MARK.sub("", text)
    stands_out = size > body * 1.08 or (lines[0].is_bold and size >= body)
    if (
        stands_out
        and len(text) < 200
        and "@" not in text
        and text.count(",") < 3
        and not text.endswith((".", ",", ":"))
    ):
        level = 1 if size == largest > body else 2 if size > body else 3
        return prose("heading", text, level=level, locator=locator)
    if marker := _MARKER.match(text):
        kind: BlockKind = "item" if marker[1] or marker[2] else "step"
        return prose(kind, text[marker.end() :], locator=locator)
    if len(lines) == 1 and not text.endswith(".") and (field := as_field(text)):
        return without_lines([field], locator)[0]
    return prose("paragraph", text, level=_SMALL_PRINT if size < body - 0.6 else 0, locator=locator)
