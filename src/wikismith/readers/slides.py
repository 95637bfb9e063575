"""PowerPoint decks, with their charts and the speaker's notes."""

import io
import re
from collections.abc import Iterator
from typing import Any

from openpyxl.styles.numbers import is_date_format  # type: ignore[import-untyped]
from openpyxl.utils.datetime import from_excel  # type: ignore[import-untyped]
from pptx import Presentation
from pptx.oxml import parse_xml

from ..core.documents import Block, Document
from .blocks import prose, row, squeeze
from .interface import RawFile
from .office import element_blocks, partition
from .office_variants import ordinary
from .spreadsheet import cell_text

_NUMBER = re.compile(r"-?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?")


def read(file: RawFile) -> Document:
    blocks: list[Block] = []
    data = ordinary(file.data)
    for element in partition(data, "pptx"):
        slide, depth = element.metadata.page_number, element.metadata.category_depth or 0
        locator = f"slide {slide}"
        # unstructured calls any short line a title. Only the slide's own title has depth 0.
        if element.category == "Title" and not depth:
            blocks += element_blocks(element, "heading", 1 if slide == 1 else 2, locator)
        elif element.category == "ListItem":
            blocks += element_blocks(element, "item", depth, locator)
        else:
            blocks += element_blocks(element, "paragraph", 0, locator)
    # Each slide's notes follow it. unstructured would mix them in unmarked.
    return Document(tuple(sorted([*blocks, *_charts_and_notes(data)], key=_place)))


def _place(block: Block) -> tuple[int, bool]:
    return int(block.locator.split()[1].rstrip(",")), block.kind != "heading"


def _charts_and_notes(data: bytes) -> Iterator[Block]:
    for number, slide in enumerate(Presentation(io.BytesIO(data)).slides, 1):
        for relation in slide.part.rels.values():
            if relation.reltype.endswith("/chart") and not relation.is_external:
                yield from _chart(parse_xml(relation.target_part.blob), f"slide {number}, chart")
        if slide.has_notes_slide and (notes := slide.notes_slide.notes_text_frame):
            for paragraph in notes.paragraphs:
                yield prose("paragraph", paragraph.text, locator=f"slide {number}, notes")


def _chart(chart: Any, locator: str) -> Iterator[Block]:
    """A row for each category, from the values that the chart keeps of its sheet."""
    title = "".join(run.text or "" for run in chart.iterfind("{*}chart/{*}title//{*}t"))
    yield prose("paragraph", title, locator=locator)
    rows: dict[tuple[str, str], dict[str, str]] = {}
    for series in chart.iterfind(".//{*}ser"):
        name = squeeze(series.findtext("{*}tx//{*}v", ""))
        categories = _points(series, "cat")
        for at, value in _points(series, "val").items():
            if at in categories:
                rows.setdefault((at, categories[at]), {})[name] = value
    for (_, category), values in rows.items():
        yield row(["", *values], [category, *values.values()], locator=locator)


def _points(series: Any, axis: str) -> dict[str, str]:
    style = series.findtext(f"{{*}}{axis}//{{*}}formatCode", "")
    points: dict[str, str] = {}
    for point in series.iterfind(f"{{*}}{axis}//{{*}}pt"):
        text = squeeze(point.findtext("{*}v", ""))
        if style and _NUMBER.fullmatch(text):
            number = float(text)
            shown = from_excel(number) if is_date_format(style) else number
            text = f"{number * 100:.12g}%" if "%" in style else cell_text(shown)
        at = point.get("idx")  # categories may have several levels, the innermost first
        points[at] = f"{text} {points.get(at, '')}".strip()
    return points
