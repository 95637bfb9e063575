"""The task `judge`, for names: whether two of them stand for one thing."""

from collections.abc import Sequence
from typing import Literal

import msgspec

from ..seam import Done, Model, Request, Task, Unfinished

Verdict = Literal["same", "different", "unsure"]


class NameInUse(msgspec.Struct, frozen=True):
    name: str
    statements: tuple[str, ...]


class NamePair(msgspec.Struct, frozen=True):
    first: NameInUse
    second: NameInUse


class Reply(msgspec.Struct, frozen=True):
    reason: str
    verdict: Verdict


def _offline(_: NamePair) -> Verdict:
    return "unsure"


def _with_model(pairs: Sequence[NamePair], model: Model) -> list[Done[Verdict] | Unfinished]:
    requests = [Request("same_thing", msgspec.json.encode(pair).decode(), Reply) for pair in pairs]
    return [
        outcome if isinstance(outcome, Unfinished) else Done(outcome.result.verdict, outcome.model)
        for outcome in model.ask(requests)
    ]


SAME_THING: Task[NamePair, Verdict] = Task("judge", _offline, _with_model)
