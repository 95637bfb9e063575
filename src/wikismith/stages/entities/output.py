"""The stage's working tables, with ids in place of rows and keys."""

import polars as pl

from ...core.schemas.entities import ENTITIES, MENTIONS, TRIPLES
from ..context import Tables
from .triples import ENDS


def public_tables(
    entities: pl.DataFrame,
    used: pl.DataFrame,
    mentions: pl.DataFrame,
    triples: pl.DataFrame,
    claims: pl.DataFrame,
) -> Tables:
    def with_claim_ids(rows: pl.DataFrame) -> pl.DataFrame:
        return rows.with_columns(claim_id=claims["claim_id"].gather(rows["row"]))

    triples = triples.with_columns(defines=claims["kind"].gather(triples["row"]) == "definition")
    return {
        "entities": entities.with_columns(page=pl.lit(None, pl.String)).select(ENTITIES.names()),
        "names": _names(entities, used),
        "mentions": with_claim_ids(_mentions(mentions, triples, entities)).select(MENTIONS.names()),
        "triples": with_claim_ids(_triples(triples, entities)).select(TRIPLES.names()),
    }


def _names(entities: pl.DataFrame, used: pl.DataFrame) -> pl.DataFrame:
    """A spelling resolves to one entity: the one that it names, before any that has it as an alias."""
    ways = [
        entities.sort(pl.col("category") == "document", "key").select("name", "entity_id"),
        used.filter("everywhere").join(entities, on="key").sort("key").select("entity_id", name="text"),
        entities.select("entity_id", name="aliases").explode("name"),
    ]
    names = pl.concat(way.select("name", "entity_id") for way in ways)
    return names.unique("name", keep="first", maintain_order=True).sort("name")


def _mentions(mentions: pl.DataFrame, triples: pl.DataFrame, entities: pl.DataFrame) -> pl.DataFrame:
    """One row for each claim and entity. A triple's ends are mentions, named or not."""
    unnamed = pl.lit(None, pl.String)
    # A definition is about its term alone, whatever else it goes on to say.
    is_about = ~pl.col("defines") | (pl.col("predicate") == "is_a")
    ends = [
        triples.select("row", key=f"{end}_key", text=unnamed, is_subject=is_about & (end == "subject"))
        for end in ENDS
    ]
    rows = pl.concat([mentions, *ends]).join(
        entities.select("key", "entity_id"), on="key", maintain_order="left"
    )
    rows = rows.group_by("row", "entity_id", maintain_order=True).agg(
        pl.col("is_subject").any(), surface=pl.col("text").first()
    )
    return rows.sort("row", maintain_order=True)


def _triples(triples: pl.DataFrame, entities: pl.DataFrame) -> pl.DataFrame:
    for end in ENDS:
        named = entities.select(
            pl.col("key").alias(f"{end}_key"), pl.col("entity_id").alias(f"{end}_id"), "name"
        )
        triples = triples.join(named, on=f"{end}_key", how="left", maintain_order="left")
        triples = triples.with_columns(pl.coalesce("name", end).alias(end)).drop("name")
    return triples
