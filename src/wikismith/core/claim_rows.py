"""An engine's claims as rows: with their quotes cut from the text, and their place in it."""

from bisect import bisect_right
from typing import Any, TypeVar

import polars as pl
import xxhash
from msgspec.structs import asdict

from .claims import Claim
from .documents import Block, Document
from .ids import digest
from .schemas import CLAIMS, REVISION_CLAIMS, columns

_SET_FOR_EACH_SOURCE = (
    "claim_id",
    "source_id",
    "passage_id",
    "anchor",
    "status",
    "reason",
    "checked_by",
    "date",
)
FOUND = columns(
    name=int,  # 60 bits made from the claim's words; mixed with its source's path, they give its id
    block_date=str,
    **{name: kind for name, kind in CLAIMS.items() if name not in _SET_FOR_EACH_SOURCE},
)


def claim_rows(document: Document, claims: list[Claim], **shared: str) -> list[dict[str, Any]]:
    """Rows of `FOUND`, each with the `shared` columns too."""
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
                **shared,
                **asdict(claim),
                "name": xxhash.xxh3_64_intdigest(words.encode(), seed=repeats[words]) >> 4,
                "quote": quote,
                "attributed_to": claim.attributed_to or block.speaker or None,
                "block_date": block.date or None,
                "section": sections[number],
                "block": number,
                "block_kind": block.kind,
                "locator": _locator(block, claim.char_start - offsets[number]),
            }
        )
    return rows


def _locator(block: Block, offset: int) -> str | None:
    place = block.locator or (f"line {block.line_at(offset)}" if block.line else None)
    if block.kind == "image":
        return f"image, {place}" if place not in (None, "picture") else "image"
    return place


Rows = TypeVar("Rows", pl.DataFrame, pl.LazyFrame)


def with_ids(claims: Rows, *more: str) -> Rows:
    """`REVISION_CLAIMS`, and the columns `more`, from revisions joined with their rows of `FOUND`.

    An id is the same in every revision of a source that makes the claim, wherever in the text.
    """
    return claims.with_columns(
        claim_id=pl.struct("path", "name").map_batches(_claim_ids, pl.String, is_elementwise=True),
        date=pl.coalesce("block_date", "date"),
        status=pl.lit("current"),
        reason=pl.lit(None, pl.String),
        passage_id=pl.lit(None, pl.String),
        anchor=pl.lit(None, pl.String),
        checked_by=pl.lit(None, pl.String),
    ).select(*REVISION_CLAIMS, *more)


def _claim_ids(claims: pl.Series) -> pl.Series:
    paths, names = claims.struct.unnest()
    salts = {path: int(digest(path, length=15), 16) for path in paths.unique()}
    mixed = names ^ paths.replace_strict(salts, default=0, return_dtype=pl.Int64)
    digits = mixed.to_numpy().astype(">i8").tobytes().hex(" ", 8).split()
    return "c-" + pl.Series(digits, dtype=pl.String).str.slice(1)
