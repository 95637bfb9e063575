"""Whether the best claims are about the question at all. benchmarks/retrieval.py measures this."""

import re
from itertools import groupby

import numpy as np

from ...engines.offline.lexicon import HEADS
from ...store.index.reading import Ids
from ...store.index.words import phrase
from ..search import Corpus
from ..search.corpus import Scores
from ..search.hits import Found
from ..search.question import Question, Term
from ..search.wording import STOP_WORDS, words_of

_CLAIMS_WEIGHED = 3
_WITHOUT_ITS_NAMES = 0.2  # what is left of the support when the sources have none of the question's names
# A long question has more incidental words, so a smaller share of them is asked for.
_SHARE_OF_ONE_WORD, _FALL_WITH_LENGTH = 0.46, 0.25
_FEW_WORDS = 2
_ENDS_A_NAME = re.compile(r"[,;:?!|()\"“”]|['’]s\b|\s['‘]|['’]\s")


def is_supported(corpus: Corpus, question: Question, ranked: list[Found]) -> bool:
    if not ranked:
        return False
    best = ranked[:_CLAIMS_WEIGHED]
    has = np.max([words_held(corpus, question, found) for found in best], axis=0)
    asked = [held for held, term in zip(has, question.terms, strict=True) if _is_an_ordinary_word(term)]
    if 0 < len(asked) <= _FEW_WORDS and not any(asked):
        return False  # they are about the thing named, but not about what is asked of it
    names = [
        any(corpus.within(found.source, corpus.index.matching(phrase(name))).size for found in best)
        or _is_an_alias(corpus, name)
        for name in _proper_names(question.text)
    ]
    shares = word_shares(question)
    support = shares @ has * (_WITHOUT_ITS_NAMES + (1 - _WITHOUT_ITS_NAMES) * np.mean(names or [True]))
    return bool(support >= _SHARE_OF_ONE_WORD / max(int(np.count_nonzero(shares)), 1) ** _FALL_WITH_LENGTH)


def _is_an_ordinary_word(term: Term) -> bool:
    return not (term.is_phrase or term.is_framing or term.is_capitalised)


def _only_points(term: Term) -> bool:
    """People ask about "the company" where the sources give its name."""
    return not term.units.size and HEADS.get(term.text) in ("organisation", "system")


def word_shares(question: Question) -> Scores:
    """How much of the question each term is: the rarer, the more."""
    counted = [not (term.is_phrase or term.is_framing or _only_points(term)) for term in question.terms]
    weights = question.rarities * counted
    shares: Scores = weights / (weights.sum() or 1)
    return shares


def words_held(corpus: Corpus, question: Question, found: Found) -> Scores:
    """For each term, whether the claim or its source's title has it."""
    places = {found.unit.id, found.stands_for, corpus.title_unit(found.source)}
    return np.array([any(_has(term.units, place) for place in places) for term in question.terms], np.float64)


def _has(units: Ids, unit_id: int | None) -> bool:
    return unit_id is not None and unit_id in units[units.searchsorted(unit_id) :][:1]


def _is_an_alias(corpus: Corpus, name: str) -> bool:
    entity = corpus.catalog.entity(name)
    return entity is not None and entity.name.casefold() != name.casefold()


def _proper_names(text: str) -> list[str]:
    """Runs of capitalised words. The first word has its capital anyway, and so do all in a headline."""
    if text.istitle() or text.isupper():
        return []
    parts = _ENDS_A_NAME.split(text.partition(" ")[2])
    return [
        " ".join(run)
        for part in parts
        for is_name, run in groupby(
            words_of(part), lambda word: word[0].isupper() and word.lower() not in STOP_WORDS
        )
        if is_name
    ]
