"""Costly work, looked up by the hash of its input."""

import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from io import BytesIO
from pathlib import Path

import polars as pl

from ..core.files import write_atomically
from ..core.ids import code_version, content_digest, digest

KEY = "cache_key"
_PART_BYTES = 4_000_000  # in memory
_SMALL_FILE_BYTES = 400_000

Compute = Callable[[list[str]], pl.DataFrame | Iterable[pl.DataFrame]]


class RowCache:
    """The rows that were computed for each key.

    It holds only the keys of its latest use, so what a deleted source gave leaves with it. Its files, called
    parts, never change: new rows go into a new part, and only the parts that lose a key are replaced.

    `version` names all else that the rows depend on; the version of the module `code` is added to it.
    With `add_only` nothing is removed, so that several workers can fill one cache at once.
    """

    def __init__(
        self,
        folder: Path,
        schema: pl.Schema,
        version: str = "",
        code: str = "wikismith",
        *,
        add_only: bool = False,
    ) -> None:
        self._folder = folder
        self._schema = pl.Schema({KEY: pl.String(), **schema})
        self._version = digest(code_version(code), version, length=16)
        self._add_only = add_only

    def rows(self, keys: pl.Series, compute: Compute, keep: pl.Expr | None = None) -> pl.DataFrame:
        """Rows for these keys, in no fixed order of keys.

        `compute` gets the keys that are missing, and returns their rows with a `cache_key` column. If it
        yields them in batches, each is stored as it comes; a key's rows must all be in one batch.
        A key with no rows, or whose rows fail `keep`, is computed again next time.
        """
        return self.scan(keys, compute, keep).collect().rechunk()

    def scan(self, keys: pl.Series, compute: Compute, keep: pl.Expr | None = None) -> pl.LazyFrame:
        """Like `rows`, for rows that are too many to hold at once. They wait in memory, compressed."""
        wanted = keys.to_list()
        parts, remnants, missing = self._look_up(set(wanted))
        absent = [key for key in dict.fromkeys(wanted) if key in missing]
        fresh = compute(absent) if absent else []
        unstored, waiting = (remnants, []) if self._add_only else ([], remnants)
        for batch in [fresh] if isinstance(fresh, pl.DataFrame) else fresh:
            rows = batch.select(self._schema.names())
            if keep is not None and (unfinished := rows.remove(keep)).height:
                rows = rows.filter(keep)
                unstored.append(unfinished)
            waiting += [rows] if rows.height else []
            if sum(each.estimated_size() for each in waiting) >= _PART_BYTES:
                parts |= self._write(waiting)
                waiting = []
        parts = parts | self._write(waiting) if self._add_only else self._replace_all_but(parts, waiting)
        stored = pl.scan_parquet(list(parts.values())) if parts else pl.LazyFrame(schema=self._schema)
        return pl.concat([stored, *(each.lazy() for each in unstored)])

    def _look_up(self, missing: set[str]) -> tuple[dict[Path, bytes], list[pl.DataFrame], set[str]]:
        """The parts that serve whole, the wanted rows of the others, and the keys that no part holds."""
        intact, remnants = {}, []
        for path, content in self._parts():
            # After a crash two parts may hold one key, and then the first serves.
            held = set(pl.read_parquet(content, columns=[KEY])[KEY].unique())
            if held <= missing:
                intact[path] = content
            elif used := held & missing:
                remnants.append(pl.read_parquet(content).filter(pl.col(KEY).is_in(used)))
            missing -= held
        return intact, remnants, missing

    def _replace_all_but(self, intact: dict[Path, bytes], rows: list[pl.DataFrame]) -> dict[Path, bytes]:
        # Small parts join the new rows, so that edits do not leave ever more files.
        small = {}
        for path in (path for path in intact if rows and len(intact[path]) < _SMALL_FILE_BYTES):
            if (part := pl.read_parquet(intact[path])).estimated_size() < _PART_BYTES / 4:
                small[path] = part
        kept = {path: content for path, content in intact.items() if path not in small}
        kept |= self._write([*rows, *small.values()])
        for path in set(self._folder.glob("*.parquet")) - kept.keys():
            path.unlink(missing_ok=True)
        return kept

    def _parts(self) -> Iterator[tuple[Path, bytes]]:
        for path in sorted(self._folder.glob(f"{self._version}-*.parquet")):
            with suppress(FileNotFoundError):  # another process has just replaced it
                if path == self._path_for(content := path.read_bytes()):
                    yield path, content

    def _write(self, batches: list[pl.DataFrame]) -> dict[Path, bytes]:
        """All the rows of a key go into one part."""
        if not batches:
            return {}
        rows = pl.concat(batches, rechunk=True)
        keys, count = rows[KEY].unique(maintain_order=True), math.ceil(rows.estimated_size() / _PART_BYTES)
        numbers = rows[KEY].replace_strict(keys, pl.int_range(len(keys), eager=True) * count // len(keys))
        return dict(self._write_part(rows.filter(numbers == number)) for number in numbers.unique())

    def _write_part(self, rows: pl.DataFrame) -> tuple[Path, bytes]:
        rows.write_parquet(buffer := BytesIO(), compression="lz4", statistics=False)
        content = buffer.getvalue()
        write_atomically(path := self._path_for(content), content)
        return path, content

    def _path_for(self, content: bytes) -> Path:
        # The name holds a checksum, so that a damaged file is simply not found.
        return self._folder / f"{self._version}-{content_digest(content)}.parquet"
