"""conflicts: duplicates, supersession and disputes."""

import polars as pl

from ...core.ids import make_id
from ...core.schemas import frame
from ...core.schemas.graph import DISPUTES, FACTS, SETTLED_CLAIMS, UNJUDGED
from ...store.tables import View
from ..context import Context, Tables

_TRIPLE = ("subject", "subject_id", "predicate", "object", "object_id", "valid_from", "valid_to")


def run(view: View, context: Context) -> Tables:
    first = pl.col("claim_id").first().over("statement", "status")
    nothing = pl.lit(None, pl.String)
    claims = view.read("claims").with_columns(
        duplicate_of=pl.when(first != pl.col("claim_id")).then(first),
        superseded_by=nothing,
        valid_from="date",
        valid_to=nothing,
    )
    facts = view.read("triples").group_by(_TRIPLE, maintain_order=True).agg(claim_ids="claim_id")
    edge_ids = pl.Series([make_id("g", *row) for row in facts.select(_TRIPLE).iter_rows()], dtype=pl.String)
    facts = facts.with_columns(
        edge_id=edge_ids, status=pl.lit("current"), superseded_by=nothing, witnesses=pl.lit(1, pl.Int64)
    )
    return {
        "witnesses": view.read("sources", "source_id").with_columns(witness="source_id"),
        "unjudged": frame([], UNJUDGED),
        "claims": claims.select(SETTLED_CLAIMS.names()),
        "facts": facts.select(FACTS.names()),
        "disputes": frame([], DISPUTES),
    }
