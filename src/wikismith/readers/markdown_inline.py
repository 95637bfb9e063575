"""The text, links and images of one run of Markdown."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from ..core.documents import Link
from .blocks import HARD_BREAK, squeeze

_MARKUP = re.compile(r"[*_`\[<&\\~]|==|  \n")
_WIKILINK = re.compile(r"(!?)\[\[([^\[\]|\n]{1,300}?)(?:\\?\|([^\[\]\n]{0,300}))?\]\]|\[\^[^\[\]\s]{1,50}\]")
_HIGHLIGHT = re.compile(r"(?<![\w=])==(?=[^\s=])([^=\n]+)(?<=\S)==(?![\w=])")
_PICTURE = re.compile(r"\.(png|jpe?g|gif|webp|bmp|tiff?|svg|avif)$", re.IGNORECASE)
_IMAGE_TAG = re.compile(r"<img\b[^>]*?\bsrc=[\"']([^\"']+)", re.IGNORECASE)
# Anything else in angle brackets, such as the <String> of Vec<String>, is the writer's text.
_HTML_TAG = re.compile(
    r"<!--|</?(a|abbr|b|big|center|cite|code|del|details|div|em|font|i|iframe|img|ins|kbd|li|mark|ol|p|picture|s|"
    r"small|source|span|strong|sub|summary|sup|tt|u|ul|var|video)[\s/>]"
)


@dataclass
class Inline:
    text: str = ""
    links: list[Link] = field(default_factory=list)
    images: list[tuple[str, str]] = field(default_factory=list)  # reference and caption


def wikilink_rule(state: StateInline, silent: bool) -> bool:
    """Obsidian's [[links]] and ![[embeds]], and footnote marks."""
    match = _WIKILINK.match(state.src, state.pos, state.posMax)
    if not match or state.src.startswith("(", match.end()):
        return False
    if not silent and match[2]:
        token = state.push("wikilink", "", 0)
        token.markup, token.info, token.content = match[1], match[2].strip(), match[3] or ""
    state.pos = match.end()
    return True


def read_inline(source: str, parser: MarkdownIt, environment: dict[str, Any]) -> Inline:
    if not _MARKUP.search(source):
        return Inline(source)
    inline = Inline()
    pieces: list[str] = []
    opened: list[tuple[int, str]] = []
    for token in _without_struck_out(parser.inline.parse(source, parser, environment, [])):
        match token.type:
            case "text" | "text_special":
                pieces.append(_HIGHLIGHT.sub(r"\1", token.content))
            case "code_inline":
                pieces.append(f"`{token.content.replace('`', '')}`")
            case "softbreak" | "hardbreak":
                pieces.append("\n" if token.type == "softbreak" else HARD_BREAK)
            case "link_open":
                opened.append((len(pieces), str(token.attrs["href"])))
            case "link_close" if opened:
                start, target = opened.pop()
                if label := squeeze("".join(pieces[start:])):
                    inline.links.append(Link(label, target))
            case "image":
                inline.images.append((str(token.attrs["src"]), token.content))
            case "wikilink":
                pieces.append(_wikilink(token, inline))
            case "html_inline":
                pieces.append(_html(token.content, inline))
    inline.text = "".join(pieces)
    return inline


def _without_struck_out(tokens: list[Token]) -> Iterator[Token]:
    """What the writer struck out is no longer claimed."""
    depth = 0
    for token in tokens:
        depth += (token.type == "s_open") - (token.type == "s_close")
        if not depth:
            yield token


def _wikilink(token: Token, inline: Inline) -> str:
    if token.markup and _PICTURE.search(token.info):
        is_size = re.fullmatch(r"[\dx]*", token.content)
        inline.images.append((token.info, "" if is_size else token.content))
        return ""
    page, _, section = token.info.partition("#")
    label = squeeze(token.content or page.rpartition("/")[2] or section)
    if page:
        inline.links.append(Link(label, page))
    return label


def _html(tag: str, inline: Inline) -> str:
    if picture := _IMAGE_TAG.match(tag):
        inline.images.append((picture[1], ""))
    if re.match(r"<br\b", tag, re.IGNORECASE):
        return " "
    return "" if _HTML_TAG.match(tag) else tag
