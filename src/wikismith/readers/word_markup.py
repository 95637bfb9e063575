"""A Word file as its reader sees it on the screen, with every tracked change accepted."""

import io
from typing import Any

import docx
from lxml import etree

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
# unstructured passes over what these hold, which would leave "The fee is dollars."
_WRAPPERS = ("ins", "moveTo", "sdt", "sdtContent", "smartTag", "customXml", "fldSimple", "dir", "bdo")
_IS_ON = "[not(@w:val='0' or @w:val='false' or @w:val='off')]"
_NOT_SAID = (
    ".//w:tr[w:trPr/w:del] | .//w:del | .//w:moveFrom | .//w:sdt[w:sdtPr/w:showingPlcHdr][w:sdtContent/w:r]"
    " | .//w:sdt[w:sdtPr/w:docPartObj/w:docPartGallery[@w:val='Table of Contents']]"
    f" | .//w:r[w:rPr/w:strike{_IS_ON} or w:rPr/w:dstrike{_IS_ON} or w:rPr/w:vanish{_IS_ON}]"
    " | .//w:p[w:pPr/w:pStyle[translate(@w:val, 'toc123456789', 'TOC')='TOC']]"
    " | .//w:sdtPr | .//w:sdtEndPr | .//*[local-name()='Fallback']//w:txbxContent"
)
_ALL_BOLD = f"./w:p[w:r/w:t][not(w:pPr/w:numPr)][not(w:r[w:t[normalize-space()]][not(w:rPr/w:b{_IS_ON})])]"
_LONGEST_HEADING = 100


def as_shown(data: bytes) -> tuple[bytes, set[str]]:
    """The file, and the lines that were made headings by hand: short, and bold throughout."""
    document = docx.Document(io.BytesIO(data))
    body: Any = document.element.body
    for element in body.xpath(_NOT_SAID):
        element.getparent().remove(element)
    for box in reversed(body.xpath(".//w:txbxContent")):  # its text follows the paragraph that anchors it
        anchor: Any = next(box.iterancestors(_W + "p"), None)
        for child in list(box)[::-1] if anchor is not None else ():
            anchor.addnext(child)
    etree.strip_tags(body, *(_W + name for name in _WRAPPERS))
    bold = (paragraph.text.strip() for paragraph in body.xpath(_ALL_BOLD))
    headings = {text for text in bold if len(text) <= _LONGEST_HEADING and _could_be_a_heading(text)}
    saved = io.BytesIO()
    document.save(saved)
    return saved.getvalue(), headings


def _could_be_a_heading(text: str) -> bool:
    return not text.endswith((".", "!", ",", "。")) and ": " not in text and "\n" not in text
