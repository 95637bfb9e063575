"""The engine `exchange`: requests go out and replies come back as files in OpenAI's batch format."""

import re
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import msgspec

from ..core.errors import Refused
from ..store.record import Record
from ..store.record.batches import OUTBOX, Outgoing, add_to_outbox, outbox
from ..store.record.calls import CALLS
from ..store.record.replies import Reply, add_reply, stored_replies
from .calls import Answer, Call
from .prompting import DOCUMENT_PROMPTS, unfenced
from .seam import Unfinished
from .transports.chat import chat_answer, chat_body

_KEY = re.compile(r"[0-9a-f]{32}")


class Exported(msgspec.Struct, frozen=True):
    requests: int
    by_task: dict[str, int]
    held_back: int


class Imported(msgspec.Struct, frozen=True):
    replies: int
    already_there: int
    rejected: list[str]


class _Response(msgspec.Struct):
    body: Any = None
    status_code: int = 200


class _Line(msgspec.Struct):
    custom_id: str
    response: _Response | None = None
    error: Any = None


def queue_for_exchange(record: Record, calls: Sequence[Call]) -> dict[str, Unfinished]:
    def outgoing(call: Call) -> Outgoing:
        body = msgspec.json.encode(chat_body(call)).decode()
        return Outgoing(call.key, call.task, call.request.prompt, call.request.content, body)

    def waiting(call: Call) -> Unfinished:
        if call.objection:
            return Unfinished("failed", f"the imported reply was not accepted: {call.objection}"[:300])
        return Unfinished("pending", "waits for a reply; run `wikismith exchange export`")

    add_to_outbox(record, map(outgoing, calls))
    return {call.key: waiting(call) for call in calls}


def export_requests(record: Record, model: str | None, everything: bool) -> tuple[bytes, Exported]:
    """What the last build asked for. Work across documents is held back while it may still change."""
    waiting = outbox(record)
    chosen = (not everything and [each for each in waiting if each.prompt in DOCUMENT_PROMPTS]) or waiting
    lines = []
    for each in chosen:
        body = msgspec.json.decode(each.body)
        body["model"] = model or body["model"] or "default"
        lines.append({"custom_id": each.key, "method": "POST", "url": "/v1/chat/completions", "body": body})
    by_task = dict(Counter(each.task for each in chosen))
    return msgspec.json.Encoder().encode_lines(lines), Exported(
        len(chosen), by_task, len(waiting) - len(chosen)
    )


def import_replies(record: Record, files: Iterable[Path], model: str | None) -> Imported:
    """Needs no earlier build. The next build checks each reply against its request."""
    answers, rejected = {}, []
    for place, line in _lines(files):
        try:
            key, answer = _read_line(line, model)
            answers[key] = answer
        except (ValueError, msgspec.DecodeError, RecursionError) as error:
            rejected.append(f"{place}: {error}")
    if rejected and not answers:
        raise Refused(f"No line is a usable reply in OpenAI's batch output format. {rejected[0]}")

    asked = {each.key: each for each in outbox(record)}
    stored = stored_replies(record, answers)
    added = 0
    with record.writing() as connection:
        for key, answer in answers.items():
            cut_off = answer.ending == "cut_off"
            reply = Reply(key, "import", answer.model, "" if cut_off else answer.text, cut_off)
            if reply in stored.get(key, ()):
                continue
            request = asked.get(key)
            add_reply(connection, reply, request.request if request else None)
            connection.execute(OUTBOX.delete().where(OUTBOX.c.key == key))
            connection.execute(CALLS.insert(), _call_row(key, answer, request))
            added += 1
    return Imported(added, len(answers) - added, rejected)


def _lines(files: Iterable[Path]) -> Iterator[tuple[str, str]]:
    for file in files:
        try:
            text = file.read_text(encoding="utf-8-sig")
        except UnicodeDecodeError:
            raise Refused(f"{file} is not UTF-8 text. Save it as UTF-8.") from None
        yield from (
            (f"{file}, line {at}", line) for at, line in enumerate(text.split("\n"), 1) if line.strip()
        )


def _read_line(text: str, model: str | None) -> tuple[str, Answer]:
    line = msgspec.json.decode(text, type=_Line)
    if not _KEY.fullmatch(line.custom_id):
        raise ValueError("its custom_id is not one that `wikismith exchange export` wrote")
    if line.error or (line.response and line.response.status_code != 200):
        raise ValueError(f"it reports an error: {line.error or (line.response and line.response.body)}"[:300])
    if line.response is None:
        raise ValueError("it has no `response`; is this the file of requests?")
    answer = chat_answer(line.response.body, "")
    if answer.ending == "refused":
        raise ValueError("the model refused")
    if answer.ending == "ok":
        msgspec.json.decode(unfenced(answer.text), type=dict)
    if (model or answer.model) in ("", "offline"):  # "offline" marks the claims that need no gate
        raise ValueError("it names no model; give one with --model")
    return line.custom_id, Answer(answer.text, model or answer.model, answer.usage, answer.ending)


def _call_row(key: str, answer: Answer, request: Outgoing | None) -> dict[str, Any]:
    return {
        "build_id": "import",
        "key": key,
        "task": request.task if request else "import",
        "prompt": request.prompt if request else "",
        "engine": "exchange",
        "model": answer.model,
        "status": answer.ending,
        "input_tokens": answer.usage.all_input_tokens,
        "output_tokens": answer.usage.output_tokens,
        "started_at": time.time(),
    }
