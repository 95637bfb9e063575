"""wiki_site: a published snapshot as a static site."""

from html import escape
from pathlib import Path

from ...core.files import write_if_changed
from ...store.tables import View
from ..context import Context


def export(view: View, folder: Path, context: Context) -> dict[str, int]:
    """Bring `folder` up to a published snapshot. Returns counts."""
    titles = view.read("pages", "title")["title"]
    write_if_changed(folder / "index.html", "".join(f"<p>{escape(title)}</p>" for title in titles).encode())
    return {"pages": len(titles)}
