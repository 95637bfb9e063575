"""Opinions that bear on a subject without naming it."""

import polars as pl

from ..cues import OPPOSES, REJECTS
from .claims import has_cue
from .placements import placements

_LONGEST_DISCUSSION = 16  # claims under one heading
_MENTIONS_THAT_MAKE_ONE = 3
_MOST_OBJECTIONS = 5

_IS_OPINION = (pl.col("kind") == "opinion") & (pl.col("status") == "current") & ~pl.col("is_agent_note")


def unnamed_arguments(mentions: pl.DataFrame, claims: pl.DataFrame) -> pl.DataFrame:
    """The other opinions under a heading that names a page's subject, or under which it keeps coming up."""
    parts = claims.select(
        "n", "section", is_opinion=_IS_OPINION, part=pl.struct("source", "section").rle_id()
    )
    opinions = parts.filter(
        "is_opinion", pl.col("section").is_not_null(), pl.len().over("part") <= _LONGEST_DISCUSSION
    ).select("part", "n")
    nearby = mentions.select("page", "surface").hstack(parts.select("part", "section")[mentions["n"]])
    heading, name = pl.col("section").str.to_lowercase(), pl.col("surface").str.to_lowercase()
    discussions = (
        nearby.join(opinions, on="part", how="semi")
        .with_columns(in_heading=heading.str.contains(name, literal=True))
        .group_by("page", "part")
        .agg(discussed=pl.col("in_heading").any() | (pl.len() >= _MENTIONS_THAT_MAKE_ONE))
        .filter("discussed")
    )
    found = discussions.join(opinions, on="part").join(mentions, on=["page", "n"], how="anti")
    return placements(found.sort("page", "n"), "about")


def main_objections(claims: pl.DataFrame) -> pl.DataFrame:
    """A few opinions that oppose something, each with the claim before it, which often is that thing."""
    follows = pl.col("source").eq_missing(pl.col("source").shift()) & pl.col("section").eq_missing(
        pl.col("section").shift()
    )
    objections = (
        claims.select("n", "statement", "fingerprint", follows=follows, is_opinion=_IS_OPINION)
        .filter("is_opinion")
        .filter(has_cue("statement", f"{REJECTS}|{OPPOSES}"))
        .sort(~has_cue("statement", REJECTS), "fingerprint", "n")
        .head(_MOST_OBJECTIONS)
    )
    return pl.concat([objections.select("n"), objections.filter("follows").select(pl.col("n") - 1)])
