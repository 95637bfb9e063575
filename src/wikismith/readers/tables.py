"""A grid of cells as rows that keep their column names, wherever the header stands."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from ..core.documents import Block, Link
from .blocks import field, row

_NUMBER = re.compile(r"[-+(]?[$€£¥]?[\d.,' ]*\d\s?[%)]?")
_YEAR = re.compile(r"(19|20)\d\d")
_LOOK_AHEAD = 50


class GridRow(NamedTuple):
    values: list[str]
    line: int = 0
    locator: str = ""
    links: tuple[Link, ...] = ()


def table_blocks(rows: Iterable[GridRow], *, has_header: bool | None = None) -> Iterator[Block]:
    """Rows above the header become paragraphs. `has_header` is None where the format does not say."""
    filled = (each for each in rows if any(each.values))
    opening = list(islice(filled, _LOOK_AHEAD))
    if not opening:
        return
    widths = sorted(_width(each) for each in opening)
    usual = widths[len(widths) * 3 // 4]
    first = 0 if has_header else next(at for at, each in enumerate(opening) if _width(each) * 2 > usual)
    for above in opening[:first]:
        yield _text(above)
    header, body = opening[first], opening[first + 1 :]
    if has_header is None:
        has_header = bool(body) and _could_be_names(header.values)
    if not has_header or not body:
        yield from map(_unnamed, chain([header], body, filled))
        return
    for each in chain(body, filled):
        if each.values != header.values:
            yield row(header.values, each.values, each.line, each.locator, each.links)


def _width(each: GridRow) -> int:
    return sum(map(bool, each.values))


def _could_be_names(values: list[str]) -> bool:
    filled = [value for value in values if value]
    numbers = sum(bool(_NUMBER.fullmatch(value)) and not _YEAR.fullmatch(value) for value in filled)
    return numbers * 2 < len(filled) and not filled[0].endswith(":") and max(map(len, filled)) < 300


def _text(each: GridRow) -> Block:
    return Block(
        "paragraph", " ".join(filter(None, each.values)), 0, each.line, each.locator, links=each.links
    )


def _unnamed(each: GridRow) -> Block:
    filled = [value for value in each.values if value]
    if len(filled) == 1:
        return _text(each)
    if len(filled) == 2 and len(filled[0]) <= 40 and not _NUMBER.fullmatch(filled[0]):
        pair = field(filled[0].rstrip(": "), filled[1])
        return Block("field", pair.text, 0, each.line, each.locator, cells=pair.cells, links=each.links)
    return row((), each.values, each.line, each.locator, each.links)
