"""Each page's cache key, and the full spec of the few pages whose key is new."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import msgspec
import polars as pl
import xxhash

from ....core.schemas import columns
from ..cues import STATEMENT_CUES
from ..spec import Claim, DisputeSide, Fact, Header, Link, Source
from .claims import has_cue

_CLAIMS_IN_A_BATCH = 30_000
_FEWEST_FOR_EVERYWHERE = 20
_PAGE = columns(page=pl.UInt32)
_CLAIM_CONTENT = (
    *("claim_id", "statement", "kind", "attributed_to", "status", "date", "valid_to", "event_date"),
    *(
        "section",
        "block",
        "block_kind",
        "locator",
        "passage",
        "changes_something",
        "is_procedure",
        "stands_in",
        "char_start",
    ),
)


@dataclass(frozen=True)
class Material:
    """What all pages draw on. Each source's and claim's `hash` covers all that a page can show of it."""

    claims: pl.DataFrame
    sources: pl.DataFrame
    links: pl.DataFrame  # `n`, and the fields of a Link

    @classmethod
    def of(
        cls, claims: pl.DataFrame, sources: pl.DataFrame, entities: pl.DataFrame, mentions: pl.DataFrame
    ) -> "Material":
        is_everywhere = pl.col("sources") > max(_FEWEST_FOR_EVERYWHERE, sources.height // 2)
        targets = entities.select("page", "name", is_everywhere=is_everywhere)
        links = mentions.select("n", "surface").hstack(targets[mentions["entity"]])
        links = links.drop_nulls()
        sources = sources.with_columns(hash=sources.select(*Source.__struct_fields__, "order").hash_rows())
        content = claims.select(
            *_CLAIM_CONTENT,
            source=pl.lit(sources["hash"]).gather(pl.col("source")),
            links=_sums(links["n"], links.drop("n"), claims.height),
        )
        return cls(claims.with_columns(hash=content.hash_rows()), sources, links)


@dataclass(frozen=True)
class Specs:
    """Every table's `page` is a place in `headers`. All are sorted by it."""

    material: Material
    headers: list[Header]
    placements: pl.DataFrame
    facts: pl.DataFrame
    disputes: pl.DataFrame
    further_reading: pl.DataFrame

    def keys(self) -> pl.Series:
        claims, sources = self.material.claims, self.material.sources
        parts = [
            self.placements.with_columns(n=pl.lit(claims["hash"]).gather(pl.col("n"))),
            self._own_sources(range(len(self.headers))).with_columns(
                source=pl.lit(sources["hash"]).gather(pl.col("source"))
            ),
            self.facts,
            self.disputes,
            self.further_reading.with_columns(source=pl.lit(sources["hash"]).gather(pl.col("source"))),
        ]
        sums = [_sums(part["page"], part.drop("page"), len(self.headers)).to_list() for part in parts]
        inputs = zip(self.headers, *sums, strict=True)
        return pl.Series(
            [xxhash.xxh3_128_hexdigest(msgspec.json.encode(row)) for row in inputs], dtype=pl.String
        )

    def batches(self, pages: list[int]) -> Iterator[tuple[list[int], list[bytes]]]:
        """These pages, a bounded share at a time, each with its `Spec` as JSON."""
        sizes = dict(self.placements.group_by("page").len().iter_rows())
        batch: list[int] = []
        size = 0
        for page in pages:
            batch.append(page)
            size += sizes.get(page, 0) + 1
            if size >= _CLAIMS_IN_A_BATCH or page == pages[-1]:
                yield batch, self._encode(batch)
                batch, size = [], 0

    def _own_sources(self, pages: Iterable[int]) -> pl.DataFrame:
        """The sources come first among the pages, in their own order."""
        own = [page for page in pages if self.headers[page].kind == "source"]
        return pl.DataFrame({"page": own}, _PAGE).with_columns(source="page")

    def _encode(self, pages: list[int]) -> list[bytes]:
        material = self.material
        page = pl.col("page")

        def wanted(rows: pl.DataFrame) -> pl.DataFrame:
            return rows.filter(page.is_between(min(pages), max(pages))).filter(page.is_in(pages))

        placed, reading = wanted(self.placements), wanted(self.further_reading)
        links = (
            material.links.filter(pl.col("n").is_in(placed["n"].implode()))
            .sort("n", -pl.col("surface").str.len_chars().cast(pl.Int32), "surface", "page")
            .group_by("n", maintain_order=True)
            .agg(links=pl.struct(Link.__struct_fields__))
        )
        claims = (
            placed.hstack(material.claims.drop("n")[placed["n"]])
            .join(links, on="n", how="left", maintain_order="left")
            .with_columns(source_page=pl.lit(material.sources["page"]).gather(pl.col("source")))
            .with_columns(
                has_cue("statement", pattern).alias(name) for name, pattern in STATEMENT_CUES.items()
            )
        )
        cited = pl.concat(
            rows.select("page", "source") for rows in (claims, reading, self._own_sources(pages))
        ).unique(maintain_order=True)
        sources = material.sources[cited["source"]]
        parts = {
            "claims": _json_by_page(claims["page"], claims, Claim),
            "sources": _json_by_page(cited["page"], sources, Source),
            "facts": _json_by_page((facts := wanted(self.facts))["page"], facts, Fact),
            "disputes": _json_by_page((sides := wanted(self.disputes))["page"], sides, DisputeSide),
            "further_reading": dict(reading.group_by("page").agg("source_page").iter_rows()),
        }
        return [
            msgspec.json.encode(
                {"header": self.headers[page]} | {name: part.get(page, []) for name, part in parts.items()}
            )
            for page in pages
        ]


def _sums(groups: pl.Series, rows: pl.DataFrame, count: int) -> pl.Series:
    """For each group from 0 to `count`, a hash of its rows in any order."""
    hashed = pl.DataFrame({"group": groups, "hash": rows.hash_rows()}).group_by("group").agg(pl.sum("hash"))
    return pl.zeros(count, pl.UInt64, eager=True).scatter(hashed["group"], hashed["hash"])


def _json_by_page(
    pages: pl.Series, rows: pl.DataFrame, shape: type[msgspec.Struct]
) -> dict[int, msgspec.Raw]:
    encoded = rows.select(json=pl.struct(shape.__struct_fields__).struct.json_encode()).with_columns(
        page=pages
    )
    joined = encoded.group_by("page").agg(pl.col("json").str.join(","))
    return {page: msgspec.Raw(f"[{items}]") for page, items in joined.iter_rows()}
