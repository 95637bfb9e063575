"""One Slack message as blocks."""

import html
import re
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Annotated, Any

import msgspec

from ..core.documents import Block, BlockKind, Link
from .blocks import squeeze

_NOTICE = re.compile(
    r"(channel|group)_(join|leave|name|archive|unarchive)|bot_(add|remove)|(un)?pinned_item|tombstone"
)
_REFERENCE = re.compile(r"<([^<>|\s]+)(?:\|([^<>]*))?>")
_EMPHASIS = re.compile(r"`[^`]*`|(?<![\w*])([*_])(?=\S)([^*_\n`]{1,300})(?<=\S)\1(?![\w*])")
_EMOJI = re.compile(r"(?<![\w:]):(?:[a-z][\w+-]*|[+-]1|100):(?::skin-tone-\d:)?(?!\w)")
_MARKER = re.compile(r"([•◦*-]|\d{1,2}[.)]|>) +")


class Message(msgspec.Struct):
    ts: Annotated[str, msgspec.Meta(pattern=r"^\d{1,10}(\.\d+)?$")]
    text: str | None = None
    thread_ts: str | None = None
    subtype: str | None = None
    user: str | None = None
    username: str | None = None
    user_profile: dict[str, Any] | None = None
    bot_profile: dict[str, Any] | None = None
    attachments: list[dict[str, Any]] | None = None
    blocks: list[dict[str, Any]] | None = None


def user_names(directory: str, messages: list[Message]) -> dict[str, str]:
    names = {each.user: _name(each.user_profile) for each in messages if each.user and each.user_profile}
    try:
        users = msgspec.json.decode(directory, type=list[dict[str, Any]])
    except msgspec.DecodeError:
        users = []
    return names | {str(user.get("id")): _name(user) for user in users}


def _name(user: dict[str, Any]) -> str:
    profile = user.get("profile") or user
    return str(
        user.get("real_name")
        or profile.get("real_name")
        or profile.get("display_name")
        or user.get("name", "")
    )


def message_blocks(message: Message, names: dict[str, str]) -> Iterator[Block]:
    if message.subtype and _NOTICE.fullmatch(message.subtype):
        return
    sent = datetime.fromtimestamp(float(message.ts), UTC).isoformat(" ", "minutes")
    date, locator = sent[:10], f"message of {sent[:16]} UTC"
    speaker = (
        names.get(message.user or "")
        or message.username
        or _name(message.bot_profile or {})
        or message.user
        or ""
    )
    # Apps often say everything in an attachment. A person's attachments are previews of links.
    text = message.text or "\n".join(
        str(attachment.get("text") or attachment.get("fallback") or "")
        for attachment in message.attachments or ()
    )
    text = text or "\n".join(_layout_texts(message.blocks))
    for at, part in enumerate(text.split("```")):
        if at % 2:
            yield Block("code", html.unescape(part).strip(), locator=locator, speaker=speaker, date=date)
            continue
        for line in part.split("\n"):
            kind, words, links = _line(line, names)
            if words:
                yield Block(kind, words, locator=locator, speaker=speaker, date=date, links=links)


def _layout_texts(value: object) -> Iterator[str]:
    """Workflows and apps may post only a layout of sections."""
    if isinstance(value, list):
        yield from (text for inner in value for text in _layout_texts(inner))
    elif isinstance(value, dict) and value.get("type") != "actions":
        if isinstance(text := value.get("text"), str):
            yield text
        yield from _layout_texts([value.get(key) for key in ("text", "fields", "elements")])


def _line(source: str, names: dict[str, str]) -> tuple[BlockKind, str, tuple[Link, ...]]:
    links = []

    def resolve(match: re.Match[str]) -> str:
        target, label = match[1], match[2]
        if target[0] == "@":
            return names.get(target[1:]) or label or target
        if target[0] in "#!":
            return f"#{label or target[1:]}" if target[0] == "#" else label or f"@{target[1:]}"
        if label:
            links.append(Link(html.unescape(label), html.unescape(target)))
        return label or target.removeprefix("mailto:")

    text = _EMPHASIS.sub(lambda match: match[2] or match[0], source)
    text = squeeze(html.unescape(_EMOJI.sub("", _REFERENCE.sub(resolve, text))))
    kind: BlockKind = "paragraph"
    if marker := _MARKER.match(text):
        kind, text = (
            "quote" if marker[1] == ">" else "step" if marker[1][0].isdigit() else "item",
            text[marker.end() :],
        )
    return kind, text, tuple(links)
