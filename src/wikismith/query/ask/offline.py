"""With no model: the best evidence, arranged and cited, or the admission that there is none."""

from ..evidence import Evidence
from ..search import Corpus, ranked_claims
from ..search.claims import is_a_heading
from ..search.hits import Found, as_hit
from ..search.question import Question, read_question
from .answer import Answer, cited_answer
from .changes import DISPUTED, EARLIER, other_sides, quoted
from .support import is_supported, word_shares, words_held

_CANDIDATES = 20
_MOST_POINTS = 6
# Shares of the best score.
_NEARLY_AS_GOOD = 0.86  # shown even if it has no new word of the question
_WORTH_RECALLING = 0.6  # for what is no longer true
_WORTH_SHOWING = 0.4
_NEW_SHARE = 0.1  # of the question, that a weaker claim must add


def answer_offline(corpus: Corpus, text: str, day: str | None = None) -> Answer:
    question = read_question(corpus, text, day)
    candidates = ranked_claims(corpus, question, _CANDIDATES)[:_CANDIDATES]
    if not is_supported(corpus, question, candidates):
        missing = [term.text for term in question.terms if not term.units.size and not term.is_framing]
        return Answer(text, known=False, missing_words=missing)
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


def _choose(corpus: Corpus, question: Question, candidates: list[Found]) -> list[Found]:
    open_shares = word_shares(question)
    needs_more = open_shares @ words_held(corpus, question, candidates[0]) < 1 - _NEW_SHARE
    chosen: list[Found] = []
    for found in candidates:
        if chosen and is_a_heading(found.unit):
            continue
        standing = found.score / candidates[0].score
        held = words_held(corpus, question, found)
        is_a_hop = len(found.via) > 1 and all(found.source != other.source for other in chosen)
        if (
            standing >= _NEARLY_AS_GOOD
            or (standing >= _WORTH_SHOWING and is_a_hop and needs_more and held.any())
            or (standing >= _WORTH_SHOWING and open_shares @ held >= _NEW_SHARE)
            or (standing >= _WORTH_RECALLING and found.unit.status == "superseded")
        ):
            chosen.append(found)
            open_shares = open_shares * (1 - held)
    return chosen[:_MOST_POINTS]
