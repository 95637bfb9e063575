"""The stage's working tables, with ids in place of rows and keys."""

import polars as pl

from ...core.schemas.entities import MENTIONS, TRIPLES
from .subjects import unnamed_subjects
from .triples import ENDS


def names_table(entities: pl.DataFrame, used: pl.DataFrame) -> pl.DataFrame:
    """A spelling resolves to one entity: the one that it names, before any that has it as an alias."""
    own = entities.select("name", "entity_id", rank=(pl.col("category") == "document").cast(pl.Int32))
    spelled = used.filter("everywhere", ~pl.col("text").is_in(entities["name"].implode()))
    others = [
        spelled.join(entities, on="key").select(name="text", entity_id="entity_id", rank=2),
        entities.select(name="aliases", entity_id="entity_id", rank=3).explode("name"),
    ]
    names = pl.concat([own, *others]).sort("name", "rank", "entity_id")
    return names.filter(pl.col("name").is_first_distinct()).drop("rank")


def mentions_table(
    uses: pl.DataFrame,
    hits: pl.DataFrame,
    triples: pl.DataFrame,
    entities: pl.DataFrame,
    claims: pl.DataFrame,
    documents: pl.DataFrame,
) -> pl.DataFrame:
    """One row for each claim and entity. A triple's ends are mentions, named or not."""
    numbers = entities.select("key").with_row_index("entity")
    named = (
        uses.select("key", "hits", "text", "source", "category")
        .join(numbers, on="key")
        .explode("hits")
        .sort("hits")
    )
    named = named.with_columns(hits.select("row", "is_subject")[named["hits"]])
    subjects = unnamed_subjects(named.filter("is_subject", category="person"), claims, documents)
    unnamed = pl.concat([subjects.with_columns(is_subject=True), *_ends(triples, claims)])
    unnamed = unnamed.join(numbers, on="key", maintain_order="left").with_columns(
        text=pl.lit(None, pl.String)
    )
    rows = pl.concat(part.select("row", "entity", "text", "is_subject") for part in (named, unnamed))
    pair = pl.col("row").cast(pl.UInt64) * 2**32 + pl.col("entity")
    rows = rows.with_columns(is_subject=pair.is_in(pair.filter("is_subject").implode()))
    rows = rows.filter(pair.is_first_distinct()).sort("row", maintain_order=True)
    return rows.with_columns(
        claim_id=claims["claim_id"].gather(rows["row"]),
        entity_id=entities["entity_id"].gather(rows["entity"]),
        surface="text",
    ).select(MENTIONS.names())


def _ends(triples: pl.DataFrame, claims: pl.DataFrame) -> list[pl.DataFrame]:
    # A definition is about its term alone, whatever else it goes on to say.
    is_about = (claims["kind"].gather(triples["row"]) != "definition") | (triples["predicate"] == "is_a")
    return [triples.select("row", key=f"{end}_key", is_subject=is_about & (end == "subject")) for end in ENDS]


def triples_table(triples: pl.DataFrame, entities: pl.DataFrame, claims: pl.DataFrame) -> pl.DataFrame:
    for end in ENDS:
        named = entities.select(
            pl.col("key").alias(f"{end}_key"), pl.col("entity_id").alias(f"{end}_id"), "name"
        )
        triples = triples.join(named, on=f"{end}_key", how="left", maintain_order="left")
        triples = triples.with_columns(pl.coalesce("name", end).alias(end)).drop("name")
    return triples.with_columns(claim_id=claims["claim_id"].gather(triples["row"])).select(TRIPLES.names())
