"""The model as tasks see it: the record first, and a purchase only for what it lacks."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ..store.record import Record
from ..store.record.replies import Reply, attach_requests, stored_replies
from .calls import Call
from .prompting import accept
from .seam import UNREADABLE, CutOff, Done, Request, Result, Unfinished

# Given calls and how many replies the record held for each key: says why each that is left got no reply.
Obtain = Callable[[Sequence[Call], Mapping[str, int]], Mapping[str, Unfinished]]
NOT_ASKED = Unfinished("pending", "no model has been asked yet")


@dataclass(frozen=True)
class RecordedModel:
    record: Record
    prepare: Callable[[Request[Any]], Call]
    obtain: Obtain | None  # None if nothing may be bought
    read_only: bool
    used: set[str]
    refreshing_for: str | None  # a build that wants no replies but its own
    unrefreshed: Callable[[Unfinished], None]

    def ask(self, requests: Sequence[Request[Result]]) -> list[Done[Result] | Unfinished]:
        calls = [self.prepare(request) for request in requests]
        stored = stored_replies(self.record, {call.key for call in calls})
        self.used.update(stored)
        if not self.read_only:
            attach_requests(self.record, {c.key: c.request.content for c in calls if c.key in stored})
        found: list[Done[Result] | Unfinished | str] = [
            _in_use(call, stored.get(call.key, ())) for call in calls
        ]

        wanted = {}
        for at, (call, outcome) in enumerate(zip(calls, found, strict=True)):
            missing = isinstance(outcome, str)
            if missing or self.refreshing_for not in (None, stored[call.key][0].build_id):
                if len(call.pictures()) == len(call.request.images):
                    wanted[call.key] = call.objecting(outcome) if isinstance(outcome, str) else call
                elif missing:
                    found[at] = UNREADABLE
        problems: Mapping[str, Unfinished] = {}
        if wanted and self.obtain:
            problems = self.obtain(list(wanted.values()), {key: len(each) for key, each in stored.items()})
            stored = stored_replies(self.record, wanted)
            found = [
                _in_use(call, stored.get(call.key, ())) if call.key in wanted else outcome
                for call, outcome in zip(calls, found, strict=True)
            ]

        outcomes: list[Done[Result] | Unfinished] = []
        for call, outcome in zip(calls, found, strict=True):
            if call.key in problems and not isinstance(outcome, str):
                self.unrefreshed(problems[call.key])
            outcomes.append(problems.get(call.key, NOT_ASKED) if isinstance(outcome, str) else outcome)
        return outcomes


def _in_use(call: Call, replies: Sequence[Reply]) -> Done[Any] | CutOff | str:
    """The newest acceptable reply, or else the objection to the newest, which is empty if there is none.

    Batches and imports store their replies unchecked, since only the task that asks can check them.
    """
    objections = []
    for reply in replies:
        if reply.cut_off and call.request.splittable:
            return CutOff("failed", "the reply was cut off")
        try:
            return Done(accept(call.request, reply.text), reply.model)
        except ValueError as error:
            objections.append("it was cut off" if reply.cut_off else str(error))
    return objections[0] if objections else ""
