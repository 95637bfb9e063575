"""Writes one file of the site from its spec."""

from pathlib import Path

import msgspec

from ...core.files import write_if_changed
from .layout import fill


def write_file(job: tuple[Path, str, str]) -> bool:
    """Whether the file had to change."""
    folder, file, spec = job
    # Data is loaded as scripts, which works from a plain folder too, where fetch does not.
    content = (
        f"wikiData({msgspec.json.encode(file).decode()},{spec})\n" if file.endswith(".js") else _page(spec)
    )
    return write_if_changed(folder / file, content.encode())


def _page(spec: str) -> str:
    from .markup import to_html

    page = msgspec.json.decode(spec)
    root = "../" * page["path"].count("/")
    return fill("page", root=root, body=to_html(page["markdown"], root), **page)
