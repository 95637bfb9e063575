"""raw_corpus: each source as text, with its title, date, scope and status."""

import polars as pl

from ..context import Context, Outputs, Shard, Tables
from ..declaration import Sharded, Stage
from .collection import in_collection
from .files import corpus_fingerprint, read_files, refuse_mass_removal
from .items import note_revisions, with_revisions
from .scopes import refuse_open_scopes, settings_warnings

__all__ = [
    "STAGE",
    "collect",
    "corpus_fingerprint",
    "read_shard",
    "refuse_mass_removal",
    "refuse_open_scopes",
    "settings_warnings",
]


def read_shard(context: Context, shard: Shard) -> Tables:
    return {"items": read_files(context, shard)}


def collect(context: Context, shards: Outputs) -> Tables:
    items = in_collection(shards["items"].lazy().sort("path").collect(), context.workspace.settings.scope_of)
    return {"revisions": pl.concat([with_revisions(context, items), note_revisions(context.record)])}


STAGE = Stage(
    name="raw_corpus",
    description="Each source as text, with its title, date, scope and status.",
    run=Sharded(lambda _, context, shard: read_shard(context, shard), collect),
    intermediate=("revisions",),
    settings=("reading", "scopes", "trust"),
    inputs=("raw", "agent_notes"),
    tasks=("extract",),
    per_audience=False,
)
