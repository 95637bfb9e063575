"""A claim that a search has found, and its public form."""

from typing import NamedTuple

import numpy as np

from ...store.index.reading import Unit
from ...store.index.words import definition_term
from ..evidence import Evidence, evidence_fields
from .corpus import Corpus
from .matching import Matches, weighted
from .question import Question

_SUPERSEDED = 0.8  # what a claim keeps of its score
_DEFINITIONS_SHOWN = 2


class Hit(Evidence, frozen=True, kw_only=True):
    score: float
    via: list[str] = []  # the path that led here: a source, a name in it, the next source, and so on


class Found(NamedTuple):
    unit: Unit
    source: int
    score: float
    via: list[str]
    stands_for: int | None = None  # the superseded unit whose rank it took


def with_successors(corpus: Corpus, found: Found) -> list[Found]:
    """What replaced a claim takes its rank, since it may well say it in other words."""
    if found.unit.status != "superseded":
        return [found]
    lowered, unit = found._replace(score=found.score * _SUPERSEDED), corpus.index.successor(found.unit)
    if unit.status == "superseded":
        return [lowered]
    source = int(corpus.owners(np.array([unit.id]))[0])
    via = [*found.via, "superseded by", corpus.sources[source].path]
    return [Found(unit, source, found.score, via, found.unit.id), lowered]


def definitions(corpus: Corpus, question: Question, matches: Matches, score: float) -> list[Found]:
    """For a question that is only a name: what that is, from the sources that say most about it."""
    if not question.is_a_name:
        return []
    ids = question.admitted(corpus.index.matching(" OR ".join(map(definition_term, question.entity_ids))))
    owners = corpus.owners(ids)
    order = np.lexsort((ids, owners, -weighted(matches.term_weights, matches.in_source)[owners]))[
        :_DEFINITIONS_SHOWN
    ]
    units = corpus.index.units(ids[order].tolist())
    return [
        Found(unit, source, score, [corpus.sources[source].path])
        for unit, source in zip(units, owners[order].tolist(), strict=True)
    ]


def as_hit(corpus: Corpus, question: Question, found: Found) -> Hit:
    fields = evidence_fields(corpus.sources[found.source], found.unit._asdict())
    if question.day and fields["status"] == "superseded":
        fields["status"] = "current"  # it was, on that day
    return Hit(**fields, score=round(found.score, 4), via=found.via)
