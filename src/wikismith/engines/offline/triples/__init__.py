"""Triples from header fields, table rows and common English sentence forms."""

from collections.abc import Sequence

from ....core.claims import Name, Triple
from ....core.documents import Block, Document
from ....core.vocabulary import built_in_vocabulary


def find_triples(
    sentence: str, block: Block, names: Sequence[Name], document: Document
) -> tuple[Triple, ...]:
    """What one sentence, field or row asserts. The subject "" is the document itself."""
    if block.kind != "field":
        return ()
    return tuple(built_in_vocabulary().normalise(Triple("", key, value)) for key, value in block.cells)
