"""Chooses sources one at a time. Each choice answers some of the question, and offers its links."""

from typing import NamedTuple

import numpy as np

from ...store.index.words import phrase
from .corpus import Corpus, Scores
from .links import Link, links_from
from .matching import Matches, best
from .question import Question
from .weights import Weights

_STEPS = 6  # after these, the rest keep the order that they then have


class Reached(NamedTuple):
    source: int
    score: float
    link: Link | None  # what led here, if the words alone would not have
    open_weights: Scores  # of the terms, at the time of the choice
    passage: int | None = None  # the first unit of the passage that an optional model found closest


def walk(
    corpus: Corpus,
    question: Question,
    matches: Matches,
    count: int,
    weights: Weights,
    prior: Scores | float = 0,
) -> list[Reached]:
    """`prior` is what the optional models add to each source's match."""
    named = _named(corpus, question) * weights.named
    open_weights = matches.term_weights
    linked = np.zeros(corpus.size)
    links: dict[int, Link] = {}
    taken = np.zeros(corpus.size, dtype=np.bool_)
    reached: list[Reached] = []
    for step in range(_STEPS + 1):
        words = matches.scores(open_weights) + prior
        from_links = linked * (1 + weights.agreement * words)
        scores = np.where(taken, 0, words + named + from_links)
        chosen = best(scores, 1 if step < _STEPS else count - step).tolist()
        for source in chosen:
            # A later choice can score higher, through a link, but scores are reported in falling order.
            score = min(float(scores[source]), reached[-1].score if reached else np.inf)
            link = links.get(source) if from_links[source] > (words[source] + named[source]) / 2 else None
            reached.append(Reached(source, score, link, open_weights))
        if not chosen or len(reached) >= count or step == _STEPS:
            break
        source = chosen[0]
        taken[source] = True
        answered = np.maximum(
            weights.answered * matches.best_passage(source, open_weights),
            weights.answered_title * matches.in_title[:, source],
        )
        open_weights = open_weights * (1 - answered)
        if step < weights.seeds:
            trust = 1 if named[source] else weights.decay**step
            for link in links_from(corpus, question, matches, source, weights):
                stronger = link.strengths * trust > linked[link.targets]
                linked[link.targets[stronger]] = link.strengths[stronger] * trust
                links |= dict.fromkeys(link.targets[stronger].tolist(), link)
    return reached


def _named(corpus: Corpus, question: Question) -> Scores:
    """For each source whose title is in the question, how unlikely that is to be chance."""
    named = np.zeros(corpus.size)
    for text, sources in question.titles:
        units = question.admitted(corpus.index.matching(phrase(text)))
        rarity = corpus.rarity(np.unique(corpus.owners(units)).size)
        if text.islower() and not question.text.islower():
            rarity /= 4  # the asker uses capitals, and gave this none
        named[sources] = np.maximum(named[sources], rarity)
    return named
