"""Counts, schemas and previews for Dagster's UI."""

from typing import Any

import dagster as dg
import polars as pl

from wikismith.core.workspace import OWNER
from wikismith.stages.context import Context
from wikismith.store.generations import Generation
from wikismith.store.record.calls import spend
from wikismith.store.tables import View

_PREVIEW_ROWS = 5
_PREVIEW_COLUMNS = 6
_PREVIEW_CHARACTERS = 100
_NOT_PREVIEWED = ("_id", "_ids", "_hash", "_start", "_end", "titled", "document", "markdown")
_AS_TEXT = str.maketrans({"|": "¦", "`": "'", "\n": " ", "\r": " "})


def spend_metadata(build: Context, run_id: str) -> dict[str, Any]:
    spent = spend(build.record, build_id=run_id)
    return {
        "requests in this run so far": spent.requests,
        "dollars in this run so far": float(spent.cost_usd),
    }


def step_metadata(build: Context, run_id: str, generation: Generation, table: str) -> dict[str, Any]:
    workspace = build.workspace
    view = generation.view(workspace, OWNER)
    metadata = table_metadata(view, table) | {"generation": generation.key, "upstream": generation.upstream}
    metadata |= {f"{name} rows": view.count(name) for name in generation.made if name != table}
    for audience in generation.views.keys() - {OWNER}:
        metadata[f"audience {audience}: rows"] = generation.view(workspace, audience).count(table)
    return metadata | spend_metadata(build, run_id)


def table_metadata(view: View, table: str) -> dict[str, Any]:
    schema = view.scan(table).collect_schema()
    shown = [name for name in schema if not name.endswith(_NOT_PREVIEWED)][:_PREVIEW_COLUMNS]
    return {
        "dagster/row_count": view.count(table),
        "dagster/column_schema": dg.TableSchema(
            [dg.TableColumn(name, str(kind)) for name, kind in schema.items()]
        ),
        "preview": dg.MetadataValue.md(
            _markdown(view.scan(table).select(shown).head(_PREVIEW_ROWS).collect())
        ),
        "path": dg.MetadataValue.path(view.path(table)),
    }


def _markdown(rows: pl.DataFrame) -> str:
    # Code spans, so that a source's markup stays text.
    cells = [
        [f"`{str(v)[:_PREVIEW_CHARACTERS].translate(_AS_TEXT)}`" if v else "" for v in row]
        for row in rows.rows()
    ]
    return "\n".join(f"| {' | '.join(line)} |" for line in (rows.columns, ["---"] * rows.width, *cells))
