"""raw_corpus: each source as text, with its title, date, scope and status."""

import polars as pl

from ..context import Context, Shard, Tables
from .files import corpus_fingerprint, read_files
from .notes import note_revisions
from .removals import refuse_mass_removal
from .revisions import with_revisions

__all__ = ["collect", "corpus_fingerprint", "read_shard", "refuse_mass_removal"]


def read_shard(context: Context, shard: Shard) -> Tables:
    return {"items": read_files(context, shard)}


def collect(context: Context, shards: Tables) -> Tables:
    items: pl.DataFrame = shards["items"].sort("path")
    return {"revisions": pl.concat([with_revisions(context, items), note_revisions(context.record)])}
