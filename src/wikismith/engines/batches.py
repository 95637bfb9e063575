"""Message Batches: sent by one build, and taken in by a later one or by the sensor."""

import time
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from typing import TYPE_CHECKING

import msgspec
import sqlalchemy as sa

from ..core.errors import Refused
from ..core.options import BuildOptions
from ..core.settings.models import ModelSettings
from ..store.record import Record, now
from ..store.record.batches import BATCHED, BATCHES, batched_prompts, open_batches
from ..store.record.calls import CALLS, spend
from ..store.record.replies import Reply, add_reply, pack, unpack
from .budget import Budget, OverCap
from .calls import Answer, Call, Fault, Usage
from .prompting import DOCUMENT_PROMPTS
from .routes import Route
from .seam import Unfinished

if TYPE_CHECKING:
    from .transports.claude import Claude

_MOST_REQUESTS = 10_000
_MOST_BYTES = 100_000_000  # the service takes 256 MB, and JSON adds to what is counted here
_DAY_SECONDS = 24 * 3600


def can_batch(route: Route, settings: ModelSettings) -> bool:
    if route.engine == "claude" and settings.platform != "anthropic":
        raise Refused(f"The platform {settings.platform} has no Message Batches. Build without --batch.")
    return route.engine == "claude"


def waiting_in(batch_id: str) -> Unfinished:
    return Unfinished("pending", f"waits in the batch {batch_id}; build again when it has ended")


def submit_batches(
    record: Record, budget: Budget, settings: ModelSettings, options: BuildOptions, calls: Sequence[Call]
) -> dict[str, Unfinished]:
    """What each call now waits for."""
    if calls[0].request.prompt not in DOCUMENT_PROMPTS and batched_prompts(record) & DOCUMENT_PROMPTS:
        held = Unfinished("pending", "waits for sources that are still in a batch, which may change it")
        return {call.key: held for call in calls}
    # The sensor builds whenever a batch ends, so a request that always fails would go round for ever.
    recent = sa.select(CALLS.c.key).where(CALLS.c.batched, CALLS.c.started_at > time.time() - _DAY_SECONDS)
    tries = Counter(key for (key,) in record.select(recent))
    worn_out = Unfinished("failed", "today's batches gave no usable reply; build without --batch to see why")
    outcomes = {call.key: worn_out for call in calls if tries[call.key] > settings.retries}
    for part in _parts([call for call in calls if call.key not in outcomes]):
        with closing(_connect(part[0].route, settings)) as claude:
            outcomes |= _submit(record, budget, options, claude, part)
    return outcomes


def _parts(calls: Sequence[Call]) -> list[list[Call]]:
    parts: list[list[Call]] = []
    size = 0
    for call in sorted(calls, key=lambda call: repr(call.route)):
        own = len(call.system) + len(call.content.encode()) + sum(len(data) for _, data in call.pictures())
        size += own
        if (
            not parts
            or parts[-1][0].route != call.route
            or len(parts[-1]) == _MOST_REQUESTS
            or size > _MOST_BYTES
        ):
            parts.append([])
            size = own
        parts[-1].append(call)
    return parts


def _submit(
    record: Record, budget: Budget, options: BuildOptions, claude: "Claude", calls: list[Call]
) -> dict[str, Unfinished]:
    outcomes, numbers = {}, {}
    with record.writing() as connection:
        for at, call in enumerate(calls):
            reservation = budget.reserve(connection, call, batched=True)
            if isinstance(reservation, OverCap):
                outcomes = {call.key: Unfinished("pending", reservation.reason) for call in calls[at:]}
                break
            numbers[call.key] = reservation.number
    calls = calls[: len(numbers)]
    if not calls:
        return outcomes
    try:
        batch_id = claude.submit(calls)
    except (Fault, Refused) as error:
        with record.writing() as connection:
            for number in numbers.values():
                budget.settle(connection, number, "error", Usage())
        if isinstance(error, Refused):
            raise
        return outcomes | dict.fromkeys(numbers, Unfinished("pending", f"the batch was not taken: {error}"))
    with record.writing() as connection:
        route = calls[0].route
        where = {"base_url": route.base_url, "api_key_variable": route.api_key_variable}
        by = {"build_id": budget.build_id, "options": msgspec.json.encode(options).decode()}
        connection.execute(BATCHES.insert(), {"batch_id": batch_id, "submitted_at": now(), **where, **by})
        for call in calls:
            request = {"prompt": call.request.prompt, "request": pack(call.request.content)}
            row = {"batch_id": batch_id, "key": call.key, "call": numbers[call.key], **request}
            connection.execute(BATCHED.insert(), row)
        held = sa.select(BATCHED.c.call).where(BATCHED.c.batch_id == batch_id)
        connection.execute(CALLS.update().where(CALLS.c.number.in_(held)).values(holder=None))
    return outcomes | dict.fromkeys(numbers, waiting_in(batch_id))


def collect_batches(record: Record, settings: ModelSettings) -> list[str]:
    """Takes in the batches that have ended, and returns their ids. What got no reply is asked again."""
    collected = []
    for batch in open_batches(record):
        route = Route("claude", "", batch.base_url, batch.api_key_variable)
        with closing(_connect(route, settings)) as claude:
            try:
                answers = claude.results(batch.batch_id)
            except Fault:
                continue  # its requests stay pending, and the next look tries again
        if answers is not None:
            _take_in(record, Budget(settings, ""), batch.batch_id, answers)
            collected.append(batch.batch_id)
    return collected


def follow_up(record: Record, batch_id: str) -> BuildOptions:
    """How to go on unattended, within the limits that the build which sent this batch was given."""
    batch = record.select(BATCHES.select().where(BATCHES.c.batch_id == batch_id))[0]
    given = msgspec.json.decode(batch.options, type=BuildOptions)
    left = 0.0 if given.sample else given.max_cost
    if left:
        spent = spend(record, batch.build_id)
        left = max(0.0, left - spent.cost_usd - spent.reserved_usd)
    return BuildOptions(engine=given.engine, max_cost=left, batch=True)


def _take_in(record: Record, budget: Budget, batch_id: str, answers: dict[str, Answer]) -> None:
    with record.writing() as connection:
        for row in connection.execute(BATCHED.select().where(BATCHED.c.batch_id == batch_id)).all():
            answer = answers.get(row.key)
            if answer is None:
                budget.settle(connection, row.call, "error", Usage())
                continue
            budget.settle(connection, row.call, answer.ending, answer.usage)
            if answer.ending != "refused" and row.request is not None:
                cut_off = answer.ending == "cut_off"
                reply = Reply(row.key, batch_id, answer.model, "" if cut_off else answer.text, cut_off)
                add_reply(connection, reply, unpack(row.request))
        connection.execute(BATCHED.delete().where(BATCHED.c.batch_id == batch_id))
        connection.execute(BATCHES.update().where(BATCHES.c.batch_id == batch_id).values(collected_at=now()))


def _connect(route: Route, settings: ModelSettings) -> "Claude":
    from .transports.claude import Claude

    return Claude(route, settings)
