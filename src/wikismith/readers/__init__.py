"""One module for each format."""

from importlib import import_module
from pathlib import Path

from ..core.documents import Document
from .finishing import finish
from .interface import RawFile


def read_file(path: Path) -> Document:
    module = {".md": "markdown", ".rst": "restructured_text"}.get(path.suffix.lower(), "plain_text")
    return finish(import_module(f".{module}", __name__).read(RawFile(path.read_bytes())), "unknown")
