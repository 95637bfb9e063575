"""How well sources, passages and sentences match the words of a question."""

from typing import NamedTuple

import numpy as np

from ...store.index.reading import Ids
from .corpus import PLACE_MASK, Corpus, Scores
from .question import Question, Term
from .weights import Weights

_SOURCES_READ_CLOSELY = 40


class Sentences(NamedTuple):
    """The units of some sources that hold a term."""

    ids: Ids
    has: Scores  # term by unit: 1 or 0
    near: Scores  # the same, with partial credit for the title and the neighbouring units


class Matches:
    def __init__(self, corpus: Corpus, question: Question, weights: Weights) -> None:
        self._corpus, self._question, self._weights = corpus, question, weights
        self.term_weights = question.rarities * [_emphasis(term, weights) for term in question.terms]
        self._owners = [corpus.owners(term.units) for term in question.terms]

        counts = np.zeros((len(question.terms), corpus.size))
        self.in_title = np.zeros(counts.shape, dtype=np.bool_)
        for row, (term, owners) in enumerate(zip(question.terms, self._owners, strict=True)):
            counts[row] = np.bincount(owners, minlength=corpus.size)
            self.in_title[row, owners[term.units & PLACE_MASK == 0]] = True
        counts += self.in_title * (weights.title - 1)
        damping = weights.saturation * (1 - weights.length_penalty * (1 - corpus.relative_lengths))
        self.in_source = counts * (1 + weights.saturation) / (counts + damping)

        # A long source can hold the one right sentence, so length is no bar to being read closely.
        closest = [
            best(weighted(self.term_weights, rows), _SOURCES_READ_CLOSELY)
            for rows in (self.in_source, np.sign(counts))
        ]
        self._passages = self.sentences(np.concatenate(closest))
        self._passage_owners = corpus.owners(self._passages.ids)

    def scores(self, term_weights: Scores) -> Scores:
        """Of every source: BM25 over the whole of it, mixed with its best passage."""
        passage = np.zeros(self._corpus.size)
        np.maximum.at(passage, self._passage_owners, weighted(term_weights, self._passages.near))
        whole = weighted(term_weights, self.in_source)
        floor = np.minimum(whole, passage[passage > 0].min(initial=np.inf) if passage.any() else 0)
        share = self._weights.passage
        return (1 - share) * whole + share * np.where(passage > 0, passage, floor)

    def best_passage(self, source: int, term_weights: Scores) -> Scores:
        """How fully it holds each term."""
        near = self._passages.near[:, self._passage_owners == source]
        return near[:, weighted(term_weights, near).argmax()] if near.size else np.zeros(term_weights.size)

    def sentences(self, sources: Ids) -> Sentences:
        wanted = np.zeros(self._corpus.size, dtype=np.bool_)
        wanted[sources] = True
        held = [t.units[wanted[owners]] for t, owners in zip(self._question.terms, self._owners, strict=True)]
        ids, columns = np.unique(np.concatenate(held), return_inverse=True)
        has = np.zeros((len(held), ids.size))
        has[np.repeat(np.arange(len(held)), [units.size for units in held]), columns] = 1
        around = self.in_title[:, self._corpus.owners(ids)].astype(np.float64)
        adjacent = np.diff(ids) <= 2
        around[:, 1:] = np.maximum(around[:, 1:], has[:, :-1] * adjacent)
        around[:, :-1] = np.maximum(around[:, :-1], has[:, 1:] * adjacent)
        return Sentences(ids, has, np.maximum(has, around * self._weights.context))


def _emphasis(term: Term, weights: Weights) -> float:
    kind = weights.phrase if term.is_phrase else weights.proper if term.is_capitalised else 1
    return kind * (weights.framing if term.is_framing else 1)


def weighted(term_weights: Scores, by_term: Scores) -> Scores:
    """Not a matrix product, whose rounding depends on where a column happens to stand."""
    total: Scores = (by_term * term_weights[:, None]).sum(axis=0)
    return total


def best(scores: Scores, count: int) -> Ids:
    """The places of the highest positive scores; of equal ones, the first."""
    least = np.partition(scores, -count)[-count] if scores.size > count else 0
    places = np.flatnonzero((scores >= least) & (scores > 0))
    return places[np.argsort(-scores[places], kind="stable")[:count]]
