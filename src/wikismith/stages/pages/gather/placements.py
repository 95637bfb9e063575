"""Which claims each page may draw on. However large the wiki, a page's share is bounded."""

import polars as pl

from ....core.schemas import columns
from ..cues import SUMMARY_SECTION

# `page` is a row of the pages' headers, and `n` a row of the claims.
PLACEMENTS = columns(page=pl.UInt32, n=pl.Int32, role=str, surface=str, weight=pl.Int32, side=str)

MOST_CANDIDATES = 120
_MOST_AGENT_NOTES = 30
_OPENING_CLAIMS = 40
_FURTHER_READING = 12
_ROLES = pl.Enum(["about", "own", "context", "support"])  # a claim with several keeps the first


def placements(rows: pl.DataFrame, role: str) -> pl.DataFrame:
    defaults = {"role": role, "surface": None, "weight": 0, "side": None}
    absent = {name: pl.lit(value) for name, value in defaults.items() if name not in rows.columns}
    return rows.with_columns(**absent).select(PLACEMENTS.names()).cast(PLACEMENTS)


def weighed_mentions(mentions: pl.DataFrame, claims: pl.DataFrame) -> pl.DataFrame:
    """Mentions (with `page`) as candidates."""
    traits = claims.select(defines=pl.col("kind") == "definition", settled=pl.col("status") == "current")
    weight = pl.col("is_subject") * (4 + 4 * pl.col("defines") + 2 * ~pl.col("settled"))
    return placements(mentions.hstack(traits[mentions["n"]]).with_columns(weight=weight), "about")


def best_candidates(candidates: pl.DataFrame, claims: pl.DataFrame) -> pl.DataFrame:
    """The weightiest for each page, spread over its sources. Nothing here depends on a path or an id."""
    crowded = pl.len().over("page") > _MOST_AGENT_NOTES
    few, many = candidates.filter(~crowded), candidates.filter(crowded)
    traits = claims.select(
        "source", "fingerprint", "date", "is_agent_note", is_field=pl.col("block_kind") == "field"
    )
    many = many.hstack(traits[many["n"]])
    reported = many.filter("is_agent_note").sort("date", "fingerprint", "n", descending=True, nulls_last=True)
    worth = pl.col("weight") - 8 * pl.col("is_field")
    documented = (
        many.filter(~pl.col("is_agent_note"))
        .sort("page", "source", -worth, "fingerprint", "n")
        .with_columns(merit=4 * worth - _place_within("page", "source"))
        .sort("page", "side", -pl.col("merit"), "fingerprint", "date", "n")
        .filter(_place_within("page", "side") < MOST_CANDIDATES)
    )
    kept = [documented, reported.group_by("page", maintain_order=True).head(_MOST_AGENT_NOTES)]
    return pl.concat([few, *(rows.select(PLACEMENTS.names()) for rows in kept)])


def _place_within(*group: str) -> pl.Expr:
    """0, 1, 2... within each run of rows that are sorted by `group`."""
    row = pl.int_range(pl.len())
    opens = (row == 0) | pl.any_horizontal(pl.col(name).ne_missing(pl.col(name).shift()) for name in group)
    return row - pl.when(opens).then(row).forward_fill()


def surrounding_claims(chosen: pl.DataFrame, claims: pl.DataFrame) -> pl.DataFrame:
    ranges = chosen.select("page").hstack(claims.select("first", "last", "intro")[chosen["n"]])
    runs = ranges.filter(pl.col("last") > pl.col("first")).select(
        "page", n=pl.int_ranges("first", pl.col("last") + 1, dtype=pl.Int32)
    )
    intros = ranges.select("page", n="intro").drop_nulls()
    return placements(pl.concat([runs.explode("n").drop_nulls(), intros]), "context")


def opening_claims(documents: pl.DataFrame, claims: pl.DataFrame) -> pl.DataFrame:
    """For pages (with `source`) about a document: the claims that its summary is chosen from."""
    own = claims.select("n", "source", "section").join(documents, on="source", maintain_order="left")
    summarises = pl.col("section").str.contains(SUMMARY_SECTION).fill_null(False)
    own = own.sort("page", ~summarises, "n").filter(_place_within("page") < _OPENING_CLAIMS)
    return placements(own, "own")


def further_reading(candidates: pl.DataFrame, claims: pl.DataFrame, sources: pl.DataFrame) -> pl.DataFrame:
    """The sources that say most about each page's subject."""
    return (
        candidates.select("page")
        .hstack(claims.select("source", "is_agent_note")[candidates["n"]])
        .filter(~pl.col("is_agent_note"))
        .group_by("page", "source")
        .len()
        .sort("page", "len", "source", descending=[False, True, False])
        .with_columns(rank=_place_within("page"))
        .filter(pl.col("rank") < _FURTHER_READING)
        .select("page", "source", "rank", source_page=pl.lit(sources["page"]).gather(pl.col("source")))
    )


def merged(*parts: pl.DataFrame) -> pl.DataFrame:
    """One row for each page and claim, in reading order."""
    rows = pl.concat(parts).sort("page", "n", pl.col("role").cast(_ROLES), maintain_order=True)
    return rows.filter(_place_within("page", "n") == 0)
