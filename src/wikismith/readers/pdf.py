"""PDF: text in reading order, and scanned pages by OCR."""

import re
from collections import Counter
from typing import Any

import pypdfium2 as pdfium

from ..core.documents import Block, Document
from . import ocr
from .images import PAGE, picture_hash
from .interface import RawFile, Unreadable
from .line_ends import words_in
from .pdf_layout import in_reading_order, without_running_heads
from .pdf_lines import Line, page_lines
from .pdf_paragraphs import page_blocks, run_on, without_marks

_MOST_TEXT_ON_A_SCAN = 100  # characters: a stamp, or a scanner's footer
_OCR_SCALE, _LONGEST_SIDE = 300 / 72, 5000
_MADE_UP_TITLE = re.compile(r"(?i)untitled|microsoft \w+ - |\.\w{2,4}$|^\S*$|presentation\d*$")


def read(file: RawFile) -> Document:
    pdf = _open(file.data)
    pages: list[list[Line]] = []
    scans: dict[int, list[Block]] = {}
    for number in range(1, len(pdf) + 1):
        page = pdf[number - 1]
        lines = page_lines(page)
        if sum(len(line.text) for line in lines) <= _MOST_TEXT_ON_A_SCAN and (
            scan := _scan_hash(page, lines)
        ):
            locator = f"page {number}"
            scans[number] = [Block("image", "", locator=locator, image=f"{PAGE}{number}", image_hash=scan)]
            words = ocr.recognise(_rendered(page), file, locator) if ocr.is_installed() else []
            if sum(len(block.text) for block in words) > sum(len(line.text) + 1 for line in lines):
                scans[number] += words
                lines = []
        pages.append(lines)
        page.close()
    notice = ocr.NO_TESSERACT if scans and not ocr.is_installed() else ""
    about = pdf.get_metadata_dict()
    pdf.close()
    title = "" if _MADE_UP_TITLE.search(about["Title"]) else about["Title"]
    return Document(tuple(_blocks(without_running_heads(pages), scans)), title, notice=notice)


def scanned_page(data: bytes, number: int, expected_hash: str) -> Any:
    page = _open(data)[number - 1]
    if _scan_hash(page, page_lines(page)) != expected_hash:
        raise Unreadable("the page has changed")
    return _rendered(page)


def _open(data: bytes) -> Any:
    try:
        return pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        if re.search("password|security", str(error), re.IGNORECASE):
            raise Unreadable("encrypted: the PDF has a password. Save a copy without it.") from error
        cause = (
            "damaged: it is not a sound PDF"
            if b"%%EOF" in data[-2048:]
            else "truncated: the PDF ends too soon"
        )
        raise Unreadable(f"{cause}. Copy it again.") from error


def _blocks(pages: list[list[Line]], scans: dict[int, list[Block]]) -> list[Block]:
    sizes: Counter[float] = Counter()
    for lines in pages:
        for line in lines:
            sizes[line.size] += len(line.text)
    body_size = sizes.most_common(1)[0][0] if sizes else 0
    known = words_in(line.text for lines in pages for line in lines)
    blocks: list[Block] = []
    for number, lines in enumerate(pages, 1):
        blocks += scans.get(number, [])
        for block in page_blocks(
            in_reading_order(lines), body_size, max(sizes, default=0), known, f"page {number}"
        ):
            run_on(blocks, block, known)
    return without_marks(blocks)


def _scan_hash(page: Any, lines: list[Line]) -> str:
    """Of the pictures on a page, if they fill most of it or are all that it has."""
    pictures = list(page.get_objects(filter=[pdfium.raw.FPDF_PAGEOBJ_IMAGE]))
    area = sum(
        (right - left) * (top - bottom) for left, bottom, right, top in (p.get_bounds() for p in pictures)
    )
    if not pictures or (lines and area < page.get_width() * page.get_height() / 2):
        return ""
    return picture_hash(b"".join(bytes(picture.get_data()) for picture in pictures))


def _rendered(page: Any) -> Any:
    return page.render(scale=min(_OCR_SCALE, _LONGEST_SIDE / max(page.get_size()))).to_pil()
