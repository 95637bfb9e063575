"""What an HTTP error means for a call, in words that hold no key."""

import os
import re
from collections.abc import Iterable, Mapping

from ...core.errors import Refused
from ..calls import Answer, Fault, Usage

_OUT_OF_MONEY = re.compile(
    r"spend[ _]limit|usage[ _]limit|credit[ _]balance|insufficient[ _](quota|credit)|billing", re.IGNORECASE
)
_TOO_LONG = re.compile(r"too[ _]long|context[ _](length|size|window)", re.IGNORECASE)
_LONGEST_MESSAGE = 200


def named_key(variable: str) -> str:
    if key := os.environ.get(variable, "").strip():
        return sendable(key, variable)
    raise Refused(f"{variable} is not set. Set it to the key that wikismith.toml expects there.")


def sendable(key: str, variable: str) -> str:
    """HTTP libraries quote a header that they cannot send, which would put the key in a log."""
    if not (key.isascii() and key.isprintable() and key == key.strip()):
        raise Refused(f"{variable} holds a space, a line break or a character that no key has. Set it again.")
    return key


def error_outcome(
    status: int,
    code: str,
    message: str,
    headers: Mapping[str, str],
    *,
    model: str,
    variable: str,
    secrets: Iterable[str | None],
) -> Answer:
    """Raises, except for a request that is too long: like a reply that is cut off, it may be split."""
    for secret in filter(None, secrets):
        message = message.replace(secret, "[key]")
    message = " ".join(message.split())[:_LONGEST_MESSAGE]
    said = f"the server answered {status}: {message}"
    if status == 402 or (status in (400, 403, 429) and _OUT_OF_MONEY.search(f"{code} {message}")):
        raise Fault("exhausted", f"the account's spend limit is reached ({message})")
    if status in (401, 403):
        raise Refused(f"The model's server did not accept the key ({status}). Check {variable}.")
    if status == 404:
        raise Refused(f"The server has no model {model!r} ({message}). Check [models] in wikismith.toml.")
    if status in (429, 503, 529):
        raise Fault("busy", said, retry_after=_seconds(headers.get("retry-after", "")))
    if status in (408, 409) or status >= 500:
        raise Fault("passing", said)
    if status == 413 or _TOO_LONG.search(f"{code} {message}"):
        return Answer("", model, Usage(), "cut_off")
    raise Fault("lasting", said)


def _seconds(header: str) -> float | None:
    return float(header) if re.fullmatch(r"\d+(\.\d+)?", header) else None
