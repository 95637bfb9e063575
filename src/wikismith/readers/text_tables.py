"""Tables in plain text: cells between tabs, or columns lined up with spaces."""

import re
from collections.abc import Iterator
from itertools import islice, takewhile

from ..core.documents import Block
from .blocks import squeeze
from .tables import GridRow, table_blocks

_COLUMN_RULE = re.compile(r" *[-=]{2,}(?: +[-=]{2,})+")
_CELL = re.compile(r"\S+(?: \S+)*")
_LIST_MARK = re.compile(r"[^\w\s]*|\(?\w{1,3}[.)]|.*:")  # or a label
_FEWEST_ROWS = 3  # with the header; two lines often line up by chance


def table_at(lines: list[str], at: int, first_line: int) -> tuple[list[Block], int]:
    """The rows of a table whose header is `lines[at]`, if there is one, and where it stops."""
    if "\t" not in lines[at] and "  " not in lines[at].strip():
        return [], at
    grid = _tabbed(lines, at) or _ruled(lines, at) or _aligned(lines, at)
    if not grid:
        return [], at
    rows = (GridRow(values, number) for number, values in enumerate(grid, first_line + at))
    return list(table_blocks(rows)), at + len(grid)


def _tabbed(lines: list[str], at: int) -> list[list[str]]:
    names = lines[at].split("\t")
    if len(names) < 2 or not all(names[1:]) or _LIST_MARK.fullmatch(names[0] or "corner"):
        return []
    rest = takewhile(lambda line: 0 < line.count("\t") < len(names), _from(lines, at + 1))
    grid = [names, *(line.split("\t") for line in rest)]
    is_table = len(grid) >= _FEWEST_ROWS and all(cells[0] for cells in grid[1:])  # else it is indented
    return [list(map(squeeze, cells)) for cells in grid] if is_table else []


def _ruled(lines: list[str], at: int) -> list[list[str]]:
    """Dashes under each column's name say where the columns start."""
    if at + 2 >= len(lines) or not _COLUMN_RULE.fullmatch(lines[at + 1]):
        return []
    starts = [0, *(dashes.start() for dashes in islice(re.finditer(r"\S+", lines[at + 1]), 1, None))]
    spans = list(zip(starts, [*starts[1:], None], strict=True))
    body = takewhile(lambda line: not any(line[s - 1 : s].strip() for s in starts[1:]), _from(lines, at))
    grid = [
        [] if _COLUMN_RULE.fullmatch(line) else [squeeze(line[start:stop]) for start, stop in spans]
        for line in body
    ]
    return grid if len(grid) >= _FEWEST_ROWS else []


def _aligned(lines: list[str], at: int) -> list[list[str]]:
    """Three columns or more, in which each cell starts or ends where its name does."""
    names = list(_CELL.finditer(lines[at]))
    if len(names) < 3 or not all(name[0][0].isupper() and name[0][-1] not in ".:" for name in names):
        return []
    grid = []
    for line in _from(lines, at):
        cells = list(_CELL.finditer(line))
        if len(cells) != len(names) or not all(
            cell.start() == name.start() or cell.end() == name.end()
            for cell, name in zip(cells, names, strict=True)
        ):
            break
        grid.append([cell[0] for cell in cells])
    return grid if len(grid) >= _FEWEST_ROWS else []


def _from(lines: list[str], at: int) -> Iterator[str]:
    return (lines[number] for number in range(at, len(lines)))
