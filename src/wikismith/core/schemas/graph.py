"""What conflicts finds, and the graph that follows from it."""

from . import columns
from .claims import CLAIMS

SETTLED_CLAIMS = columns(
    **CLAIMS,
    duplicate_of=str,  # the claim that stands for all that say the same; null for that one
    superseded_by=str,  # a claim's id
    valid_from=str,
    valid_to=str,
)

# One row for each distinct triple and period, with all the claims that support it.
FACTS = columns(
    edge_id=str,
    subject=str,
    subject_id=str,
    predicate=str,
    object=str,
    object_id=str,
    valid_from=str,
    valid_to=str,
    status=str,
    superseded_by=str,  # an edge's id
    claim_ids=list[str],
)

# A row for each side of each dispute.
DISPUTES = columns(
    dispute_id=str, subject=str, subject_id=str, predicate=str, object=str, claim_ids=list[str]
)

# The facts, and the links between pages as the predicate `links_to`.
EDGES = columns(**FACTS, learned_at=str)
