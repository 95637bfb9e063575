"""XLS, XLSB and ODS, and what every workbook shares."""

import datetime
import io
from collections.abc import Iterable, Iterator

from ..core.documents import Block, Document
from .blocks import squeeze
from .interface import RawFile, Unreadable
from .tables import GridRow, sheet_blocks


def read(file: RawFile) -> Document:
    import python_calamine as calamine

    try:
        workbook = calamine.load_workbook(io.BytesIO(file.data))
    except calamine.PasswordError as error:
        raise Unreadable("encrypted: the file has a password. Save a copy without it.") from error
    blocks: list[Block] = []
    for sheet in workbook.sheets_metadata:
        if sheet.visible == calamine.SheetVisibleEnum.Visible:
            rows = workbook.get_sheet_by_name(sheet.name).to_python(skip_empty_area=False)
            blocks += named_sheet(sheet.name, ([cell_text(value) for value in row] for row in rows))
    return Document(tuple(blocks))


def named_sheet(name: str, rows: Iterable[list[str]]) -> Iterator[Block]:
    grid = (GridRow(values, locator=f"sheet {name}, row {number}") for number, values in enumerate(rows, 1))
    blocks = list(sheet_blocks(grid, title_level=3))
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


def cell_text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"  # the digits that a spreadsheet keeps
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ", "seconds").removesuffix(" 00:00:00")
    if isinstance(value, bool):
        return str(value).upper()
    return "" if value is None else squeeze(str(value))
