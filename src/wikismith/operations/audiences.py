"""Cuts the shared tables down to what one audience may see. Every later stage starts from these.

Earlier revisions are the owner's alone: an edit may have taken a secret out, and a path may have held
another document.
"""

import polars as pl

from ..core.workspace import Workspace
from ..store.tables import View

# The tables with rows for each served source, and the tables that have those rows for every revision.
_BY_SOURCE = {"documents": "revisions", "chunks": "revision_chunks", "passages": "revision_passages"}


def project(workspace: Workspace, shared: View, audience: str) -> dict[str, str]:
    sources = shared.read("sources").filter(pl.col("scope").is_in(workspace.settings.audiences[audience]))
    newest = _ahead_of_what_is_served(shared, sources)
    served = sources["source_id"].filter(~sources["source_id"].is_in(newest["source_id"].implode()))

    def matching(table: str, column: str, visible: pl.Series) -> pl.LazyFrame:
        return shared.scan(table).filter(pl.col(column).is_in(visible.implode()))

    claims = matching("gated_claims", "source_id", served).filter(pl.col("status") != "revised")
    tables = {table: matching(table, "source_id", served) for table in _BY_SOURCE}
    if newest.height:
        shown = newest.select(sources.columns).drop("status", "reason")
        sources = sources.update(shown, on="source_id", include_nulls=True)
        read = newest.drop_nulls("document_hash")["revision_id"]
        for table, everything in _BY_SOURCE.items():
            rows = matching(everything, "revision_id", read).select(tables[table].collect_schema().names())
            tables[table] = pl.concat([tables[table], rows])
    tables |= {
        "sources": sources.lazy(),
        "gated_claims": claims,
        "learned": matching("learned", "claim_id", claims.select("claim_id").collect().to_series()),
        "unfinished": matching("unfinished", "item", sources["path"]),
    }
    return {name: shared.store.write(table) for name, table in tables.items()}


def _ahead_of_what_is_served(shared: View, sources: pl.DataFrame) -> pl.DataFrame:
    """The unfinished newest revisions of those sources whose served one says something that they do not."""
    served = (
        sources.filter(pl.col("status") != "ok")
        .join(shared.read("documents", "source_id", "document_hash"), on="source_id")
        .select("source_id", served_hash="document_hash", served_title="title", served_text="text")
    )
    newest = shared.scan("revisions").filter(age=0).join(served.lazy(), on="source_id", maintain_order="left")
    lost_lines = pl.col("served_text").str.split("\n").list.set_difference(pl.col("text").str.split("\n"))
    return newest.filter(
        pl.col("document_hash").ne_missing(pl.col("served_hash")),
        (lost_lines.list.join("") != "") | (pl.col("title") != pl.col("served_title")),
    ).collect()
