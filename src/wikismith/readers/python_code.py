"""Python: docstrings, and the signatures of what is public."""

import ast
import re
import warnings
from collections.abc import Iterator

from msgspec.structs import replace

from ..core.documents import Block, Document
from . import source_code
from .blocks import code
from .interface import RawFile, Skipped
from .plain_text import text_blocks

_Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef


def read(file: RawFile) -> Document:
    try:
        with warnings.catch_warnings(action="ignore"):
            module = ast.parse(file.text)
    except (SyntaxError, ValueError):  # another version of Python, or a template
        return source_code.read(file)
    blocks = (*_docstring(module), *_definitions(module, ""))
    if not blocks:
        raise Skipped(source_code.NOTHING_DOCUMENTED)
    return Document(blocks)


def _definitions(parent: ast.Module | ast.ClassDef, prefix: str) -> Iterator[Block]:
    for node in parent.body:
        if not isinstance(node, _Definition) or (node.name.startswith("_") and not ast.get_docstring(node)):
            continue
        yield Block("heading", f"`{prefix}{node.name}`", level=3 + bool(prefix), line=node.lineno)
        yield code(_signature(node), node.lineno)
        yield from _docstring(node)
        if isinstance(node, ast.ClassDef):
            yield from _definitions(node, f"{prefix}{node.name}.")


def _signature(node: _Definition) -> str:
    if isinstance(node, ast.ClassDef):
        return f"class {node.name}({', '.join(map(ast.unparse, node.bases))})".removesuffix("()")
    keyword = "async def" if isinstance(node, ast.AsyncFunctionDef) else "def"
    returns = f" -> {ast.unparse(node.returns)}" if node.returns else ""
    return f"{keyword} {node.name}({ast.unparse(node.args)}){returns}"


def _docstring(node: ast.Module | _Definition) -> Iterator[Block]:
    if text := ast.get_docstring(node):
        raw = ast.get_docstring(node, clean=False) or ""
        before = node.body[0].lineno - 1 + raw[: len(raw) - len(raw.lstrip())].count("\n")
        for block in text_blocks(re.sub(r"(?::\w+)*:\w+:(?=`)|`(?=`)", "", text)):
            block = replace(block, line=block.line + before)
            if block.text.startswith(">>>"):
                yield replace(block, kind="code")
            else:
                yield replace(block, level=5) if block.kind == "heading" else block
