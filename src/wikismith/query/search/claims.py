"""From ranked sources to the claims in them that are worth showing."""

import math

import numpy as np

from ...store.index.reading import Unit
from .corpus import Corpus
from .hits import Found
from .matching import Matches, Sentences, best, weighted
from .question import Question
from .walk import Reached

_SPARE_CANDIDATES = 6
_OWN_SHARE = 0.75  # of a claim's score; the rest is its source's
_UNDER_A_HEADING, _FURTHER_DOWN = 0.8, 0.97  # what a claim gets of the match of a title or heading above it
_UNITS_UNDER_A_TITLE, _UNITS_UNDER_A_HEADING = 8, 3
_BRIDGE = 0.12  # for a sentence with the name that led to its source
_BORROWED = 0.8  # the least that a source's best claim gets, if a link or a model chose the source
_SAME_SOURCE = 0.95  # what the second claim of one source keeps; later ones lose less and less
_USUAL_LENGTH, _HEADING_LENGTH = 200, 60  # characters
_WORTH = {"text": 0.8, "heading": 0.5, "field": 0.75}
_ON_THE_SUBJECT, _IN_THE_GRAPH = 1.1, 1.05


def claims_of(
    corpus: Corpus, question: Question, matches: Matches, reached: list[Reached], each: int
) -> list[list[Found]]:
    """For each source its best claims, with scores that compare across sources."""
    sentences = matches.sentences(np.array([step.source for step in reached], dtype=np.int64))
    best_match = weighted(matches.term_weights, sentences.near).max(initial=1e-9)
    owners = corpus.owners(sentences.ids)
    paths: dict[int, list[str]] = {}
    groups = []
    for step in reached:
        way_here = [*paths[step.link.origin], step.link.name] if step.link else []
        via = paths[step.source] = [*way_here, corpus.sources[step.source].path]
        # In a source that a link led to, what counts is the part of the question that was still open.
        term_weights = (matches.term_weights + step.open_weights) / 2 if step.link else matches.term_weights
        is_own = owners == step.source
        own = Sentences(sentences.ids[is_own], sentences.has[:, is_own], sentences.near[:, is_own])
        match = weighted(term_weights / best_match, (own.has + own.near) / 2)
        matched = {int(own.ids[at]): float(match[at]) for at in best(match, each + _SPARE_CANDIDATES)}
        candidates = _candidates(corpus, question, step, matched)

        standing = math.sqrt(step.score / reached[0].score)  # the walk marks later choices down
        lift = (
            max(1, _BORROWED * standing / max(candidates.values(), default=1))
            if step.link or step.passage
            else 1
        )
        scores = {
            unit: (_OWN_SHARE * score * lift + (1 - _OWN_SHARE) * standing) * _worth(unit, question)
            for unit, score in candidates.items()
        }
        ranked = sorted(scores, key=lambda unit: (-scores[unit], unit.status == "superseded", unit.id))[:each]
        groups.append(
            [
                Found(unit, step.source, scores[unit] * _SAME_SOURCE ** math.sqrt(place), via)
                for place, unit in enumerate(ranked)
            ]
        )
    return groups


def _candidates(
    corpus: Corpus, question: Question, step: Reached, matched: dict[int, float]
) -> dict[Unit, float]:
    """The units that match, those under a title or heading that does, and those with the linking name."""
    title = corpus.title_unit(step.source)
    scores = dict(matched)

    def pass_down(heading: int, count: int, score: float) -> None:
        for place, unit_id in enumerate(question.admitted(heading + 1 + np.arange(count)).tolist()):
            scores[unit_id] = max(scores.get(unit_id, 0), score * _UNDER_A_HEADING * _FURTHER_DOWN**place)

    units = corpus.index.units(matched)
    for unit in units:
        if unit.id == title or is_a_heading(unit):
            pass_down(
                unit.id,
                _UNITS_UNDER_A_TITLE if unit.id == title else _UNITS_UNDER_A_HEADING,
                matched[unit.id],
            )
    if step.passage:
        pass_down(step.passage - 1, _UNITS_UNDER_A_HEADING, max([_BRIDGE, *matched.values()]))
    elif not matched:  # the opening speaks for a source that has none of the words
        pass_down(title, _UNITS_UNDER_A_TITLE, _BRIDGE)
    if step.link:
        for unit_id in corpus.within(step.source, step.link.units)[:_SPARE_CANDIDATES].tolist():
            scores[unit_id] = scores.get(unit_id, 0) + _BRIDGE
    units += corpus.index.units(scores.keys() - matched.keys())
    # A title that is not in the text is no quote.
    return {unit: scores[unit.id] for unit in units if unit.id != title}


def is_a_heading(unit: Unit) -> bool:
    return unit.kind == "text" and len(unit.quote) < _HEADING_LENGTH


def _worth(unit: Unit, question: Question) -> float:
    worth = _WORTH.get("heading" if is_a_heading(unit) else unit.kind, 1) * _WORTH.get(
        unit.block_kind or "", 1
    )
    if unit.subject_id in question.entity_ids:
        worth *= _ON_THE_SUBJECT * (_IN_THE_GRAPH if unit.has_triples else 1)
    return float(worth * min(1, _USUAL_LENGTH / max(len(unit.statement or unit.quote), 1)) ** 0.12)
