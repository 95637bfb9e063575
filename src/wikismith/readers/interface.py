"""What a reader is given, and what it returns."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from ..core.documents import Document
from ..core.settings.reading import ReadingSettings

# The encodings that people still save in. With museum pieces among them, short files are misread.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp874", "koi8-r"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "iso-8859-2"),
    *("cp932", "euc-jp", "iso-2022-jp", "gb18030", "big5", "cp949"),
)
MEGABYTE = 1 << 20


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


def over_limit(what: str, settings: ReadingSettings, key: str) -> Unreadable:
    limit = f"{key} = {getattr(settings, key)}"
    return Unreadable(
        f"{what} ({limit}). If the file is sound, raise that under [reading] in wikismith.toml."
    )


Reader = Callable[[RawFile], Document | Iterable[Member]]


def decode(data: bytes) -> str:
    import chardet

    found = chardet.detect(data, max_bytes=len(data) or 1, prefer_superset=True, include_encodings=_ENCODINGS)
    text = data.decode(found["encoding"] or "utf-8", "replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")
