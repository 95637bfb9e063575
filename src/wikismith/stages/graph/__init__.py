"""kg_edges: triples and page links, with valid time, status and claim ids."""

from pathlib import Path

import polars as pl

from ...core.files import write_if_changed
from ...core.schemas.graph import EDGES
from ...store.tables import View
from ..context import Context, Tables


def run(view: View, context: Context) -> Tables:
    facts = view.read("facts")
    support = facts.select("edge_id", claim_id="claim_ids").explode("claim_id")
    learned = support.join(view.read("learned"), on="claim_id").group_by("edge_id").agg(pl.min("learned_at"))
    return {
        "edges": facts.join(learned, on="edge_id", how="left", maintain_order="left").select(EDGES.names())
    }


def export(view: View, folder: Path) -> None:
    """Bring `folder` up to a published snapshot, leaving alone what is already right."""
    write_if_changed(folder / "edges.parquet", view.path("edges").read_bytes())
