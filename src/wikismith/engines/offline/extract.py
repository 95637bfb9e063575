"""Claims as verbatim sentences."""

import re

from ...core.claims import Claim, Name, Triple
from ...core.documents import Document
from ...core.sentences import sentence_spans

_PROPER_NAME = re.compile(r"(?<=[a-z,] )[A-Z]\w+(?: [A-Z0-9]\w*)*")


def extract_claims(document: Document) -> list[Claim]:
    claims = []
    for offset, block in document.placed_blocks():
        if block.kind in ("heading", "code", "image"):
            continue
        for start, end in [(0, len(block.text))] if block.cells else sentence_spans(block.text):
            statement = " ".join(block.text[start:end].split())
            names = tuple(Name(name, "proper") for name in _PROPER_NAME.findall(statement))
            triples = tuple(Triple(document.title, key.lower(), value) for key, value in block.cells)
            claims.append(Claim(offset + start, offset + end, statement, names=names, triples=triples))
    return claims
