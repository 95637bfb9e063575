"""From ranked sources to the claims in them that are worth showing."""

from typing import NamedTuple

import numpy as np

from ...store.index.reading import Unit
from ..evidence import Evidence, evidence_fields
from .corpus import Corpus
from .matching import Matches, Sentences, best, weighted
from .question import Question
from .walk import Reached

_SPARE_CANDIDATES = 6
_OPENING_UNITS = 6
_OWN_SHARE = 0.7  # of a claim's score; the rest is its source's
_BRIDGE = 0.25  # for a sentence with the name that led to its source
_SAME_SOURCE = 0.95  # what the second claim of one source keeps; later ones lose less and less
_USUAL_LENGTH = 200  # characters
_HEADING_LENGTH = 60
_SUPERSEDED = 0.8
_WORTH = {"text": 0.8, "heading": 0.5, "definition": 1.1, "field": 0.9}


class Hit(Evidence, frozen=True, kw_only=True):
    score: float
    via: list[str] = []  # the path that led here: a source, a name in it, the next source, and so on


class Found(NamedTuple):
    unit: Unit
    source: int
    score: float
    via: list[str]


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
        own = Sentences(*(rows[..., owners == step.source] for rows in sentences))
        candidates = _candidates(corpus, question, matches, step, own, best_match, each + _SPARE_CANDIDATES)
        units = corpus.index.units(sorted(candidates))
        units = [unit for unit in units if unit.kind != "title"] or units
        standing = (1 - _OWN_SHARE) * step.score / reached[0].score
        scores = {
            unit: (_OWN_SHARE * candidates[unit.id] + standing) * _worth(unit, question) for unit in units
        }
        ranked = sorted(units, key=lambda unit: (-scores[unit], unit.status == "superseded"))[:each]
        groups.append(
            [
                Found(unit, step.source, float(scores[unit] * _SAME_SOURCE ** np.sqrt(place)), via)
                for place, unit in enumerate(ranked)
            ]
        )
    return groups


def _candidates(
    corpus: Corpus,
    question: Question,
    matches: Matches,
    step: Reached,
    own: Sentences,
    best_match: float,
    count: int,
) -> dict[int, float]:
    """Units of one source, and how well each matches."""
    # In a source that a link led to, what counts is the part of the question that was still open.
    term_weights = (matches.term_weights + step.open_weights) / 2 if step.link else matches.term_weights
    scores = weighted(term_weights, (own.has + own.near) / 2) / best_match
    candidates = {int(own.ids[at]): float(scores[at]) for at in best(scores, count)}
    # The title speaks for the opening, and the opening for a source that has none of the words.
    title = corpus.title_unit(step.source)
    opening = question.admitted(title + 1 + np.arange(_OPENING_UNITS)).tolist()
    if title in candidates or not candidates:
        for place, unit_id in enumerate(opening):
            by_title = candidates.get(title, 0) * (0.5 - 0.01 * place)
            candidates[unit_id] = max(candidates.get(unit_id, 0), by_title)
    if step.link:
        for unit_id in corpus.within(step.source, step.link.units)[:count].tolist():
            candidates[unit_id] = candidates.get(unit_id, 0) + _BRIDGE * (1 - candidates.get(unit_id, 0)) / 2
    return candidates


def _worth(unit: Unit, question: Question) -> float:
    length = len(unit.statement or unit.quote)
    kind = "heading" if unit.kind == "text" and length < _HEADING_LENGTH else unit.kind
    worth = _WORTH.get(kind, 1) * _WORTH.get(unit.block_kind or "", 1)
    return float(worth * min(1, _USUAL_LENGTH / max(length, 1)) ** 0.12)


def with_successors(corpus: Corpus, found: Found) -> list[Found]:
    """What replaced a claim takes its rank, since it may well say it in other words."""
    if found.unit.status != "superseded":
        return [found]
    lowered, unit = found._replace(score=found.score * _SUPERSEDED), corpus.index.successor(found.unit)
    if unit.status == "superseded":
        return [lowered]
    source = int(corpus.owners(np.array([unit.id]))[0])
    return [
        Found(unit, source, found.score, [*found.via, "superseded by", corpus.sources[source].path]),
        lowered,
    ]


def as_hit(corpus: Corpus, question: Question, found: Found) -> Hit:
    fields = evidence_fields(corpus.sources[found.source], found.unit._asdict())
    if question.day and fields["status"] == "superseded":
        fields["status"] = "current"  # it was, on that day
    return Hit(**fields, score=round(found.score, 4), via=found.via)
