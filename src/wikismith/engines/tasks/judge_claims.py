"""The task `judge`, for claims: whether two statements about one thing can both be true."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import msgspec

from ..seam import Done, Model, Request, Task, Unfinished

_MOST_WORDS_IN_A_MATTER = 6


class ClaimPair(NamedTuple):
    subject: str
    first: str
    second: str


class Verdict(msgspec.Struct, frozen=True):
    matter: str
    relation: Literal["compatible", "same", "changed", "contradictory"]


def _offline(_: ClaimPair) -> Verdict:
    return Verdict("", "compatible")


def _check(verdict: Verdict) -> None:
    conflict = verdict.relation in ("changed", "contradictory")
    if conflict and not 0 < len(verdict.matter.split()) <= _MOST_WORDS_IN_A_MATTER:
        raise ValueError("`matter` must name what the statements differ on, in one to four words")


def _with_model(pairs: Sequence[ClaimPair], model: Model) -> list[Done[Verdict] | Unfinished]:
    contents = (f"Subject: {pair.subject}\nA: {pair.first}\nB: {pair.second}" for pair in pairs)
    return model.ask([Request("judge_claims", content, Verdict, _check) for content in contents])


JUDGE_CLAIMS: Task[ClaimPair, Verdict] = Task("judge", _offline, _with_model)
