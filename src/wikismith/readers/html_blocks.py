"""An HTML tree as blocks."""

import re
from collections.abc import Iterator

import lxml.html
from lxml.etree import ParserError
from lxml.html import HtmlElement

from ..core.documents import Block, BlockKind, Link
from .blocks import HARD_BREAK, code, image, prose, squeeze, without_lines
from .tables import GridRow, table_blocks

_NEVER_TEXT = {
    "head",
    "script",
    "style",
    "noscript",
    "template",
    "svg",
    "button",
    "select",
    "nav",
    "rt",
    "rp",
}
_NEVER_TEXT |= {"iframe", "textarea", "annotation", "title"}
_BLOCK_TAGS = {"p", "div", "section", "article", "main", "header", "footer", "aside", "figure", "figcaption"}
_BLOCK_TAGS |= {"dl", "dt", "dd", "li", "hr", "details", "summary", "address", "center", "form", "fieldset"}
_BLOCK_TAGS |= {"table", "caption", "tr", "td", "th", "ul", "ol", "blockquote", "pre", "body"}
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_KINDS: dict[str, BlockKind] = {"ul": "item", "ol": "step", "blockquote": "quote"}
_HIDDEN = re.compile(r"display:\s*none|visibility:\s*hidden")
_FOOTNOTE_MARK = re.compile(r"\[[^\[\]]{1,20}\]|[#¶§]|↩.?")
_WIDEST_SPAN = 100


def parse_html(markup: str) -> HtmlElement:
    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    try:
        return lxml.html.document_fromstring(markup.encode(errors="ignore"), parser)
    except ParserError:  # nothing but comments or space
        return lxml.html.Element("html")


def fragment_blocks(markup: str) -> list[Block]:
    return without_lines(element_blocks(parse_html(markup)))


def element_blocks(root: HtmlElement) -> list[Block]:
    walk = _Walk()
    walk.visit(root, "paragraph", 0)
    walk.flush("paragraph", 0)
    return walk.blocks


class _Walk:
    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self._pieces: list[str] = []
        self._links: list[Link] = []
        self._images: list[Block] = []
        self._lists = 0
        self._line = 0

    def flush(self, kind: BlockKind, level: int) -> None:
        # Two line breaks in a row are how older pages and mail programs end a paragraph.
        for part in re.split(rf"{HARD_BREAK}\s*{HARD_BREAK}", "".join(self._pieces)):
            if (block := prose(kind, part)).text:
                links = [link for link in self._links if link.label in block.text]
                self.blocks.append(Block(kind, block.text, level, self._line, links=tuple(links)))
        self.blocks += self._images
        self._pieces, self._links, self._images = [], [], []

    def visit(self, element: HtmlElement, kind: BlockKind, level: int) -> None:
        tag = element.tag
        if not isinstance(tag, str) or tag in _NEVER_TEXT or _is_noise(element):
            return
        if tag in _BLOCK_TAGS or tag in _HEADINGS:
            self.flush(kind, level)
            self._line = element.sourceline or 0
            self._block(element, kind, level)
        elif tag == "br":
            self._pieces.append(HARD_BREAK)
        elif tag == "img":
            source = element.get("src") or element.get("data-src")
            is_icon = any(
                re.fullmatch(r"[0-4]?\d(px)?", element.get(side, "")) for side in ("width", "height")
            )
            if source and not is_icon and not source.startswith("data:"):
                self._images.append(image(source, element.get("alt", ""), self._line))
        elif tag in ("code", "kbd", "tt"):
            text = squeeze(element.text_content()).replace("`", "")
            self._pieces.append(text and f"`{text}`")
        else:
            start = len(self._pieces)
            self._children(element, kind, level)
            target = element.get("href", "") if tag == "a" else ""
            if target and target[0] != "#" and (label := squeeze("".join(self._pieces[start:]))):
                self._links.append(Link(label, target))

    def _block(self, element: HtmlElement, kind: BlockKind, level: int) -> None:
        tag = element.tag
        if tag == "pre":
            for line_break in element.iter("br"):
                line_break.tail = "\n" + (line_break.tail or "")
            self.blocks.append(code(element.text_content(), self._line))
        elif tag == "table" and _holds_data(element):
            self.blocks += _table(element)
        else:
            is_list = tag in ("ul", "ol")
            if tag in _HEADINGS:
                kind, level = "heading", _HEADINGS[tag]
            elif tag in _KINDS:
                kind, level = _KINDS[tag], self._lists if is_list else 0
            self._lists += is_list
            self._children(element, kind, level)
            self._lists -= is_list
            self.flush(kind, level)

    def _children(self, element: HtmlElement, kind: BlockKind, level: int) -> None:
        self._pieces.append(element.text or "")
        for child in element:
            self.visit(child, kind, level)
            self._pieces.append(child.tail or "")


def _is_noise(element: HtmlElement) -> bool:
    if (
        element.tag in ("del", "s", "strike")
        or "hidden" in element.attrib
        or _HIDDEN.search(element.get("style", ""))
    ):
        return True
    is_mark = element.tag == "sup" or (element.tag == "a" and element.get("href", "").startswith("#"))
    if not is_mark:
        return False
    text = element.text_content().strip()
    # A raised number is a power, unless it is a link within the page.
    is_note = text.isdigit() and element.xpath("self::a[sup] | self::sup[a[starts-with(@href, '#')]]")
    return bool(is_note or _FOOTNOTE_MARK.fullmatch(text))


def _own_rows(table: HtmlElement) -> list[HtmlElement]:
    return list(table.xpath("./tr | ./thead/tr | ./tbody/tr | ./tfoot/tr"))


def _holds_data(table: HtmlElement) -> bool:
    """Otherwise the table only lays the page out."""
    rows = _own_rows(table)
    if all(len(each) < 2 for each in rows) or table.get("role") == "presentation":
        return False
    if any(each.find("th") is not None for each in rows):
        return True
    longest = 1000 if len(rows) > 1 else 60
    is_long = any(len(cell.text_content()) > longest for each in rows for cell in each)
    return not is_long and not table.xpath(".//table | .//h1 | .//h2")


def _table(table: HtmlElement) -> Iterator[Block]:
    for caption in table.findall("caption"):
        yield prose("paragraph", caption.text_content())
    rows = _own_rows(table)
    wide = [each for each in rows if len(each) > 1]
    names_run_down = all(each[0].tag == "th" and each[1].tag == "td" for each in wide)
    yield from table_blocks(_grid(rows), has_header=False if names_run_down else None)


def _grid(rows: list[HtmlElement]) -> Iterator[GridRow]:
    from_above: dict[int, tuple[str, int]] = {}  # by column: a cell that spans rows, and its last row
    for number, table_row in enumerate(rows):
        values: list[str] = []
        links: list[Link] = []
        cells = list(table_row.iterchildren("td", "th"))
        for cell in cells:
            while from_above.get(len(values), ("", -1))[1] >= number:
                values.append(from_above[len(values)][0])
            blocks = [block for block in element_blocks(cell) if block.kind != "image"]
            text = squeeze(
                (", " if cell.find(".//li") is not None else " ").join(block.text for block in blocks)
            )
            links += (link for block in blocks for link in block.links)
            from_above[len(values)] = (text, number + _span(cell, "rowspan") - 1)
            repeated = text if cell.tag == "th" and len(cells) > 1 else ""
            values += [text, *[repeated] * (_span(cell, "colspan") - 1)]
        yield GridRow(values, table_row.sourceline or 0, links=tuple(links))


def _span(cell: HtmlElement, name: str) -> int:
    value = cell.get(name, "")
    return min(max(int(value), 1), _WIDEST_SPAN) if re.fullmatch(r"[0-9]{1,6}", value) else 1
