"""From ranked sources to the claims in them that are worth showing."""

from typing import NamedTuple

import numpy as np

from ...store.index.reading import Unit
from ..evidence import Evidence, evidence_fields
from .corpus import PLACE_MASK, Corpus
from .matching import Matches, best, weighted
from .question import Question
from .walk import Reached

_SPARE_CANDIDATES = 8
_OPENING_UNITS = 6
_OWN_SHARE = 0.65  # of a claim's score; the rest is its source's
_SAME_SOURCE = 0.93  # what each further claim of one source keeps
_USUAL_LENGTH = 200  # characters
_WORTH = {"superseded": 0.7, "text": 0.75, "title": 0.3, "definition": 1.1, "field": 0.8}


class Hit(Evidence, frozen=True, kw_only=True):
    score: float
    via: list[str] = []  # the path that led here: a source, a name in it, the next source, and so on


class Found(NamedTuple):
    unit: Unit
    source: int
    score: float
    via: list[str]


def claims_of(
    corpus: Corpus, question: Question, matches: Matches, reached: list[Reached], each: int, dated: bool
) -> list[list[Found]]:
    """For each source its best claims, with scores that compare across sources."""
    if not reached:
        return []
    sentences = matches.sentences(np.array([step.source for step in reached]))
    owners = corpus.owners(sentences.ids)
    own = weighted(matches.term_weights, (sentences.has + sentences.near) / 2)
    paths: dict[int, list[str]] = {}
    groups = []
    for step in reached:
        places = np.flatnonzero(owners == step.source)
        scores = own[places]
        if step.link:  # here, what counts is the part of the question that was still open
            scores = (scores + weighted(step.open_weights, sentences.near[:, places])) / 2
        candidates = {
            int(sentences.ids[places[at]]): scores[at] for at in best(scores, each + _SPARE_CANDIDATES)
        }
        paths[step.source] = [corpus.sources[step.source].path]
        if step.link:
            paths[step.source][:0] = [*paths[step.link.origin], step.link.name]
            for unit_id in corpus.within(step.source, step.link.units)[: each + 1].tolist():
                candidates[unit_id] = candidates.get(unit_id, 0) + own.max(initial=1) / 4
        # Where only the title matches, the opening speaks for the source.
        title = corpus.title_unit(step.source)
        for unit_id in question.admitted(title + 1 + np.arange(_OPENING_UNITS)).tolist():
            candidates.setdefault(unit_id, candidates.get(title, 0) * 0.5 / (unit_id & PLACE_MASK) ** 0.1)

        units = corpus.index.units(candidates)
        units = [unit for unit in units if unit.kind != "title"] or units
        standing = step.score / reached[0].score
        scored = [
            (
                (_OWN_SHARE * candidates[unit.id] / own.max(initial=1e-9) + (1 - _OWN_SHARE) * standing)
                * _worth(unit, dated),
                unit,
            )
            for unit in units
        ]
        scored.sort(key=lambda pair: (-pair[0], pair[1].id))
        groups.append(
            [
                Found(unit, step.source, float(score) * _SAME_SOURCE**place, paths[step.source])
                for place, (score, unit) in enumerate(scored[:each])
            ]
        )
    return groups


def _worth(unit: Unit, dated: bool) -> float:
    length = len(unit.statement or unit.quote)
    brevity = min(1, _USUAL_LENGTH / max(length, 1)) ** 0.12
    heading = 0.6 if unit.kind == "text" and length < 60 else 1
    status = 1 if dated else _WORTH.get(unit.status or "", 1)
    kind = _WORTH.get(unit.kind, 1) * _WORTH.get(unit.block_kind or "", 1)
    return float(kind * status * brevity * heading)


def as_hit(corpus: Corpus, found: Found, dated: bool) -> Hit:
    fields = evidence_fields(corpus.sources[found.source], found.unit._asdict())
    if dated and fields["status"] == "superseded":
        fields["status"] = "current"  # it was, on that day
    return Hit(**fields, score=round(found.score, 4), via=found.via)
