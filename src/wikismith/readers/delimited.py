"""CSV and its kin, with any of the usual separators."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from ..core.documents import Document
from .blocks import squeeze
from .interface import RawFile, Unreadable
from .tables import GridRow, sheet_blocks

_SEPARATORS = "\t;,|"  # on a tie, the one less likely to be part of a value wins
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\n')
_CODE_FENCE = re.compile(r"\A```\w*(?=\n)|(?<=\n)```\s*\Z")  # left by pasting from a chat
_SAMPLE_CHARACTERS, _SAMPLE_ROWS = 100_000, 200


def read(file: RawFile) -> Document:
    csv.field_size_limit(max(csv.field_size_limit(), len(file.text)))
    hint = _EXCEL_HINT.match(file.text)
    text = "\n" + file.text[hint.end() :] if hint else file.text
    text = _CODE_FENCE.sub("", text)
    separator = hint[1] if hint else max(_SEPARATORS, key=lambda each: _fit(text, each))
    try:
        rows = list(_rows(text, separator, csv.QUOTE_MINIMAL))
    except Unreadable:
        if separator != "\t":
            raise
        rows = list(_rows(text, separator, csv.QUOTE_NONE))  # many programs write TSV with no quoting
    return Document(tuple(sheet_blocks(rows, title_level=1)))


def _fit(text: str, separator: str) -> int:
    """How many rows have the same number of cells. csv.Sniffer gives up at a title above the header."""
    rows = islice(csv.reader(io.StringIO(text[:_SAMPLE_CHARACTERS]), delimiter=separator), _SAMPLE_ROWS)
    widths = Counter(len(row) for row in rows if any(row))
    best = max((count for width, count in widths.items() if width > 1), default=0)
    return best if best * 3 > widths[1] else 0


def _rows(text: str, separator: str, quoting: int) -> Iterator[GridRow]:
    # The mark after the last line shows up inside a cell if a quotation never closed.
    lines = io.StringIO(text + "\n\uffff")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, quoting=quoting)  # type: ignore[arg-type]
    line = 1
    for cells in reader:
        if cells and cells[-1].endswith("\n\uffff"):
            raise Unreadable(
                f"truncated: a quotation mark on line {line} never closes. Close it, or copy the file again."
            )
        if cells != ["\uffff"]:
            yield GridRow([squeeze(cell) for cell in cells], line)
        line = reader.line_num + 1
