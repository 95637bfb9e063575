"""What a reader is given, and what it returns."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from ..core.documents import Document
from ..core.settings.reading import ReadingSettings


class Unreadable(Exception):
    """The file should have been readable. The message starts with the cause, such as "encrypted"."""

    status: Literal["failed", "skipped"] = "failed"


class Skipped(Unreadable):
    """The file is sound, but holds nothing to read."""

    status = "skipped"


@dataclass(frozen=True)
class RawFile:
    data: bytes
    suffix: str = ""  # in lower case, with its dot; the rest of the name must not change what is read
    settings: ReadingSettings = field(default_factory=ReadingSettings)
    # A reader that is slow but getting on, as through a long scan, calls this to restart the time limit.
    heartbeat: Callable[[], None] = lambda: None

    @cached_property
    def text(self) -> str:
        return decode(self.data)


class Member(NamedTuple):
    """One thing in a container: bytes for another reader, a finished document, or why it is neither."""

    name: str  # relative to the container; "" is the container's own text, such as a mail's body
    content: bytes | Document | Unreadable
    format: str = ""  # of a finished document, if not the container's


Reader = Callable[[RawFile], Document | Iterable[Member]]


def decode(data: bytes) -> str:
    from charset_normalizer import from_bytes

    best = from_bytes(data).best()
    if best is None:
        raise Unreadable("damaged: not text in any known encoding. Save it again as UTF-8.")
    return str(best).replace("\r\n", "\n").replace("\r", "\n")
