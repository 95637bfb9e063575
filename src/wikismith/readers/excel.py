"""XLSX, row by row. Unlike the faster readers, openpyxl tells 25% from 0.25."""

import io
import re
from typing import Any

import openpyxl  # type: ignore[import-untyped]

from ..core.documents import Block, Document
from .interface import RawFile
from .spreadsheet import cell_text, named_sheet

_CURRENCY = re.compile(r"[€£¥₹]|(?<!\[)\$")


def read(file: RawFile) -> Document:
    workbook: Any = openpyxl.load_workbook(io.BytesIO(file.data), read_only=True, data_only=True)
    blocks: list[Block] = []
    for sheet in workbook.worksheets:
        if sheet.sheet_state == "visible":
            sheet.reset_dimensions()  # many writers declare the wrong size
            blocks += named_sheet(sheet.title, ([_shown(cell) for cell in row] for row in sheet.iter_rows()))
    return Document(tuple(blocks))


def _shown(cell: Any) -> str:
    value = cell.value
    if type(value) in (int, float) and (style := cell.number_format) not in (None, "General"):
        if "%" in re.sub(r'"[^"]*"|\\.', "", style):
            return f"{value * 100:.12g}%"
        if currency := _CURRENCY.search(style):
            return currency[0] + cell_text(value)
    return cell_text(value)
