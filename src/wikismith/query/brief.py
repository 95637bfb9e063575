"""The current claims that matter most to a task, cited, within a budget of tokens."""

import math

import msgspec

from ..core.errors import Refused
from .search import MOST_HITS, Corpus, Hit, search

FEWEST_TOKENS = 20
_TOKENS_IN_A_SHORT_CLAIM = 15
_WEAKEST_SHARE = 0.25  # of the best score; a briefing is not padded to fill its budget
_AGENTS_FIRST = 1.15  # what an agent learned the hard way is in no document


class Brief(msgspec.Struct, frozen=True):
    task: str
    text: str
    tokens: int  # estimated
    claims: list[Hit]


def estimate_tokens(text: str) -> int:
    """On the high side for common tokenizers: a token for three bytes of ASCII, or two of other text."""
    plain = len(text.encode("ascii", "ignore"))
    return math.ceil(plain / 3 + (len(text.encode(errors="replace")) - plain) / 2)


def brief(corpus: Corpus, task: str, tokens: int = 1000) -> Brief:
    if tokens < FEWEST_TOKENS:
        raise Refused(f"A briefing needs at least {FEWEST_TOKENS} tokens, not {tokens}.")
    task = task.encode(errors="replace").decode()
    hits = search(corpus, task, min(MOST_HITS, 40 + tokens // _TOKENS_IN_A_SHORT_CLAIM))
    current = [hit for hit in hits if hit.claim_id and hit.status != "superseded"]
    current.sort(key=lambda hit: -hit.score * (_AGENTS_FIRST if hit.from_agent else 1))
    sections: dict[str, list[Hit]] = {}
    spent = 0
    for hit in current:
        cost = estimate_tokens(_line(hit) + ("" if hit.source in sections else _heading(hit)))
        if hit.score >= _WEAKEST_SHARE * current[0].score and spent + cost <= tokens:
            sections.setdefault(hit.source, []).append(hit)
            spent += cost
    text = "".join(_heading(hits[0]) + "".join(map(_line, hits)) for hits in sections.values()).strip()
    if not text:
        text = "No relevant claim fits the budget." if current else "The wiki has nothing on this."
    return Brief(task, text, estimate_tokens(text), [hit for hits in sections.values() for hit in hits])


def _heading(hit: Hit) -> str:
    return f"\n{hit.source} ({hit.date}):\n" if hit.date else f"\n{hit.source}:\n"


def _line(hit: Hit) -> str:
    caveats = f"({'; '.join(hit.caveats)}) " if hit.caveats else ""
    return f"- {caveats}{hit.statement} [{hit.claim_id}]\n"
