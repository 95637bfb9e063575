"""Finds and reads the files in raw/."""

from pathlib import Path

import polars as pl

from ...core.ids import digest, file_digest
from ...core.schemas import frame
from ...core.workspace import Workspace
from ...readers import read_file
from ...readers.interface import Unreadable
from ..context import Context, Shard
from .items import ITEMS, item_row


def list_files(workspace: Workspace) -> dict[str, Path]:
    """By path relative to raw/, sorted."""
    files = sorted(path for path in workspace.raw.rglob("*") if path.is_file())
    return {path.relative_to(workspace.raw).as_posix(): path for path in files}


def corpus_fingerprint(workspace: Workspace) -> str:
    """Changes whenever reading raw/ could give another result."""
    return digest(*(f"{path} {file_digest(file)}" for path, file in list_files(workspace).items()))


def read_files(context: Context, shard: Shard) -> pl.DataFrame:
    rows = []
    for path, file in list_files(context.workspace).items():
        if shard.holds(path):
            try:
                rows.append(item_row(path, "text", read_file(file)))
            except (OSError, ValueError, Unreadable) as error:
                rows.append(item_row(path, "text", None, "failed", str(error)))
    return frame(rows, ITEMS)
