"""wiki_pages: the draft pages."""

import polars as pl

from ...core.schemas import frame
from ...core.schemas.claims import SHOWN_STATUSES
from ...core.schemas.pages import PAGES
from ...store.tables import View
from ..context import Context, Tables


def run(view: View, context: Context) -> Tables:
    claims = view.read("claims").filter(pl.col("status").is_in(SHOWN_STATUSES))
    by_source = claims.group_by("source_id", maintain_order=True).agg("claim_id", "statement")
    sources = view.read("sources", "source_id", "title").join(
        by_source, on="source_id", maintain_order="left"
    )
    pages = [
        {
            "path": f"sources/{source_id}.md",
            "title": title,
            "kind": "source",
            "about": source_id,
            "claim_ids": ids,
            "links": [],
            "markdown": "".join(f"- {text} ^{id}\n" for id, text in zip(ids, statements, strict=True)),
        }
        for source_id, title, ids, statements in sources.iter_rows()
    ]
    return {"pages": frame(pages, PAGES).sort("path"), "entities": view.read("entities")}
