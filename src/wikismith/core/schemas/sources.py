"""Sources, their revisions and their chunks."""

from . import columns

SOURCES = columns(
    source_id=str,
    path=str,
    title=str,
    titled=bool,  # false when the title is only the file's name, which must stay out of prompts
    date=str,
    scope=str,
    trust=str,
    status=str,  # ok, skipped, failed, pending
    reason=str,
    format=str,
    author=str,
    url=str,
    aliases=list[str],
    tags=list[str],
    text_hash=str,
    text=str,
)

# A row for what each source is now (age 0), and for its earlier revisions (age 1, 2, ...).
REVISIONS = columns(**SOURCES, revision_id=str, age=int, first_seen=str, document_hash=str, document=str)

CHUNKS = columns(chunk_id=str, source_id=str, char_start=int, char_end=int, text=str)
REVISION_CHUNKS = columns(**CHUNKS, revision_id=str)

# Work that an engine has not finished. `item` is a source's path, a page's path or the like.
UNFINISHED = columns(task=str, item=str, status=str, reason=str)
