"""A source serves its newest finished revision, so unfinished work never empties a page."""

import polars as pl

from ...core.schemas.claims import CLAIMS, LEARNED
from ...core.schemas.sources import CHUNKS, SOURCES
from ...store.tables import View
from ..context import Tables


def serve(view: View, claims: pl.DataFrame, stalled: pl.DataFrame, stand_ins: list[str]) -> Tables:
    """The tables `sources`, `chunks`, `claims` and `learned`, from the gated claims of all revisions.

    `stand_ins` are stalled revisions that have offline claims to serve meanwhile.
    """
    stalled = stalled.unique("revision_id", keep="first").rename(
        {"status": "stall", "reason": "stall_reason"}
    )
    revisions = (
        view.scan("revisions")
        .drop("document")
        .join(stalled.lazy(), on="revision_id", how="left", maintain_order="left")
        .with_columns(status=pl.coalesce("stall", "status"), reason=pl.coalesce("stall_reason", "reason"))
        .with_columns(finished=(pl.col("status") == "ok") | pl.col("revision_id").is_in(stand_ins))
        .with_columns(pl.col("status", "reason").first().over("source_id"))
        .with_columns(usable=pl.col("finished") & (pl.col("status") != "skipped"))
        .with_columns(served_age=pl.col("age").filter("usable").min().over("source_id").fill_null(0))
        .collect()
    )
    served = revisions.filter(pl.col("age") == pl.col("served_age"))
    chunks = view.read("revision_chunks").join(
        served.select("revision_id"), on="revision_id", how="semi", maintain_order="left"
    )

    usable = revisions.filter("usable").select(
        "revision_id", "first_seen", earlier=pl.col("age") > pl.col("served_age")
    )
    # Only row numbers are joined and filtered, since each copy of all claims takes much memory.
    rows = claims.select("revision_id", "claim_id", "status").with_row_index()
    rows = usable.join(rows, on="revision_id", maintain_order="left_right")
    learned = rows.group_by("claim_id").agg(learned_at=pl.col("first_seen").min()).sort("claim_id")
    revised = pl.col("earlier") & (pl.col("status") != "rejected")
    rows = rows.filter(pl.col("claim_id").is_first_distinct() & (~pl.col("earlier") | revised))
    claims = claims[rows["index"]].with_columns(rows["earlier"])
    claims = claims.with_columns(
        status=pl.when(revised).then(pl.lit("revised")).otherwise("status"),
        reason=pl.when(revised)
        .then(pl.lit("only an earlier revision of the source says this"))
        .otherwise("reason"),
    )
    return {
        "sources": served.select(SOURCES.names()),
        "chunks": chunks.select(CHUNKS.names()),
        "claims": claims.select(CLAIMS.names()),
        "learned": learned.select(LEARNED.names()),
    }
