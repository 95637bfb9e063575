"""One module for each format, each with a `read(RawFile)`. docs/formats.md says how to add one."""

from pathlib import Path

from ..core.documents import Block, Document
from .interface import Member, RawFile, Skipped, Unreadable

__all__ = ["Block", "Document", "Member", "RawFile", "Skipped", "Unreadable", "read_file"]


def read_file(path: Path) -> Document:
    """The first document in a file, read in this process and with no time limit."""
    from ..core.settings import Settings
    from .items import Reading

    item = next(Reading(Settings()).items(path.name, path.read_bytes()))
    if item.document is None:
        raise Unreadable(item.reason)
    return item.document
