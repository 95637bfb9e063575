"""XLS, XLSB and ODS, and what every workbook shares."""

import datetime
import io
from collections.abc import Iterable, Iterator

from ..core.documents import Block, Document
from .blocks import squeeze
from .interface import RawFile, Unreadable
from .tables import GridRow, sheet_blocks

Merge = tuple[tuple[int, int], tuple[int, int]]  # the first and last cell, as row and column from 0


def read(file: RawFile) -> Document:
    import python_calamine as calamine

    try:
        workbook = calamine.load_workbook(io.BytesIO(file.data))
    except calamine.PasswordError as error:
        raise Unreadable("encrypted: the file has a password. Save a copy without it.") from error
    blocks: list[Block] = []
    for sheet in workbook.sheets_metadata:
        if sheet.visible == calamine.SheetVisibleEnum.Visible:
            cells = workbook.get_sheet_by_name(sheet.name)
            rows = ([cell_text(value) for value in row] for row in cells.to_python(skip_empty_area=False))
            blocks += named_sheet(sheet.name, rows, cells.merged_cell_ranges or ())
    return Document(tuple(blocks))


def named_sheet(name: str, rows: Iterable[list[str]], merges: Iterable[Merge]) -> Iterator[Block]:
    blocks = list(sheet_blocks(_grid(name, rows, merges), title_level=3))
    if blocks and name.rstrip(" 0123456789").lower() not in (
        "sheet",
        "tabelle",
        "feuil",
        "hoja",
        "blad",
        "foglio",
    ):
        yield Block("heading", name, level=2, locator=f"sheet {name}")
    yield from blocks


def _grid(name: str, rows: Iterable[list[str]], merges: Iterable[Merge]) -> Iterator[GridRow]:
    last_rows = {start: end[0] for start, end in merges if end[0] > start[0]}
    reaching: list[tuple[int, str, int]] = []  # column, value, last row
    for at, values in enumerate(rows):
        reaching = [cell for cell in reaching if cell[2] >= at]
        yield GridRow(values, locator=f"sheet {name}, row {at + 1}", merged=tuple(c[:2] for c in reaching))
        for column, value in enumerate(values if last_rows else ()):
            if (at, column) in last_rows:
                reaching.append((column, value, last_rows[at, column]))


def cell_text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"  # the digits that a spreadsheet keeps
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ", "seconds").removesuffix(" 00:00:00")
    if isinstance(value, bool):
        return str(value).upper()
    return "" if value is None else squeeze(str(value))
