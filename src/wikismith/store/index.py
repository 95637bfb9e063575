"""An audience's full-text index: an immutable SQLite file, named by the tables that it holds."""

import sqlite3
from contextlib import closing
from pathlib import Path

import polars as pl

from ..core.files import replacing
from ..core.schemas.claims import SHOWN_STATUSES
from .tables import View


def index_path(view: View) -> Path:
    return view.store.folder.with_name("indexes") / f"{view.fingerprint('claims')}.sqlite"


def ensure_index(view: View, previous: View | None = None) -> Path:
    """Build the index unless it is there. `previous` is the audience's last snapshot, if any."""
    path = index_path(view)
    if not path.exists():
        claims = view.scan("claims").filter(pl.col("status").is_in(SHOWN_STATUSES))
        with replacing(path) as temporary, closing(sqlite3.connect(temporary)) as index, index:
            index.execute("CREATE VIRTUAL TABLE claims USING fts5(claim_id UNINDEXED, statement)")
            rows = claims.select("claim_id", "statement").collect().iter_rows()
            index.executemany("INSERT INTO claims VALUES (?, ?)", rows)
    return path
