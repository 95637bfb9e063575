"""The "Status" section of a decision record, whose bare lines are header fields."""

import re
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from ..core.documents import Block
from .blocks import field

_STATUS = re.compile(
    r"(?i)(?:accepted|proposed|draft|rejected|deprecated|approved|withdrawn"
    r"|super[sc]eded(?: by .{1,80}?)?)\.?"
)
_SUPERSEDES = re.compile(r"(?i)(?:super[sc]edes|replaces) (.{1,80}?)\.?")


def with_status_fields(blocks: Iterable[Block]) -> Iterator[Block]:
    inside = False
    for block in blocks:
        if block.kind == "heading":
            inside = block.text.lower() == "status"
        elif inside and block.kind == "paragraph":
            old = _SUPERSEDES.fullmatch(block.text)
            if old or _STATUS.fullmatch(block.text):
                key, value = ("Supersedes", old[1]) if old else ("Status", block.text.rstrip("."))
                block = replace(field(key, value, block.line, block.links), locator=block.locator)
        yield block
