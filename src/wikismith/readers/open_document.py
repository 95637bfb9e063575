"""OpenDocument text and slides. Their elements map onto HTML's, whose reader does the rest."""

from typing import Any

from lxml.html import Element, HtmlElement

from ..core.documents import Block, Document
from .blocks import numbered_paragraphs, without_lines
from .html_blocks import element_blocks
from .interface import RawFile, Unreadable
from .zip_archive import open_zip, xml_part

_HTML_TAGS = {
    **{"p": "p", "list": "ul", "list-item": "li", "a": "a", "line-break": "br", "table": "table"},
    **{"table-row": "tr", "table-cell": "td", "table-header-rows": "thead", "table-rows": "tbody"},
}
_LEFT_OUT = {
    "tracked-changes",
    "annotation",
    "table-of-content",
    "note",
    "covered-table-cell",
    "desc",
    "page-number",
    "title",
}
_ATTRIBUTES = {"href": "href", "number-columns-spanned": "colspan", "number-rows-spanned": "rowspan"}


def read(file: RawFile) -> Document:
    with open_zip(file) as archive:
        names = archive.namelist()
        if "META-INF/manifest.xml" in names and b"encryption-data" in archive.read("META-INF/manifest.xml"):
            raise Unreadable("encrypted: the file has a password. Save a copy without it.")
        body = xml_part(archive, "content.xml").find("{*}body")
        _drop_struck_out(body)
        title = xml_part(archive, "meta.xml").findtext(".//{*}title", "") if "meta.xml" in names else ""
    if slides := body.findall("{*}presentation/{*}page"):
        blocks = [
            b for at, slide in enumerate(slides, 1) for b in without_lines(_blocks(slide), f"slide {at}")
        ]
    else:
        notes = (block for note in body.iterfind(".//{*}note-body") for block in _blocks(note))
        blocks = numbered_paragraphs(_blocks(body)) + without_lines(notes, "footnotes")
    return Document(tuple(blocks), title)


def _drop_struck_out(body: Any) -> None:
    struck = {
        name
        for style in body.getparent().iterfind("{*}automatic-styles/{*}style/{*}text-properties")
        if any(_local(key) == "text-line-through-style" and value != "none" for key, value in style.items())
        for key, name in style.getparent().items()
        if _local(key) == "name"
    }
    for span in list(body.iter("{*}span")) if struck else ():
        if any(_local(key) == "style-name" and name in struck for key, name in span.items()):
            span.clear(keep_tail=True)


def _blocks(element: Any) -> list[Block]:
    return element_blocks(_as_html(element))


def _as_html(element: Any) -> HtmlElement:
    name = _local(element.tag)
    attributes = {_local(key): value for key, value in element.attrib.items()}
    if name == "h" or attributes.get("style-name") == "Title" or attributes.get("class") == "title":
        level = attributes.get("outline-level", "1")
        converted = Element(f"h{level if level in list('123456') else 6}")
    else:
        converted = Element(_HTML_TAGS.get(name, "span"))
    for theirs, ours in _ATTRIBUTES.items():
        if theirs in attributes:
            converted.set(ours, attributes[theirs])
    converted.text = " " if name in ("s", "tab") else element.text
    for child in element:
        is_wanted = isinstance(child.tag, str) and _local(child.tag) not in _LEFT_OUT
        converted.append(_as_html(child) if is_wanted else Element("span"))
        converted[-1].tail = child.tail
    return converted


def _local(tag: str) -> str:
    return tag.rpartition("}")[2]
