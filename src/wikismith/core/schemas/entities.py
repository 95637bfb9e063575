"""Entities, and where claims name them."""

from . import columns

ENTITIES = columns(
    entity_id=str,
    name=str,
    aliases=list[str],
    page=str,  # set by wiki_pages; null while there is too little to say
    category=str,
    source_id=str,  # set when the entity is one of the documents
)

# Every spelling that resolves to an entity, its own name included.
NAMES = columns(name=str, entity_id=str)

# `surface` is the entity's name as it stands in the statement; null if the claim is about the
# entity without naming it, as a header field is about its document.
MENTIONS = columns(claim_id=str, entity_id=str, surface=str, is_subject=bool)

MERGES = columns(entity_id=str, name=str, alias=str, status=str, reason=str, claim_ids=list[str])

# The claims' triples with their names resolved. An id is null for a plain value.
TRIPLES = columns(
    claim_id=str,
    subject=str,
    subject_id=str,
    predicate=str,
    object=str,
    object_id=str,
    valid_from=str,
    valid_to=str,
    replaces=str,
    replaces_id=str,
)
