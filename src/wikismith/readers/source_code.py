"""Source code in other languages: declarations, and the comments that document them."""

import re
from collections.abc import Iterator

from msgspec.structs import replace
from pygments.lexers import get_lexer_for_filename  # type: ignore[import-untyped]
from pygments.token import Comment, String  # type: ignore[import-untyped]

from ..core.documents import Block, Document
from .blocks import code
from .interface import RawFile, Skipped
from .plain_text import text_blocks
from .registry import format_for

NOTHING_DOCUMENTED = "empty: the code has no documentation and no declarations."
_DECLARATION = re.compile(
    r"\s*(?:(?:export|public|pub(?:\(\w+\))?|protected)\s+\w|(?:(?:async|static|abstract|final|data)\s+)*"
    r"(?:class|interface|struct|enum|trait|type|func|fn|fun|function|def|module|message|service|(?i:create))\s+[\w(])"
)
_COMMENT_MARKS = re.compile(
    r'^[ \t]*(?:/\*+!?|//[/!]?|\*(?!/)|#+|--|"""|<#) ?|\s*(?:\*+/|"""|#>)\s*$', re.MULTILINE
)
_BOILERPLATE = re.compile(r"(?i)copyright|spdx-|licen[sc]ed? under|eslint|do not edit")
_SURE_SUFFIX = {".r": ".R", ".pl": ".perl", ".pm": ".perl"}  # pygments knows other languages by the first
_LONGEST_SIGNATURE = 300


def read(file: RawFile) -> Document:
    blocks = tuple(_blocks(file.text, _comment_lines(file)))
    if not blocks:
        raise Skipped(NOTHING_DOCUMENTED)
    return Document(blocks)


def _comment_lines(file: RawFile) -> set[int]:
    """The lines that hold a comment and nothing else."""
    # A script that only its first line names has comments like a shell's.
    suffix = file.suffix if format_for(file.suffix) else ".sh"
    lexer = get_lexer_for_filename("source" + _SURE_SUFFIX.get(suffix, suffix), stripnl=False)
    commented, coded, line = set[int](), set[int](), 1
    for kind, text in lexer.get_tokens(file.text):
        if text.strip():
            is_comment = kind in String.Doc or (
                kind in Comment and not str(kind).startswith("Token.Comment.Preproc")
            )
            (commented if is_comment else coded).update(range(line, line + text.rstrip().count("\n") + 1))
        line += text.count("\n")
    return commented - coded


def _blocks(text: str, comment_lines: set[int]) -> Iterator[Block]:
    comment: list[str] = []
    is_first = True
    for number, line in enumerate([*text.split("\n"), ""], 1):
        if number in comment_lines:
            comment.append(line)
            continue
        declares = bool(_DECLARATION.match(line))
        is_documentation = comment and (
            declares
            or is_first
            or comment[0].lstrip().startswith(("/**", "///", '"""'))
            or not comment[0][:1].isspace()
        )
        if declares or (is_documentation and "(" in line):
            yield code(line.strip().rstrip("{ ")[:_LONGEST_SIGNATURE], number)
        words = _COMMENT_MARKS.sub("", "\n".join("" if each.startswith("#!") else each for each in comment))
        if is_documentation and not _BOILERPLATE.search(words):
            yield from (replace(b, line=b.line + number - len(comment) - 1) for b in text_blocks(words))
        if not line.lstrip().startswith(
            ("@", "#[", "[")
        ):  # annotations stand between a comment and its subject
            comment, is_first = [], is_first and not line.strip()
        elif is_documentation:
            comment = []
