"""Settings and markup files, kept as they are: they can be searched, but they state no claims."""

from ..core.documents import Document
from .blocks import code
from .interface import RawFile


def read(file: RawFile) -> Document:
    blocks, line = [], 1
    for stanza in file.text.split("\n\n"):
        blocks.append(code(stanza, line + len(stanza) - len(stanza.lstrip("\n"))))
        line += stanza.count("\n") + 2
    return Document(tuple(blocks))
