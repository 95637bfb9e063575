"""The walk, with what the optional embedder and reranker make of each source added to its words."""

import numpy as np

from .corpus import PLACE_MASK, Corpus, Scores
from .matching import Matches, best, weighted
from .passages import Passages
from .question import Question
from .walk import Reached, walk
from .weights import Weights

_SOURCES_CLOSE_IN_MEANING = 30
_SOURCES_RERANKED = 12


def guided_walk(
    corpus: Corpus, passages: Passages, question: Question, matches: Matches, count: int, weights: Weights
) -> list[Reached]:
    scale = max(matches.scores(matches.term_weights).max(), 1)  # models have scales of their own
    prior = np.zeros(corpus.size)
    closeness = (
        passages.similarities(question.text) if passages.embedder else _by_words(passages, question, matches)
    )
    order = np.argsort(-closeness, kind="stable")
    sources, places = np.unique(corpus.owners(passages.starts[order]), return_index=True)
    closest = np.full(corpus.size, -1)  # the best passage of each source
    closest[sources] = order[places]

    if passages.embedder:
        close = best(np.where(closest >= 0, closeness[closest], 0), _SOURCES_CLOSE_IN_MEANING)
        prior[close] += weights.embedder * scale * _from_0_to_1(closeness[closest[close]])
    if passages.reranker:
        reached = walk(corpus, question, matches, _SOURCES_RERANKED, weights, prior)
        if first := [step.source for step in reached if closest[step.source] >= 0]:
            prior[first] += (
                weights.reranker * scale * _from_0_to_1(passages.relevance(question.text, closest[first]))
            )
    return [
        step._replace(passage=int(passages.starts[closest[step.source]])) if prior[step.source] else step
        for step in walk(corpus, question, matches, count, weights, prior)
    ]


def _by_words(passages: Passages, question: Question, matches: Matches) -> Scores:
    has = np.zeros((len(question.terms), passages.starts.size))
    for row, term in enumerate(question.terms):
        has[row, passages.starts.searchsorted(term.units[term.units & PLACE_MASK > 0], side="right") - 1] = 1
    return weighted(matches.term_weights, has)


def _from_0_to_1(scores: Scores) -> Scores:
    """By the highest and the lowest of them."""
    return (
        (scores - scores.min()) / np.ptp(scores) if scores.size and np.ptp(scores) else np.ones(scores.size)
    )
