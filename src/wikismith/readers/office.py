"""The one place that touches unstructured, which reads Word and PowerPoint files."""

import io
from collections.abc import Iterator
from functools import cache
from typing import Any, Literal

from ..core.documents import Block, BlockKind, Link
from ..core.telemetry import switch_off_telemetry
from .blocks import HARD_BREAK, prose, without_lines
from .html_blocks import fragment_blocks
from .images import embedded_picture

_SMALLEST_PICTURE = 2000  # bytes; anything smaller is a bullet or a rule


def partition(data: bytes, kind: Literal["docx", "pptx"]) -> list[Any]:
    _prepare()
    # Language detection is slow, and nothing here uses it.
    if kind == "docx":
        from unstructured.partition import docx

        docx.register_picture_partitioner(_WordPictures)
        return list(docx.partition_docx(file=io.BytesIO(data), include_page_breaks=False, languages=[""]))
    from unstructured.partition import pptx

    pptx.register_picture_partitioner(_SlidePictures)
    return list(pptx.partition_pptx(file=io.BytesIO(data), include_slide_notes=False, languages=[""]))


def element_blocks(element: Any, kind: BlockKind, level: int, locator: str) -> list[Block]:
    about = element.metadata
    if element.category == "Table" and about.text_as_html:
        return without_lines(fragment_blocks(about.text_as_html), locator)
    if element.category == "Image":
        return [embedded_picture(about.image_path, about.picture, element.text, locator)]
    pairs = zip(about.link_texts or (), about.link_urls or (), strict=False)
    links = [Link(label.strip(), url) for label, url in pairs if label and url]
    text = element.text.replace("\v", "\n").replace("\n", HARD_BREAK)
    return [prose(kind, text, level=level, links=links, locator=locator)]


@cache
def _prepare() -> None:
    """unstructured would download a language model. A blank pipeline gives the same text, and sooner."""
    switch_off_telemetry()
    import spacy
    from unstructured.nlp import tokenize

    pipeline = spacy.blank("en")
    pipeline.add_pipe("sentencizer")
    tokenize._get_nlp = cache(lambda: pipeline)


def _picture(part: Any, caption: str, page: int | None) -> Iterator[Any]:
    from unstructured.documents.elements import ElementMetadata, Image

    if len(part.blob) >= _SMALLEST_PICTURE and not part.partname.endswith((".emf", ".wmf")):
        about: Any = ElementMetadata(page_number=page, image_path=part.partname.lstrip("/"))
        about.picture = part.blob
        yield Image(caption, metadata=about)


class _WordPictures:
    @classmethod
    def iter_elements(cls, paragraph: Any, opts: Any) -> Iterator[Any]:
        for drawing in paragraph._p.xpath(".//w:drawing"):
            caption = "".join(drawing.xpath(".//wp:docPr/@descr")[:1])
            for relation in drawing.xpath(".//a:blip/@r:embed"):
                if part := paragraph.part.related_parts.get(relation):
                    yield from _picture(part, caption, opts.metadata_page_number)


class _SlidePictures:
    @classmethod
    def iter_elements(cls, picture: Any, opts: Any) -> Iterator[Any]:
        if relation := picture._element.blip_rId:
            caption = "".join(picture._element.xpath(".//p:cNvPr/@descr")[:1])
            yield from _picture(picture.part.related_part(relation), caption, opts.page_number)
