"""A question as terms, each with the units that hold it."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl

from ...core.errors import Refused
from ...store.index.reading import Ids
from ...store.index.words import entity_term, phrase
from ..as_of import CLAIM_HOLDS
from .corpus import Corpus, Scores, TitleMention
from .wording import STOP_WORDS, fold, is_unspaced, outermost, runs, words_of

LONGEST_QUERY = 20_000  # characters
_MOST_WORDS = 400
_MOST_TERMS = 64  # the rarest are kept


class Term(NamedTuple):
    text: str
    start: int  # its place among the question's words
    stop: int
    units: Ids
    rarity: float
    is_phrase: bool = False  # it repeats words that are terms themselves
    is_name: bool = False


@dataclass(frozen=True)
class Question:
    text: str
    terms: list[Term]  # those that no source has are here too
    entity_ids: list[str]
    titles: list[TitleMention]
    day: str | None  # the day asked about
    excluded: Ids  # the units that did not hold on it

    @property
    def rarities(self) -> Scores:
        return np.array([term.rarity for term in self.terms], dtype=np.float64)

    def admitted(self, units: Ids) -> Ids:
        return _without(units, self.excluded)


def refuse_if_too_long(text: str) -> None:
    if len(text) > LONGEST_QUERY:
        raise Refused(
            f"The query has {len(text):,} characters, and the limit is {LONGEST_QUERY:,}. Shorten it."
        )


def read_question(corpus: Corpus, text: str, day: str | None = None) -> Question:
    refuse_if_too_long(text)
    excluded = corpus.index.not_holding(CLAIM_HOLDS, day) if day else np.empty(0, dtype=np.int64)
    words = words_of(text)[:_MOST_WORDS]
    folded = [fold(word) for word in words]
    names = _names_in(corpus, folded)

    terms: dict[str | bytes, Term] = {}
    for start, stop, is_phrase in _spans(words, folded):
        # Under whatever alias, a mention of a named entity matches each word of its name.
        aliases = [
            entity_term(entity_id) for first, last, entity_id in names if first <= start and stop <= last
        ]
        expression = phrase(" ".join(folded[start:stop] if is_phrase else words[start:stop]))
        units = _without(corpus.index.matching(" OR ".join([expression, *aliases])), excluded)
        if units.size or not is_phrase:
            rarity = corpus.rarity(_count_distinct(corpus.owners(units)))
            is_name = start > 0 and words[start][0].isupper()
            term = Term(" ".join(words[start:stop]), start, stop, units, rarity, is_phrase, is_name)
            terms.setdefault(" ".join(map(_rough_stem, folded[start:stop])), term)
    rarest = sorted(terms.values(), key=lambda term: (term.is_phrase, not term.units.size, -term.rarity))
    return Question(
        text=text,
        terms=sorted(rarest[:_MOST_TERMS], key=lambda term: (term.start, term.stop)),
        entity_ids=list(dict.fromkeys(entity_id for _, _, entity_id in names)),
        titles=corpus.titles_in(" ".join(words)),
        day=day,
        excluded=excluded,
    )


def _spans(words: list[str], folded: list[str]) -> list[tuple[int, int, bool]]:
    """The words that carry meaning, and each pair of them that stand together."""
    telling = [
        key not in STOP_WORDS or (len(word) > 1 and word.isupper())
        for word, key in zip(words, folded, strict=True)
    ]
    if not any(telling):
        return [(0, len(words), False)] if words else []
    unspaced = [False, *map(is_unspaced, words), False]
    spans = []
    for at in range(len(words)):
        before, here, after = unspaced[at : at + 3]
        if here and after:
            spans.append((at, at + 2, False))
        elif telling[at] and not (here and before):
            spans.append((at, at + 1, False))
            if at + 1 < len(words) and telling[at + 1]:
                spans.append((at, at + 2, True))
    return spans


def _names_in(corpus: Corpus, folded: list[str]) -> list[tuple[int, int, str]]:
    """The start, stop and entity of each name."""
    candidates = [run for run in runs(folded) if run[2] not in STOP_WORDS]
    known = corpus.catalog.names.filter(pl.col("key").is_in([key for _, _, key in candidates]))
    pairs = sorted(set(known.select("key", "entity_id").iter_rows()))
    keys = {key for key, _ in pairs}
    found = outermost([run for run in candidates if run[2] in keys])
    return [
        (start, stop, entity_id) for start, stop, key in found for name, entity_id in pairs if name == key
    ]


def _rough_stem(word: str) -> str:
    """Enough to count "film" and "films" once; FTS5 does the real stemming."""
    return word.removesuffix("s") if len(word) > 3 else word


def _count_distinct(grouped: Ids) -> int:
    return int(np.count_nonzero(grouped[1:] != grouped[:-1])) + 1 if grouped.size else 0


def _without(units: Ids, excluded: Ids) -> Ids:
    if not excluded.size:
        return units
    return units[excluded[np.minimum(excluded.searchsorted(units), excluded.size - 1)] != units]
