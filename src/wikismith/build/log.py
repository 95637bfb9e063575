"""log.md: an entry for each snapshot that changed what an audience sees."""

from ..stages.context import Context
from ..store.manifests import Manifest, snapshot_name
from ..store.record import Record
from ..store.record.log import LogEntry, add_log_entry, log_entries
from ..store.tables import View


def record_log_entry(context: Context, manifest: Manifest, view: View) -> str:
    """Add the entry unless it is there. Returns a subject line for the wiki's commit."""
    entries = log_entries(context.record, view.audience)
    summary = ", ".join(f"{view.count(table):,} {table}" for table in ("sources", "claims", "pages"))
    if not entries or entries[-1].snapshot != snapshot_name(view):
        markdown = f"## [{manifest.published_at[:10]}] build | {summary}\n"
        position = entries[-1].position + 1 if entries else 1
        add_log_entry(context.record, LogEntry(view.audience, position, snapshot_name(view), markdown))
    return f"build: {summary}"


def render_log(record: Record, audience: str) -> str:
    return "\n".join(["# Log\n", *(entry.markdown for entry in log_entries(record, audience))])
