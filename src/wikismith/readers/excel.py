"""XLSX, row by row. Unlike the faster readers, openpyxl tells 25% from 0.25."""

import io
import posixpath
import re
import warnings
from typing import Any

import openpyxl  # type: ignore[import-untyped]
from openpyxl.utils import range_boundaries  # type: ignore[import-untyped]

from ..core.documents import Block, Document
from . import spreadsheet
from .interface import RawFile
from .office_variants import ordinary
from .spreadsheet import Merge, cell_text, named_sheet
from .zip_archive import open_zip, xml_part

_MERGE = re.compile(rb'mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
_CURRENCY = re.compile(r"[€£¥₹]|(?<!\[)\$")


def read(file: RawFile) -> Document:
    try:
        with warnings.catch_warnings(action="ignore"):  # about parts that it would drop on saving
            return _read(file)
    except (ValueError, TypeError, KeyError, IndexError):  # openpyxl refuses styles that Excel puts up with
        return spreadsheet.read(file)


def _read(file: RawFile) -> Document:
    workbook: Any = openpyxl.load_workbook(io.BytesIO(ordinary(file.data)), read_only=True, data_only=True)
    merges = _merges(file)
    blocks: list[Block] = []
    for sheet in workbook.worksheets:
        if sheet.sheet_state == "visible":
            sheet.reset_dimensions()  # many writers declare the wrong size
            rows = ([_shown(cell) for cell in row] for row in sheet.iter_rows())
            blocks += named_sheet(sheet.title, rows, merges.get(sheet.title, ()))
    return Document(tuple(blocks))


def _merges(file: RawFile) -> dict[str, list[Merge]]:
    """By sheet. openpyxl knows them only if it holds the whole workbook in memory."""
    found = {}
    with open_zip(file) as archive:
        relations = xml_part(archive, "xl/_rels/workbook.xml.rels")
        parts = {each.get("Id"): posixpath.join("/xl", each.get("Target"))[1:] for each in relations}
        for sheet in xml_part(archive, "xl/workbook.xml").iterfind(".//{*}sheet"):
            part = next((parts.get(id) for key, id in sheet.items() if key.endswith("}id")), None)
            ranges = _MERGE.findall(archive.read(part)) if part in archive.namelist() else []
            bounds = (range_boundaries(each.decode()) for each in ranges)
            found[sheet.get("name")] = [((b[1] - 1, b[0] - 1), (b[3] - 1, b[2] - 1)) for b in bounds]
    return found


def _shown(cell: Any) -> str:
    value = cell.value
    if type(value) in (int, float) and (style := cell.number_format) not in (None, "General"):
        if "%" in re.sub(r'"[^"]*"|\\.', "", style):
            return f"{value * 100:.12g}%"
        if currency := _CURRENCY.search(style):
            return currency[0] + cell_text(value)
        if isinstance(value, int) and not style.strip("0"):  # a postcode or an id, with its leading zeros
            return str(value).zfill(len(style))
    return cell_text(value)
