"""Runs of claims that are read together, and how much each is worth to a page."""

from collections import Counter
from dataclasses import dataclass
from itertools import groupby

from .. import cues
from ..spec import Claim, Source

_SAME_SOURCE_PENALTY = 0.6
_NOT_PROSE = ("field", "row", "code")


@dataclass(eq=False)
class Passage:
    claims: list[Claim]
    source: Source
    key: Claim  # the claim for which the passage is on the page
    worth: float = 0

    @property
    def length(self) -> int:
        return sum(len(claim.statement) for claim in self.claims)


def is_prose(claim: Claim) -> bool:
    return claim.block_kind not in _NOT_PROSE


def stands_alone(claim: Claim) -> bool:
    text = claim.statement
    leans = claim.continues and not claim.opens_with_its_document
    return is_prose(claim) and not leans and not text.endswith((":", "?")) and not is_fragment(claim)


def is_fragment(claim: Claim) -> bool:
    return claim.block_kind in ("item", "step") and (
        claim.statement[:1].islower() or claim.statement[-1:].isalnum()
    )


def reading_cost(claim: Claim) -> float:
    """What makes a sentence hard to read away from its document."""
    text = claim.statement
    return (
        max(0, len(text) - 240) / 90
        + 1.5 * (len(text) < 30)
        + text.count("`") / 5
        + 1.5 * claim.points_elsewhere
        + 1.5 * ("://" in text)
        + 1.0 * claim.has_own_voice
    )


def find_passages(claims: list[Claim], sources: dict[str, Source], names: list[str]) -> list[Passage]:
    """The passages around the claims that are about the subject, the worthiest first."""
    lower_names = [name.lower() for name in names]
    passages = []
    for (source_page, _), run in groupby(claims, key=lambda claim: claim.place):
        members = list(run)
        if about := [claim for claim in members if claim.role == "about"]:
            key = max(about, key=lambda claim: claim.weight)
            passage = Passage(members, sources[source_page], key)
            passage.worth = _worth(passage, lower_names)
            passages.append(passage)
    passages.sort(key=by_worth)
    taken: Counter[str] = Counter()
    for passage in passages:
        passage.worth -= min(_SAME_SOURCE_PENALTY * taken[passage.source.page], 5)
        taken[passage.source.page] += 1
    return sorted(passages, key=by_worth)


def by_worth(passage: Passage) -> tuple[float, int, str]:
    return -round(passage.worth, 3), passage.key.fingerprint, passage.key.date or ""


def _worth(passage: Passage, lower_names: list[str]) -> float:
    first, last, key = passage.claims[0], passage.claims[-1], passage.key
    heading = (key.section or "").lower()
    title = passage.source.title.lower() if passage.source.titled else ""
    return (
        key.weight * (key.surface is not None or not key.opens_with_its_document)
        - 2.0 * bool(cues.is_aside(heading))
        - 3.0 * (not is_prose(key))
        + 1.5 * any(name in heading for name in lower_names)
        + 2.0 * any(name in title for name in lower_names)
        + 2.0 * bool(cues.is_summary_section(heading))
        - 4.0 * (not stands_alone(first) and not first.statement.endswith(":") and not key.is_procedure)
        - 5.0 * last.statement.endswith(":")
        - reading_cost(key)
        - 0.3 * (len(passage.claims) - 1)
    )


class Said:
    """What a page has said so far, to keep it from saying the same again in fewer or equal words."""

    def __init__(self) -> None:
        self._bits: dict[str, int] = {}
        self._words: dict[Claim, int] = {}
        self._claims: list[tuple[int, Claim]] = []

    def words(self, claim: Claim) -> int:
        """Its content words as the bits of a number, which compare much faster than sets."""
        if claim not in self._words:
            bits = self._bits
            found = cues.content_words(claim.statement)
            self._words[claim] = sum(
                [bits.get(word) or bits.setdefault(word, 1 << len(bits)) for word in found]
            )
        return self._words[claim]

    def add(self, claim: Claim) -> bool:
        """Whether the claim is news."""
        words = self.words(claim)
        for known, earlier in self._claims:
            if words & known == words and _says_the_same(claim, earlier):
                return False
        self._claims.append((words, claim))
        return True


def _says_the_same(claim: Claim, earlier: Claim) -> bool:
    """The same words may say something else: negated, or with who and whom the other way round."""
    if (claim.status, claim.attributed_to) != (earlier.status, earlier.attributed_to):
        return False
    remaining = iter(cues.words(earlier.statement))
    in_order = all(word in remaining for word in cues.words(claim.statement))
    return in_order and bool(cues.is_negated(claim.statement)) == bool(cues.is_negated(earlier.statement))
