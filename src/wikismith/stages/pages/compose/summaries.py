"""A document's summary in its own sentences, and how long any lead may be."""

from .. import cues
from ..spec import Claim, Source
from .passages import is_prose, reading_cost, stands_alone

MOST_LEAD_SENTENCES = 3
_LONGEST_LEAD = 480  # characters
_SUMMARY_CANDIDATES = 40
_WORTH_A_PLACE = 1.2


def document_summary(claims: list[Claim], source: Source) -> list[Claim]:
    """A few of a document's own sentences, the one that says most of what it is first."""
    prose = [claim for claim in claims if is_prose(claim) and claim.status != "superseded"]
    summarising = [claim for claim in prose if cues.is_summary_section(claim.section or "")]
    first_section = [claim for claim in summarising if claim.section == summarising[0].section]
    candidates = (first_section or prose)[:_SUMMARY_CANDIDATES]
    title = cues.content_words(source.title) if source.titled else set()

    def worth(place: int) -> float:
        claim = candidates[place]
        return (
            4.0 * bool(cues.describes_its_document(claim.statement))
            + min(3, len(title & cues.content_words(claim.statement)))
            + 1.5 * (claim.kind == "definition")
            + 3.5 / (1 + place)
            - 5.0 * (not stands_alone(claim) and not cues.describes_its_document(claim.statement))
            - 3.0 * claim.statement.endswith(":")
            - 2.0 * claim.is_procedure
            - 2.0 * (len(claim.statement) < 45 and place > 0)
            - reading_cost(claim) / 2
        )

    ranked = sorted(range(len(candidates)), key=lambda place: -worth(place))
    chosen: list[Claim] = []
    for place in ranked[: 2 * MOST_LEAD_SENTENCES]:
        if not chosen or (
            worth(place) > _WORTH_A_PLACE
            and not candidates[place].points_elsewhere
            and has_room(chosen, candidates[place])
        ):
            chosen.append(candidates[place])
    return chosen


def has_room(lead: list[Claim], claim: Claim) -> bool:
    return len(lead) < MOST_LEAD_SENTENCES and length_of([*lead, claim]) <= _LONGEST_LEAD


def length_of(claims: list[Claim]) -> int:
    return sum(len(claim.statement) for claim in claims)
