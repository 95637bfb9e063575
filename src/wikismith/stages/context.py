"""What a stage is given besides its tables."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import polars as pl

from ..core.ids import digest
from ..core.options import BuildOptions
from ..core.parallel import Bug, Item, Result, attempt_each
from ..core.schemas import UNFINISHED
from ..core.workspace import OWNER, Workspace
from ..engines.router import Engines
from ..engines.seam import TaskName, Unfinished
from ..store.cache import KEY, RowCache
from ..store.record import Record

Tables = dict[str, pl.DataFrame]
# What a stage returns. A large table is left lazy, so that it never has to be in memory whole.
Outputs = Mapping[str, pl.DataFrame | pl.LazyFrame]

_SOURCES_AT_ONCE = 1000


class Shard(NamedTuple):
    number: int
    of: int

    @classmethod
    def all(cls, count: int) -> list["Shard"]:
        return [cls(number, count) for number in range(count)]

    def __str__(self) -> str:
        return f"{self.number}-of-{self.of}"

    def holds(self, key: str) -> bool:
        return int(digest(key, length=8), 16) % self.of == self.number


@dataclass(frozen=True)
class Context:
    workspace: Workspace
    options: BuildOptions
    record: Record
    engines: Engines
    audience: str = OWNER
    code: str = "wikismith"  # the module whose version the caches carry
    shard: Shard | None = None  # set while one worker of several fills the caches
    _unfinished: list[tuple[str, str, str, str]] = field(default_factory=list, init=False)

    def cache(self, name: str, schema: pl.Schema, version: str = "") -> RowCache:
        """This audience's cache of that name."""
        folder = self.workspace.cache(self.audience) / name
        return RowCache(folder, schema, version, self.code, add_only=bool(self.shard))

    def by_source(
        self, name: str, rows: pl.DataFrame, compute: Callable[[pl.DataFrame], pl.DataFrame]
    ) -> pl.DataFrame:
        """`compute(rows)`, worked out only for the sources whose rows have changed.

        It must treat each source apart from the others, and keep the column `source_id`.
        The sources come back in no fixed order.
        """
        content = rows.with_columns(place=pl.int_range(pl.len()).over("source_id")).hash_rows()
        keys = rows.select("source_id", content=content).group_by("source_id").sum()
        keys = keys.select("source_id", pl.format("{} {}", "source_id", "content").alias(KEY))

        def compute_for(missing: list[str]) -> Iterator[pl.DataFrame]:
            for changed in keys.filter(pl.col(KEY).is_in(missing)).iter_slices(_SOURCES_AT_ONCE):
                found = compute(rows.filter(pl.col("source_id").is_in(changed["source_id"].implode())))
                yield found.join(changed, on="source_id", maintain_order="left")

        # Polars' hashes hold for one version of it only.
        cache = self.cache(name, compute(rows.clear()).schema, pl.__version__)
        return cache.rows(keys[KEY], compute_for).drop(KEY)

    def own(self, keys: pl.Series, by: Sequence[str] = ()) -> pl.Series:
        """The keys whose work is this shard's to do. Outside a shard, that is all of them.

        `by` has a name for each key, if those with one name must stay together.
        """
        if not self.shard:
            return keys
        return keys.filter(pl.Series(map(self.shard.holds, by or keys), dtype=pl.Boolean))

    def leave_unfinished(self, task: TaskName, item: str, outcome: Unfinished) -> None:
        """Say that `item` still waits for an engine: the build exits with 1, and the next one tries again."""
        self._unfinished.append((task, item, outcome.status, outcome.reason))

    def note_failure(self, task: str, item: str, reason: str) -> None:
        self._unfinished.append((task, item, "failed", reason))

    def map(
        self, task: str, function: Callable[[Item], Result], items: Sequence[Item], names: Sequence[str]
    ) -> list[Result | None]:
        """`function` of each item, in the pool. One that raises gives None, and a `failed` row."""
        results = attempt_each(function, items, workers=self.workspace.settings.run.workers, activity=task)
        for name, result in zip(names, results, strict=True):
            if isinstance(result, Bug):
                self.note_failure(task, name, result.reason)
        return [None if isinstance(result, Bug) else result for result in results]

    def unfinished(self) -> pl.DataFrame:
        return pl.DataFrame(
            sorted({*self._unfinished, *self.engines.take_unrefreshed()}), schema=UNFINISHED, orient="row"
        )
