"""JSON and JSON Lines: an object in a list is a row, and a long string is prose."""

import json
import re
from collections.abc import Iterator
from typing import Any

from ..core.documents import Block, Document
from .blocks import field, row, squeeze, without_lines
from .interface import RawFile, Unreadable
from .plain_text import text_blocks
from .slack_export import parse_messages, read_day

_LONGEST_CELL = 200
_DEEPEST = 100
_STRING = r'("(?:[^"\\]|\\.)*+"?)'
_COMMENT = re.compile(rf"{_STRING}|//[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_TRAILING_COMMA = re.compile(rf"{_STRING}|,(?=\s*[\]}}])", re.DOTALL)
# Numbers stay as they were written: 1.10 is not 1.1.
_decode = json.JSONDecoder(strict=False, parse_float=str, parse_int=str, parse_constant=str).raw_decode


def read(file: RawFile) -> Document:
    if (messages := parse_messages(file.text)) and all(each.user or each.subtype for each in messages):
        return read_day(messages)
    values = _lenient_values(file.text)
    if len(values) != 1 or file.suffix in (".jsonl", ".ndjson"):
        return Document(tuple(block for line, value in values for block in _record(value, f"line {line}", 0)))
    top = values[0][1]
    if not isinstance(top, dict):
        return Document(tuple(_record(top, "$", 0)))
    fields: list[Block] = []
    rest: list[Block] = []
    for name, value in _flattened(top, "", 0):
        if isinstance(value, str) and len(value) <= _LONGEST_CELL:
            fields += without_lines([field(name, value)], f"$.{name}")
        else:
            rest += [Block("heading", name, level=3, locator=f"$.{name}"), *_record(value, f"$.{name}", 1)]
    return Document((*fields, *rest), title=_title(top))


def _title(top: dict[str, Any]) -> str:
    return next((top[key] for key in ("title", "name") if isinstance(top.get(key), str)), "")[:_LONGEST_CELL]


def _lenient_values(text: str) -> list[tuple[int, Any]]:
    """Settings files such as tsconfig.json have comments and trailing commas."""
    try:
        return list(_values(text))
    except Unreadable:
        for extra in (_COMMENT, _TRAILING_COMMA):
            text = extra.sub(lambda match: match[1] or "\n" * match[0].count("\n"), text)
        return list(_values(text))


def _values(text: str) -> Iterator[tuple[int, Any]]:
    at, line = 0, 1
    while True:
        start = at
        while start < len(text) and text[start].isspace():
            start += 1
        if start == len(text):
            return
        line += text.count("\n", at, start)
        try:
            value, at = _decode(text, start)
        except json.JSONDecodeError as error:
            is_cut = error.pos >= len(text.rstrip()) or error.msg.startswith("Unterminated")
            cause = "truncated" if is_cut else "damaged"
            raise Unreadable(
                f"{cause}: not valid JSON at line {error.lineno} ({error.msg}). Mend it there."
            ) from error
        yield line, value
        line += text.count("\n", start, at)


def _record(value: Any, locator: str, depth: int) -> Iterator[Block]:
    if isinstance(value, list):
        if value and all(isinstance(inner, str) and len(inner) < 30 for inner in value):
            yield row((), value, locator=locator)
            return
        for at, inner in enumerate(value):
            yield from _record(inner, f"{locator}[{at}]", depth + 1)
    elif isinstance(value, dict):
        pairs = list(_flattened(value, "", depth))
        short = {
            name: squeeze(inner)
            for name, inner in pairs
            if isinstance(inner, str) and len(inner) <= _LONGEST_CELL
        }
        yield row(list(short), list(short.values()), locator=locator)
        for name, inner in pairs:
            if name not in short:
                yield from _record(inner, f"{locator}.{name}" if locator[0] == "$" else locator, depth + 1)
    elif value is not None:
        yield from without_lines(text_blocks(str(value)), locator)


def _flattened(record: dict[str, Any], prefix: str, depth: int) -> Iterator[tuple[str, str | list[Any]]]:
    if depth > _DEEPEST:
        raise Unreadable(f"too deep: JSON nested more than {_DEEPEST} levels. Flatten it.")
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.", depth + 1)
        elif isinstance(value, bool):
            yield prefix + key, str(value).lower()
        elif value:
            is_short_list = isinstance(value, list) and all(
                isinstance(each, str) and len(each) < 60 for each in value
            )
            yield prefix + key, ", ".join(value) if is_short_list else value
