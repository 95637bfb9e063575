"""Keys joined into entities, with the reason for each join."""

from itertools import combinations
from typing import NamedTuple

import polars as pl


class Merge(NamedTuple):
    long: str
    short: str
    status: str  # merged or doubtful
    reason: str
    rows: list[int]  # claims that show it


class Groups:
    def __init__(self, documents: set[str], kept_apart: list[list[str]]) -> None:
        self._parents: dict[str, str] = {}
        self._documents = documents
        self._apart = [pair for keys in kept_apart for pair in combinations(keys, 2)]
        self.merges: list[Merge] = []

    def root(self, key: str) -> str:
        while key in self._parents:
            key = self._parents[key]
        return key

    def roots(self, keys: pl.Expr) -> pl.Expr:
        moved = {key: self.root(key) for key in self._parents}
        return keys.replace(moved) if moved else keys

    def is_ruled_out(self, one: str, other: str) -> bool:
        pair = {self.root(one), self.root(other)}
        return any({self.root(a), self.root(b)} == pair for a, b in self._apart)

    def join(self, merge: Merge) -> bool:
        """Two documents stay two entities, and so do names that the owner keeps apart."""
        long, short = self.root(merge.long), self.root(merge.short)
        if long == short or self.is_ruled_out(long, short) or {long, short} <= self._documents:
            return False
        if short in self._documents:
            self._documents.add(long)
        self._parents[short] = long
        self.merges.append(merge)
        return True

    def doubt(self, long: str, short: str, reason: str, rows: list[int]) -> None:
        self.merges.append(Merge(long, short, "doubtful", reason, rows))

    def settle(self, doubt: Merge) -> None:
        """The pair is known to be two things."""
        self._apart.append((doubt.long, doubt.short))

    def doubtful(self) -> list[Merge]:
        """The doubts that no merge and no decision has settled, each pair once."""
        open_pairs: dict[frozenset[str], Merge] = {}
        for merge in self.merges:
            long, short = self.root(merge.long), self.root(merge.short)
            if merge.status == "doubtful" and long != short and not self.is_ruled_out(long, short):
                open_pairs.setdefault(frozenset((long, short)), merge._replace(long=long, short=short))
        return list(open_pairs.values())
