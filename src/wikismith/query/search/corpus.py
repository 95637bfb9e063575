"""The indexed sources, numbered in the order of their paths, so that no rank depends on a slot."""

import math
import re
from collections import defaultdict
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ...core.workspace import Workspace
from ...store.index.reading import Ids, Index
from ...store.index.units import PLACE_BITS
from ..catalog import Catalog
from .passages import Passages
from .wording import STOP_WORDS, fold, name_key, outermost, words_of

Scores = NDArray[np.float64]
PLACE_MASK = (1 << PLACE_BITS) - 1
_QUALIFIER = re.compile(r"\s*\([^()]*\)$")  # "Mercury (planet)" is called "Mercury"


class TitleMention(NamedTuple):
    text: str
    sources: list[int]


class Corpus:
    def __init__(self, workspace: Workspace, catalog: Catalog) -> None:
        self.catalog = catalog
        self.index = Index(catalog.view)
        uses_models = workspace.settings.search.embedder or workspace.settings.search.reranker
        self.passages = Passages(workspace, catalog.view.audience, self.index) if uses_models else None
        held = {source_id: (slot, length) for slot, source_id, length in self.index.sources()}
        self.sources = [source for source in catalog.sources.values() if source.source_id in held]
        self.size = len(self.sources)
        self.numbers = {source.source_id: number for number, source in enumerate(self.sources)}
        self._slots = np.array([held[source.source_id][0] for source in self.sources], dtype=np.int64)
        self._by_slot = np.zeros(self._slots.max(initial=0) + 1, dtype=np.int64)
        self._by_slot[self._slots] = np.arange(self.size)
        lengths = np.array([held[source.source_id][1] for source in self.sources], dtype=np.float64) + 1
        self.relative_lengths = lengths * self.size / max(lengths.sum(), 1)
        documents = catalog.entities.filter(pl.col("source_id").is_in(list(self.numbers)))
        self.entity_sources = {
            entity_id: self.numbers[source_id]
            for entity_id, source_id in documents.select("entity_id", "source_id").iter_rows()
        }
        self._titles: dict[str, list[int]] = defaultdict(list)
        for number, source in enumerate(self.sources):
            names = (source.title or "", self.short_title(number), *(source.aliases or ()))
            for key in {name_key(name) for name in set(names)}:
                if not STOP_WORDS.issuperset(key.split()):
                    self._titles[key].append(number)
        self._title_lengths: dict[str, set[int]] = defaultdict(set)  # in words, by the first two
        for words in map(str.split, self._titles):
            self._title_lengths[" ".join(words[:2])].add(len(words))

    def short_title(self, source: int) -> str:
        return _QUALIFIER.sub("", self.sources[source].title or "")

    def owners(self, units: Ids) -> Ids:
        """The source of each unit."""
        return self._by_slot.take(units >> PLACE_BITS)

    def title_unit(self, source: int) -> int:
        """The source's other units follow it."""
        return int(self._slots[source]) << PLACE_BITS

    def within(self, source: int, units: Ids) -> Ids:
        """Those of some sorted units that belong to one source."""
        first = self.title_unit(source)
        return units[units.searchsorted(first) : units.searchsorted(first + PLACE_MASK)]

    def rarity(self, sources_that_have_it: int) -> float:
        """BM25's inverse document frequency, in the form that is never negative."""
        return math.log(1 + (self.size - sources_that_have_it + 0.5) / (sources_that_have_it + 0.5))

    def titles_in(self, text: str) -> list[TitleMention]:
        words = words_of(text)
        folded = [fold(word) for word in words]
        found = [
            (start, start + length, key)
            for start in range(len(folded))
            for length in (1, *self._title_lengths.get(" ".join(folded[start : start + 2]), ()))
            if (key := " ".join(folded[start : start + length])) in self._titles
        ]
        return [
            TitleMention(" ".join(words[start:stop]), self._titles[key])
            for start, stop, key in outermost(found)
        ]
