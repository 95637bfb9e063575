"""Search: FTS5 finds the words, the question's names find titles and aliases, and a walk follows links."""

from typing import Literal, get_args

from msgspec import structs

from ...core.errors import Refused
from ..as_of import last_day
from .corpus import Corpus
from .hits import Found, Hit, as_hit, claims_of
from .matching import Matches
from .pages import page_hits
from .question import read_question
from .walk import walk
from .weights import WEIGHTS

Grouping = Literal["claim", "source", "page"]
MOST_HITS = 1000
_FEWEST_SOURCES_READ = 10

__all__ = ["Corpus", "Grouping", "MOST_HITS", "Hit", "search"]


def search(
    corpus: Corpus, query: str, k: int = 10, by: Grouping = "claim", as_of: str | None = None
) -> list[Hit]:
    if not 1 <= k <= MOST_HITS:
        raise Refused(f"The number of hits must be from 1 to {MOST_HITS}, not {k}.")
    if by not in get_args(Grouping):
        raise Refused(f"Hits can be grouped by claim, source or page, not by {by!r}.")
    dated = as_of is not None
    question = read_question(corpus, query, None if as_of is None else last_day(as_of))
    if not question.terms or not corpus.size:
        return []
    matches = Matches(corpus, question, WEIGHTS)
    reached = walk(corpus, question, matches, max(k, _FEWEST_SOURCES_READ), WEIGHTS)
    if by == "source":
        groups = claims_of(corpus, question, matches, reached[:k], 1, dated)
        firsts = (
            group[0]._replace(score=step.score / reached[0].score)
            for step, group in zip(reached, groups, strict=False)
            if group
        )
        return [as_hit(corpus, found, dated) for found in firsts]

    each = k if len(reached) < k else min(k, 12)
    groups = claims_of(corpus, question, matches, reached, each, dated)
    claims = _without_repeats(
        sorted((found for group in groups for found in group), key=lambda found: -found.score)
    )
    if by == "claim":
        return [as_hit(corpus, found, dated) for found in claims[:k]]
    return [
        structs.replace(as_hit(corpus, found, dated), page=page)
        for page, found in page_hits(corpus, question, claims)[:k]
    ]


def _without_repeats(ranked: list[Found]) -> list[Found]:
    """One of each set of claims that say the same."""
    distinct: dict[str, Found] = {}
    for found in ranked:
        distinct.setdefault(found.unit.duplicate_of or found.unit.claim_id or found.unit.quote, found)
    return list(distinct.values())
