"""Rich Text Format."""

from collections.abc import Iterator
from itertools import groupby

from striprtf.striprtf import rtf_to_text

from ..core.documents import Block, Document
from .blocks import numbered_paragraphs, squeeze
from .interface import RawFile, Unreadable
from .plain_text import text_blocks, with_headings
from .tables import GridRow, table_blocks


def read(file: RawFile) -> Document:
    if not file.text.rstrip("\0 \n").endswith("}"):
        raise Unreadable("truncated: the file ends too soon. Copy it again.")
    text = rtf_to_text(file.text, errors="replace")  # type: ignore[no-untyped-call]
    # Characters beyond the basic plane come as two halves.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return Document(tuple(numbered_paragraphs(with_headings(list(_blocks(text))))))


def _blocks(text: str) -> Iterator[Block]:
    # Each line is a paragraph, and each cell of a table ends in "|", in some programs after a line end.
    text = text.replace("\n|", "|")
    for is_table, lines in groupby(text.split("\n"), key=lambda line: line.rstrip().endswith("|")):
        if is_table:
            yield from table_blocks(
                GridRow([squeeze(cell) for cell in line.split("|")[:-1]]) for line in lines
            )
        else:
            yield from text_blocks("\n\n".join(lines))
