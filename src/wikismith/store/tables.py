"""Immutable Parquet files, named by their content."""

from collections.abc import Mapping
from dataclasses import dataclass
from io import BytesIO
from itertools import pairwise
from pathlib import Path

import polars as pl

from ..core.errors import Refused
from ..core.files import flush_to_disk, temporary_beside
from ..core.ids import digest, file_digest
from ..core.workspace import Workspace

_ROWS_IN_A_GROUP = 20_000
_DOCUMENTS_IN_A_GROUP = 250
_ROWS_SORTED_AT_ONCE = 1_000_000


def sort_in_passes(rows: pl.LazyFrame, by: str) -> pl.LazyFrame:
    """A stable sort by a column of integers. Polars' own would hold two copies of all the rows."""
    values = rows.select(pl.col(by).sort()).collect().to_series()
    if len(values) <= _ROWS_SORTED_AT_ONCE:
        return rows.sort(by, maintain_order=True)
    parts = []
    for low, high in pairwise([*values.gather_every(_ROWS_SORTED_AT_ONCE), values[-1] + 1]):
        some = rows.filter(pl.col(by).is_between(low, high, closed="left"))
        some.sort(by, maintain_order=True).sink_parquet(part := BytesIO(), compression="lz4")
        parts.append(part.getvalue())
    return pl.scan_parquet(parts)


def _group_size(table: pl.DataFrame | pl.LazyFrame) -> int:
    """A group is read and written whole, so rows that hold a whole page or source come in small ones."""
    is_whole = {"markdown", "text_hash", "document"} & set(table.collect_schema())
    return _DOCUMENTS_IN_A_GROUP if is_whole else _ROWS_IN_A_GROUP


class TableStore:
    def __init__(self, workspace: Workspace) -> None:
        self.folder = workspace.derived / "tables"

    def path(self, file: str) -> Path:
        return self.folder / file

    def write(self, table: pl.DataFrame | pl.LazyFrame) -> str:
        """A lazy table passes through memory a few rows at a time. Equal tables give equal bytes."""
        temporary = temporary_beside(self.folder / "table")
        try:
            table.lazy().sink_parquet(
                temporary,
                compression="zstd",
                compression_level=1,
                row_group_size=_group_size(table),
                statistics=False,
            )
            file = f"{file_digest(temporary)}.parquet"
            if not self.is_whole(file):
                flush_to_disk(temporary)
                temporary.replace(self.path(file))
            return file
        finally:
            temporary.unlink(missing_ok=True)

    def is_whole(self, file: str) -> bool:
        path = self.path(file)
        return path.is_file() and file_digest(path) == path.stem


@dataclass(frozen=True)
class View:
    """The tables that one audience sees, at one step of a build or in a snapshot."""

    store: TableStore
    files: Mapping[str, str]
    audience: str

    def path(self, table: str) -> Path:
        path = self.store.path(self.files[table])
        if not path.is_file():
            raise Refused(f"The table {table} is missing from {path.parent}. Run `wikismith build`.")
        return path

    def scan(self, table: str) -> pl.LazyFrame:
        return pl.scan_parquet(self.path(table), glob=False)

    def read(self, table: str, *columns: str) -> pl.DataFrame:
        rows = self.scan(table)
        # In one chunk: joining or sorting a column of lists that is in several takes twenty times as long.
        return (rows.select(columns) if columns else rows).collect().rechunk()

    def count(self, table: str) -> int:
        return int(self.scan(table).select(pl.len()).collect().item())

    def fingerprint(self, *tables: str) -> str:
        """Changes when, and only when, one of these tables does."""
        return digest(*(self.files[table] for table in tables))
