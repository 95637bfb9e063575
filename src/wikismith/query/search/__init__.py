"""Search: FTS5 finds the words, the question's names find titles and aliases, and a walk follows links."""

from typing import Literal, get_args

from msgspec import structs

from ...core.errors import Refused
from ..as_of import last_day
from .claims import claims_of
from .corpus import Corpus
from .guided import guided_walk
from .hits import Found, Hit, as_hit, definitions, with_successors
from .matching import Matches
from .pages import page_hits
from .question import Question, read_question
from .walk import Reached, walk
from .weights import WEIGHTS

__all__ = ["MOST_HITS", "Corpus", "Grouping", "Hit", "ranked_claims", "search"]

Grouping = Literal["claim", "source", "page"]
MOST_HITS = 1000
_SOURCES_READ = range(10, 201)  # for claims and pages: as many as there are hits, within these bounds
_CLAIMS_READ = 2000  # over all of those sources


def search(
    corpus: Corpus, query: str, k: int = 10, by: Grouping = "claim", as_of: str | None = None
) -> list[Hit]:
    if not 1 <= k <= MOST_HITS:
        raise Refused(f"The number of hits must be from 1 to {MOST_HITS}, not {k}.")
    if by not in get_args(Grouping):
        raise Refused(f"Hits can be grouped by claim, source or page, not by {by!r}.")
    question = read_question(corpus, query, None if as_of is None else last_day(as_of))
    if by == "source":
        return [as_hit(corpus, question, found) for found in _ranked_sources(corpus, question, k)]
    claims = ranked_claims(corpus, question, k)
    if by == "claim":
        return [as_hit(corpus, question, found) for found in claims[:k]]
    pages = page_hits(corpus, question, claims)[:k]
    return [structs.replace(as_hit(corpus, question, found), page=page) for page, found in pages]


def ranked_claims(corpus: Corpus, question: Question, count: int) -> list[Found]:
    """At least `count` if there are that many, and only one of each set of claims that say the same."""
    if not question.terms or not corpus.size:
        return []
    matches = Matches(corpus, question, WEIGHTS)
    reached = _reach(corpus, question, matches, min(max(count, _SOURCES_READ[0]), _SOURCES_READ[-1]))
    groups = claims_of(corpus, question, matches, reached, min(count, _CLAIMS_READ // max(len(reached), 1)))
    claims = [found for group in groups for found in group]
    claims[:0] = definitions(corpus, question, matches, max((found.score for found in claims), default=1))
    if not question.day:
        claims = [each for found in claims for each in with_successors(corpus, found)]
    distinct: dict[str, Found] = {}
    for found in sorted(claims, key=lambda found: -found.score):
        distinct.setdefault(found.unit.duplicate_of or found.unit.claim_id or found.unit.quote, found)
    return list(distinct.values())


def _ranked_sources(corpus: Corpus, question: Question, count: int) -> list[Found]:
    """The best claim of each."""
    if not question.terms or not corpus.size:
        return []
    matches = Matches(corpus, question, WEIGHTS)
    reached = _reach(corpus, question, matches, count)
    groups = zip(reached, claims_of(corpus, question, matches, reached, 1), strict=True)
    return [group[0]._replace(score=step.score / reached[0].score) for step, group in groups if group]


def _reach(corpus: Corpus, question: Question, matches: Matches, count: int) -> list[Reached]:
    if corpus.passages:
        return guided_walk(corpus, corpus.passages, question, matches, count, WEIGHTS)
    return walk(corpus, question, matches, count, WEIGHTS)
