"""An engine's claims as rows: with their quotes cut from the text, and their place in it."""

from bisect import bisect_right
from typing import Any

import xxhash

from ...core.claims import Claim
from ...core.documents import Block, Document
from ...core.schemas import columns
from ...core.schemas.claims import CLAIMS
from ...store.cache import KEY

_SET_FOR_EACH_SOURCE = ("claim_id", "source_id", "status", "reason", "date")
FOUND = columns(
    name=int,  # 60 bits made from the claim's words; mixed with its source's path, they give its id
    block_date=str,
    **{name: kind for name, kind in CLAIMS.items() if name not in _SET_FOR_EACH_SOURCE},
)


def claim_rows(key: str, document: Document, claims: list[Claim]) -> list[dict[str, Any]]:
    text = document.text
    offsets, sections = [], []
    section = None
    for offset, block in document.placed_blocks():
        section = block.text if block.kind == "heading" else section
        offsets.append(offset)
        sections.append(section)

    rows = []
    repeats: dict[str, int] = {}
    for claim in sorted(claims, key=lambda claim: (claim.char_start, claim.char_end)):
        quote = text[claim.char_start : claim.char_end]
        number = bisect_right(offsets, claim.char_start) - 1
        block = document.blocks[number]
        words = f"{quote}\0{claim.statement}"
        repeats[words] = repeats.get(words, 0) + 1
        rows.append(
            {
                KEY: key,
                "name": xxhash.xxh3_64_intdigest(words.encode(), seed=repeats[words]) >> 4,
                "char_start": claim.char_start,
                "char_end": claim.char_end,
                "quote": quote,
                "statement": claim.statement,
                "kind": claim.kind,
                "attributed_to": claim.attributed_to or block.speaker or None,
                "model": claim.model,
                "block_date": block.date or None,
                "section": sections[number],
                "block": number,
                "block_kind": block.kind,
                "locator": _locator(block, claim.char_start - offsets[number]),
                "names": claim.names,
                "triples": claim.triples,
            }
        )
    return rows


def _locator(block: Block, offset: int) -> str | None:
    if block.locator or not block.line:
        return block.locator or None
    line = block.line + block.text.count("\n", 0, offset)
    return f"line {line}"
