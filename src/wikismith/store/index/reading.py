"""Look-ups in one index. It stays readable after clean-up has removed its file."""

import sqlite3
import threading
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from ..tables import View
from . import ensure_index
from .units import NAME_SEPARATOR, PLACE_BITS

Ids = NDArray[np.int64]
_TERMS_REMEMBERED = 4096


class Unit(NamedTuple):
    """A title, a claim, or a stretch of text that no claim covers (`kind` is then "text")."""

    id: int
    claim_id: str | None
    char_start: int
    quote: str
    statement: str | None  # None where it equals the quote
    kind: str
    attributed_to: str | None
    status: str | None
    date: str | None
    valid_from: str | None
    valid_to: str | None
    locator: str | None
    block_kind: str | None
    duplicate_of: str | None
    superseded_by: str | None
    has_triples: int | None
    subject_id: str | None
    entity_ids: str | None
    names: str | None

    def mentions(self) -> list[tuple[str, str]]:
        """Each entity's id, with its name as the claim spells it (empty if it is only implied)."""
        if self.entity_ids is None or self.names is None:
            return []
        return list(zip(self.entity_ids.split(), self.names.split(NAME_SEPARATOR), strict=False))


class Index:
    """Safe to share between threads."""

    def __init__(self, view: View) -> None:
        address = f"{ensure_index(view).as_uri()}?immutable=1"
        self._connection = sqlite3.connect(address, uri=True, check_same_thread=False)
        self._lock = threading.Lock()
        self.matching = lru_cache(_TERMS_REMEMBERED)(self._matching)
        self.not_holding = lru_cache(8)(self._not_holding)

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    def sources(self) -> list[tuple[int, str, int]]:
        """The slot, id and length of each."""
        return self._select("SELECT slot, source_id, length FROM sources")

    def units(self, ids: Iterable[int]) -> list[Unit]:
        """In the order given, less those that do not exist."""
        query = (
            "SELECT units.* FROM json_each(?) AS wanted JOIN units ON units.id = value ORDER BY wanted.key"
        )
        return [Unit(*row) for row in self._select(query, msgspec.json.encode(list(ids)).decode())]

    def passages(self, length: int) -> list[tuple[int, str]]:
        """Runs of units, of about that many characters: the first one's id, and their title and text."""
        query = f"""
            SELECT min(unit.id), title.quote || '. ' || group_concat(unit.quote, ' ')
            FROM units AS unit JOIN units AS title ON title.id = unit.id >> {PLACE_BITS} << {PLACE_BITS}
            WHERE unit.kind <> 'title' GROUP BY title.id, unit.char_start / ? ORDER BY 1"""
        return self._select(query, length)

    def successor(self, unit: Unit) -> Unit:
        """The last claim in the succession that starts with this one."""
        seen = {None, unit.claim_id}
        while unit.superseded_by not in seen:
            seen.add(unit.superseded_by)
            rows = self._select("SELECT * FROM units WHERE claim_id = ?", str(unit.superseded_by))
            unit = Unit(*rows[0]) if rows else unit
        return unit

    def answers(self, expression: str) -> list[str]:
        """The paths of the saved answers that match."""
        return [
            path for (path,) in self._select("SELECT path FROM answers WHERE answers MATCH ?", expression)
        ]

    def _matching(self, expression: str, limit: int = -1) -> Ids:
        return self._ids("SELECT rowid AS id FROM words WHERE words MATCH ? LIMIT ?", expression, limit)

    def _not_holding(self, condition: str, day: str) -> Ids:
        """The units that fail an SQL condition on `$day`."""
        return self._ids(f"SELECT id FROM units WHERE NOT ({condition.replace('$day', '?1')})", day)

    def _ids(self, query: str, *parameters: str | int) -> Ids:
        # One string is several times quicker to fetch than one row for each id.
        joined = self._select(f"SELECT group_concat(id) FROM ({query})", *parameters)[0][0]
        return np.fromstring(joined or "", dtype=np.int64, sep=",")

    def _select(self, query: str, *parameters: str | int) -> list[Any]:
        with self._lock:
            return self._connection.execute(query, parameters).fetchall()
