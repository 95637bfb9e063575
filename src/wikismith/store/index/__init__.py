"""An audience's full-text index: an immutable SQLite file, named by the tables that it holds."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import polars as pl

from ...core.files import replacing, write_atomically
from ...core.ids import digest, file_digest
from ..tables import View
from .writing import create_tables, update

# Raise it when the layout, or the way that text is cut into words, changes.
_LAYOUT = 4


def index_path(view: View) -> Path:
    tables = view.fingerprint("sources", "claims", "mentions", "pages")
    # Polars' hashes, which tell the changed sources from the rest, hold for one version only.
    name = digest(tables, _LAYOUT, pl.__version__)
    return view.store.folder.with_name("indexes") / f"{name}.sqlite"


def ensure_index(view: View, previous: View | None = None) -> Path:
    """Build the index unless it is there and whole.

    `previous` is the audience's last snapshot. Its index is copied, and only changed sources are redone.
    Such a copy keeps remnants of removed words, so `forget` deletes every index.
    """
    path = index_path(view)
    if _is_whole(path):
        return path
    with replacing(path) as temporary:
        if previous is not None and _is_whole(index_path(previous)):
            shutil.copyfile(index_path(previous), temporary)
        is_new = not temporary.exists()
        with closing(sqlite3.connect(temporary)) as index:
            index.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
            if is_new:
                create_tables(index)
            with index:
                update(index, view)
        write_atomically(_checksum_path(path), file_digest(temporary).encode())
    return path


def _checksum_path(path: Path) -> Path:
    return path.with_suffix(".checksum")


def _is_whole(path: Path) -> bool:
    try:
        return _checksum_path(path).read_bytes() == file_digest(path).encode()
    except FileNotFoundError:
        return False
