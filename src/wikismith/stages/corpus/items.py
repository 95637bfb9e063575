"""One row for each thing that was read: a file, or an item inside an archive, mailbox or export."""

from pathlib import PurePosixPath
from typing import Any

from ...core.documents import Document, encode_document
from ...core.ids import digest
from ...core.schemas import columns

ITEMS = columns(
    path=str,
    status=str,
    reason=str,
    format=str,
    title=str,
    titled=bool,
    date=str,
    author=str,
    url=str,
    aliases=list[str],
    tags=list[str],
    text_hash=str,
    text=str,
    document_hash=str,
    document=str,
)


def item_row(
    path: str, format: str, document: Document | None, status: str = "ok", reason: str | None = None
) -> dict[str, Any]:
    content = document or Document(())
    text, encoded = content.text, encode_document(content).decode()
    return {
        "path": path,
        "status": status,
        "reason": reason,
        "format": format,
        "title": content.title or PurePosixPath(path).stem,
        "titled": bool(content.title),
        "date": content.date or None,
        "author": content.author or None,
        "url": content.url or None,
        "aliases": content.aliases,
        "tags": content.tags,
        "text_hash": digest(text),
        "text": text,
        "document_hash": digest(encoded) if document else None,
        "document": encoded if document else None,
    }
