"""Markdown, with front matter, tables and Obsidian's additions."""

import re
import textwrap
from collections.abc import Iterator
from functools import cache
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from msgspec.structs import replace

from ..core.documents import Block, BlockKind, Document
from .blocks import HARD_BREAK, as_field, code, image, prose, row, squeeze
from .headers import front_matter
from .interface import RawFile
from .markdown_inline import Inline, read_inline, wikilink_rule
from .tables import GridRow, lists_properties, table_blocks

_LEADING_MARK = re.compile(r"\[[ xX]\] |\[![\w-]+\][-+]? *|\[\^[^\]\s]+\]: *")  # task, callout, footnote
_TRAILING_MARK = re.compile(r"\s\^[\w-]+$|\s\{#[\w-]+\}$")  # block and heading anchors
_COMMENT = re.compile(r"%%.*?%%", re.DOTALL)
_FOOTNOTE_DEFINITION = re.compile(r"^\[\^[^\]\s]+\]: *", re.MULTILINE)
# Notes and warnings in boxes, as MkDocs and Docusaurus write them. The first group passes over fenced code.
_INDENTED_BOX = re.compile(
    r"^(```(?s:.*?)(?:^```|\Z))|^(?:!!!|\?\?\?\+?) \w+(?: \".*\")? *((?:\n(?: {4}.*|\t.*|(?=\n)))*)",
    re.MULTILINE,
)
_BOX_FENCE = re.compile(r"^:{3,}.*\n?", re.MULTILINE)
_MDX_IMPORT = re.compile(r"^import .* from ['\"].*", re.MULTILINE)
_LONGEST_LONE_VALUE = 12  # words; "Note: a whole sentence" is prose


def read(file: RawFile) -> Document:
    properties, body = front_matter(file.text)
    if file.suffix == ".mdx":
        body = _MDX_IMPORT.sub("", body)
    return replace(properties, blocks=(*properties.blocks, *markdown_blocks(body)))


def markdown_blocks(text: str) -> list[Block]:
    text = text.replace("\0", "")  # the parser would show each as a replacement character
    if "!!! " in text or "??? " in text:
        text = _INDENTED_BOX.sub(lambda box: box[1] or textwrap.dedent(box[2]), text)
    return list(_Walk().blocks(_FOOTNOTE_DEFINITION.sub("", text) if "[^" in text else text))


def _html(markup: str) -> list[Block]:
    if markup.startswith("<!--"):  # what follows a comment is still Markdown to its writer
        return markdown_blocks(re.sub(r"(?s)<!--.*?(?:-->|\Z)", "", markup))
    from .html_blocks import fragment_blocks

    return fragment_blocks(markup)


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": 60}).enable(["table", "strikethrough"])
    parser.inline.ruler.before("link", "wikilink", wikilink_rule)
    # Most paragraphs have no markup, so `read_inline` parses only those that do.
    parser.core.ruler.disable(["inline", "text_join"])
    return parser


class _Walk:
    def __init__(self) -> None:
        self._environment: dict[str, Any] = {}
        self._containers: list[BlockKind] = []
        self._in_header = True  # until the first prose, "Key: value" is a field

    def blocks(self, text: str) -> Iterator[Block]:
        tokens = iter(_parser().parse(text, self._environment))
        for token in tokens:
            line = token.map[0] + 1 if token.map else 0
            match token.type:
                case "bullet_list_open" | "ordered_list_open" | "blockquote_open":
                    kinds: dict[str, BlockKind] = {"ul": "item", "ol": "step", "blockquote": "quote"}
                    self._containers.append(kinds[token.tag])
                case "bullet_list_close" | "ordered_list_close" | "blockquote_close":
                    self._containers.pop()
                case "heading_open":
                    inline = self._inline(next(tokens).content)
                    yield prose("heading", inline.text, line, level=int(token.tag[1]), links=inline.links)
                case "inline":
                    yield from self._paragraph(token.content, line)
                case "fence" | "code_block":
                    yield code(token.content, line + (token.type == "fence"))
                case "table_open":
                    yield from self._table(tokens)
                case "html_block":
                    yield from (replace(block, line=line, wraps=()) for block in _html(token.content))

    def _inline(self, source: str) -> Inline:
        if mark := _LEADING_MARK.match(source):
            source = source[mark.end() :]
        if "^" in source or "{#" in source:
            source = _TRAILING_MARK.sub("", source)
        return read_inline(_COMMENT.sub("", source), _parser(), self._environment)

    def _paragraph(self, source: str, line: int) -> Iterator[Block]:
        if ":::" in source:
            line += source.startswith(":::")
            source = _BOX_FENCE.sub("", source).strip()
        inline = self._inline(source)
        kind = self._containers[-1] if self._containers else "paragraph"
        if kind == "quote" and source.startswith("[!"):
            kind = "paragraph"
            inline.text = inline.text.replace("\n", HARD_BREAK, 1)  # a callout's first line is its title
        if fields := self._fields(source, inline, line):
            yield from fields
        elif inline.text.strip():
            self._in_header = False
            depth = sum(each != "quote" for each in self._containers) - 1 if kind in ("item", "step") else 0
            yield prose(kind, inline.text, line, level=depth, links=inline.links)
        yield from (image(reference, caption, line) for reference, caption in inline.images)

    def _fields(self, source: str, inline: Inline, line: int) -> list[Block]:
        if not (self._in_header or ":: " in source) or not re.search("[:：]", inline.text):
            return []
        lines = re.split(f"[\n{HARD_BREAK}]", inline.text)
        candidates = [as_field(text, number, inline.links) for number, text in enumerate(lines, line)]
        fields = [block for block in candidates if block]
        if len(fields) < len(lines):
            return []
        value = fields[0].cells[0][1]
        is_sentence = value.endswith((".", "?", "!")) and len(value.split()) > _LONGEST_LONE_VALUE // 2
        return [] if len(fields) == 1 and is_sentence else fields

    def _table(self, tokens: Iterator[Token]) -> Iterator[Block]:
        grid: list[GridRow] = []
        cells: list[Inline] = []
        line = 0
        for token in tokens:
            if token.type == "table_close":
                break
            if token.type == "tr_open":
                cells, line = [], token.map[0] + 1 if token.map else 0
            elif token.type == "inline":
                cells.append(self._inline(token.content))
            elif token.type == "tr_close":
                values = [squeeze(cell.text) for cell in cells]
                grid.append(GridRow(values, line, links=tuple(link for c in cells for link in c.links)))
        header, *body = grid
        # Markdown has no table without a header, so people leave it empty or put the first row there.
        if len(header.values) == 2 and (not any(header.values) or lists_properties(header, body)):
            yield from table_blocks(grid, has_header=False)
        else:
            yield from (row(header.values, each.values, each.line, links=each.links) for each in body)
