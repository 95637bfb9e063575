"""Mailboxes: one item for each thread, so that a new message changes one small source."""

import email
import re
from collections.abc import Iterator
from email.message import Message
from email.utils import mktime_tz, parsedate_tz

from ..core.documents import Block, Document
from ..core.ids import digest
from .interface import Member, RawFile, Unreadable
from .mail import attachments, body_blocks, date_of, header, is_reply, sender, topic

_SEPARATOR = re.compile(rb"^(?:\xef\xbb\xbf)?From \S[^\n]*\n(?=[\w-]+:)", re.MULTILINE)
_ESCAPED_FROM = re.compile(rb"^>(>*From )", re.MULTILINE)
_MESSAGE_ID = re.compile(r"<[^<>\s]+>")


def read(file: RawFile) -> Iterator[Member]:
    data = file.text.encode() if b"\0" in file.data[:4] else file.data
    pieces = [piece for piece in _SEPARATOR.split(data) if piece.strip()]
    messages = [email.message_from_bytes(_ESCAPED_FROM.sub(rb"\1", piece)) for piece in pieces]
    del pieces
    if not any(message.keys() for message in messages):
        raise Unreadable("damaged: it holds no mail. Export the mailbox again.")
    for thread in _threads(sorted(messages, key=_sent_at)):
        file.heartbeat()
        first = thread[0]
        words = re.sub(r"[\W_]+", " ", topic(first))[:60].strip() or "no subject"
        name = f"{date_of(first)} {words} {digest(_identity(first), length=6)}".strip()
        yield Member(name, _document(thread), "mail")
        for message in thread:
            yield from (member._replace(name=f"{name}/{member.name}") for member in attachments(message))


def _document(thread: list[Message]) -> Document | Unreadable:
    blocks: list[Block] = []
    problem = None
    for message in thread:
        try:
            blocks += body_blocks(message)
        except Unreadable as error:
            problem = error
    if problem and not blocks:
        return problem
    first = thread[0]
    heading = Block("heading", topic(first), level=1, locator="header")
    return Document(
        (heading, *blocks), topic(first), date_of(first), sender(first), notice=str(problem or "")
    )


def _sent_at(message: Message) -> int:
    parts = parsedate_tz(header(message, "Date"))
    try:
        return mktime_tz((*parts[:9], parts[9] or 0)) if parts else 0
    except (ValueError, OverflowError):
        return 0


def _identity(message: Message) -> str:
    return header(message, "Message-ID") or digest(message.as_bytes())


def _threads(messages: list[Message]) -> list[list[Message]]:
    threads: list[list[Message]] = []
    by_id: dict[str, list[Message]] = {}
    by_topic: dict[str, list[Message]] = {}
    seen: set[str] = set()
    for message in messages:
        if (identity := _identity(message)) in seen:
            continue
        seen.add(identity)
        parents = _MESSAGE_ID.findall(f"{header(message, 'References')} {header(message, 'In-Reply-To')}")
        thread = next((by_id[parent] for parent in parents if parent in by_id), None)
        if thread is None and is_reply(message):
            thread = by_topic.get(topic(message).lower())
        if thread is None:
            threads.append(thread := [])
        thread.append(message)
        by_topic[topic(message).lower()] = thread
        for known in (identity, *parents):
            by_id.setdefault(known, thread)
    return threads
