"""The steps that lead on from one source: the documents that it names, and the names that it shares."""

from typing import NamedTuple

import numpy as np

from ...store.index.reading import Ids
from ...store.index.words import entity_term, phrase
from .corpus import PLACE_MASK, Corpus, Scores
from .matching import Matches, best, weighted
from .question import Question
from .weights import Weights
from .wording import name_key

_OPENING_SENTENCES = 3
_MATCHING_SENTENCES = 6
_MOST_NAMES = 24
_LONGEST_CITED_TITLE = 6  # words; no source is looked for that repeats a longer one
_COMMON_NAME = 1500  # a name in more sentences than this leads everywhere, and so nowhere


class Link(NamedTuple):
    origin: int
    name: str
    units: Ids  # where the name stands
    targets: Ids
    strengths: Scores


class _Name(NamedTuple):
    text: str
    entity_id: str | None
    documents: list[int]  # the sources that are called this
    relevance: float


def links_from(
    corpus: Corpus, question: Question, matches: Matches, source: int, weights: Weights
) -> list[Link]:
    asked = f" {name_key(question.text)} "
    links = []
    for key, name in list(_names(corpus, question, matches, source, weights).items())[:_MOST_NAMES]:
        if f" {key} " in asked:  # the words of the question have been counted already
            continue
        expression = phrase(name.text) + (f" OR {entity_term(name.entity_id)}" if name.entity_id else "")
        units = corpus.index.matching(expression, _COMMON_NAME)
        if units.size == _COMMON_NAME:
            continue
        units = question.admitted(units)
        owners = corpus.owners(units)
        targets = np.array(sorted({*owners.tolist(), *name.documents}), dtype=np.int64)
        kinds = np.full(targets.size, weights.name_link)
        kinds[targets.searchsorted(owners[units & PLACE_MASK == 0])] = weights.in_title_link
        kinds[targets.searchsorted(name.documents)] = weights.title_link
        links.append(
            Link(source, name.text, units, targets, kinds * name.relevance * corpus.rarity(targets.size))
        )
    return links


def _names(
    corpus: Corpus, question: Question, matches: Matches, source: int, weights: Weights
) -> dict[str, _Name]:
    """The names in the source's opening and in its sentences that match, the most relevant first."""
    sentences = matches.sentences(np.array([source]))
    scores = weighted(matches.term_weights, sentences.has) * (sentences.ids & PLACE_MASK > 0)
    relevance = {
        int(sentences.ids[at]): scores[at] / scores.max() for at in best(scores, _MATCHING_SENTENCES)
    }
    opening = (
        corpus.title_unit(source) + 1 + np.arange(_OPENING_SENTENCES + _MATCHING_SENTENCES - len(relevance))
    )
    for unit_id in question.admitted(opening).tolist():
        relevance.setdefault(unit_id, 0)

    title = corpus.short_title(source)
    names = {name_key(title): _Name(title, None, [], 1)} if len(title.split()) <= _LONGEST_CITED_TITLE else {}
    for unit in corpus.index.units(relevance):
        weight = weights.aside + (1 - weights.aside) * relevance[unit.id]
        for text, documents in corpus.titles_in(unit.statement or unit.quote):
            if not text.islower():
                names.setdefault(name_key(text), _Name(text, None, documents, weight))
        for entity_id, text in unit.mentions():
            documents = [corpus.entity_sources[entity_id]] if entity_id in corpus.entity_sources else []
            names.setdefault(name_key(text), _Name(text, entity_id, documents, weight))
    names.pop("", None)
    return names
