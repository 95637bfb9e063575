"""With no model: the best evidence, arranged and cited, or the admission that there is none."""

import numpy as np

from ..evidence import Evidence
from ..search import Corpus, ranked_claims
from ..search.corpus import Scores
from ..search.hits import Found, as_hit
from ..search.question import Question, read_question
from .answer import Answer, cited_answer
from .changes import DISPUTED, EARLIER, other_sides, quoted

_CANDIDATES = 30
_MOST_POINTS = 6
_NEARLY_AS_GOOD = 0.85  # of the best score: shown even if it has no new word of the question
_WORTH_SHOWING = 0.4
_NEW_SHARE = 0.08  # of the question, that a weaker claim must add
ENOUGH_SUPPORT = 0.5


def answer_offline(corpus: Corpus, text: str, day: str | None = None) -> Answer:
    question = read_question(corpus, text, day)
    candidates = ranked_claims(corpus, question, _CANDIDATES)[:_CANDIDATES]
    if support(corpus, question, candidates) < ENOUGH_SUPPORT:
        return Answer(text, known=False)
    evidence: list[Evidence] = [
        as_hit(corpus, question, found) for found in _choose(corpus, question, candidates)
    ]
    evidence += other_sides(corpus.catalog, evidence)
    headings = {"disputed": DISPUTED, "superseded": EARLIER}
    points = [
        quoted(each, number, headings.get(each.status or "", "")) for number, each in enumerate(evidence, 1)
    ]
    # A dispute leads when the best evidence is a side of it. What no longer holds comes last.
    order = [points[0].heading if points[0].heading == DISPUTED else "", "", DISPUTED, EARLIER]
    return cited_answer(text, sorted(points, key=lambda point: order.index(point.heading)), evidence)


def support(corpus: Corpus, question: Question, candidates: list[Found]) -> float:
    """The share of the question's words, by rarity, that the best claims have between them."""
    if not candidates:
        return 0
    held = np.max([_words_held(corpus, question, found) for found in candidates[:10]], axis=0)
    return float(_shares(question) @ held)


def _shares(question: Question) -> Scores:
    weights = question.rarities * [not term.is_phrase for term in question.terms]
    return weights / weights.sum()


def _words_held(corpus: Corpus, question: Question, found: Found) -> Scores:
    """For each term, whether the claim or its source's title has it."""
    places = (found.unit.id, corpus.title_unit(found.source))
    return np.array(
        [np.isin(places, corpus.within(found.source, term.units)).any() for term in question.terms], float
    )


def _choose(corpus: Corpus, question: Question, candidates: list[Found]) -> list[Found]:
    open_shares = _shares(question)
    chosen: list[Found] = []
    for found in candidates:
        standing = found.score / candidates[0].score
        held = _words_held(corpus, question, found)
        follows_on = len(found.via) > 1 and all(found.source != other.source for other in chosen)
        adds = open_shares @ held >= _NEW_SHARE or (follows_on and standing > 0.6)
        was_replaced = any(found.unit.superseded_by == other.unit.claim_id is not None for other in chosen)
        if standing >= _NEARLY_AS_GOOD or was_replaced or (adds and standing >= _WORTH_SHOWING):
            chosen.append(found)
            open_shares = open_shares * (1 - held)
    return chosen[:_MOST_POINTS]
