"""entities: a mapping from names to entities."""

import polars as pl

from ...core.ids import make_id
from ...core.schemas import frame
from ...core.schemas.entities import ENTITIES, MENTIONS, MERGES, TRIPLES
from ...store.tables import View
from ..context import Context, Tables


def run(view: View, context: Context) -> Tables:
    claims = view.read("claims").filter(status="current")
    named = claims.select("claim_id", "names").explode("names").unnest("names").drop_nulls("text")
    ids = {name: make_id("e", name) for name in sorted(set(named["text"]))}
    entities = frame(({"entity_id": id, "name": name, "aliases": []} for name, id in ids.items()), ENTITIES)

    def resolved(column: str) -> pl.Expr:
        return pl.col(column).replace_strict(ids, default=None, return_dtype=pl.String)

    mentions = named.with_columns(entity_id=resolved("text"), surface="text", is_subject=False)
    triples = (
        claims.select("claim_id", "triples").explode("triples").unnest("triples").drop_nulls("predicate")
    )
    triples = triples.with_columns(
        resolved(end).alias(f"{end}_id") for end in ("subject", "object", "replaces")
    )
    return {
        "entities": entities,
        "names": entities.select("name", "entity_id"),
        "mentions": mentions.select(MENTIONS.names()).unique(maintain_order=True),
        "merges": frame([], MERGES),
        "triples": triples.select(TRIPLES.names()),
    }
