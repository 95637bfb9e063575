"""PowerPoint decks, with the speaker's notes."""

import io
from collections.abc import Iterator

from pptx import Presentation

from ..core.documents import Block, Document
from .blocks import prose
from .interface import RawFile
from .office import element_blocks, partition


def read(file: RawFile) -> Document:
    blocks: list[Block] = []
    for element in partition(file.data, "pptx"):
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
    in_order = sorted([*blocks, *_notes(file)], key=lambda block: int(block.locator.split()[1].rstrip(",")))
    return Document(tuple(in_order))


def _notes(file: RawFile) -> Iterator[Block]:
    for number, slide in enumerate(Presentation(io.BytesIO(file.data)).slides, 1):
        if slide.has_notes_slide and (notes := slide.notes_slide.notes_text_frame):
            for paragraph in notes.paragraphs:
                yield prose("paragraph", paragraph.text, locator=f"slide {number}, notes")
