"""Which of its claims a page shows, and in what capacity."""

from dataclasses import dataclass, field

from .. import cues
from ..spec import Claim, Source, Spec
from .leads import document_summary, entity_lead
from .passages import Passage, Said, find_passages, is_prose

ARTICLE_CLAIMS = 60  # the body of an article, and what a model writes it from
_FURTHER_CLAIMS = 60
_MOST_EVENTS = 16


@dataclass
class Outline:
    spec: Spec
    sources: dict[str, Source]
    own: list[Claim] = field(default_factory=list)  # those of the document that the page is about
    lead: list[Claim] = field(default_factory=list)
    body: list[Passage] = field(default_factory=list)
    further: list[Passage] = field(default_factory=list)
    events: list[Claim] = field(default_factory=list)
    fields: list[Claim] = field(default_factory=list)
    reported: list[Claim] = field(default_factory=list)  # by agents

    @property
    def document(self) -> Source | None:
        """The source that the page is about, if it is about nothing but that."""
        header = self.spec.header
        if header.kind == "source":
            return self.sources[header.path]
        return self.sources.get(header.document or "") if header.category == "document" else None


def make_outline(spec: Spec) -> Outline:
    header = spec.header
    outline = Outline(spec, {source.page: source for source in spec.sources})
    if header.kind == "overview":
        outline.lead = sorted(
            (claim for claim in spec.claims if claim.role == "about"), key=lambda claim: -claim.weight
        )
        outline.events = sorted(
            (
                claim
                for claim in spec.claims
                if claim.event_date and claim.role == "support" and claim.status == "current"
            ),
            key=when,
        )
        return outline
    document = outline.document
    others = []
    for claim in spec.claims:
        if document and claim.source_page == document.page:
            outline.own.append(claim)
        elif outline.sources[claim.source_page].is_agent_note:
            outline.reported += [claim] if claim.role == "about" else []
        elif claim.block_kind == "field":
            outline.fields += [claim] if claim.role == "about" else []
        else:
            others.append(claim)

    in_disputes = {side.claim_id for side in spec.disputes}
    outline.events = _events(others)
    standing = [
        claim for claim in others if claim.status != "superseded" and claim.claim_id not in in_disputes
    ]
    passages = find_passages(standing, outline.sources, [*header.sides, header.title, *header.aliases])
    if document:
        outline.lead = [] if document.is_agent_note else document_summary(outline.own, document)
    elif header.kind in ("entity", "concept"):
        outline.lead = entity_lead(passages)
    _fill(outline, passages)
    return outline


def _events(claims: list[Claim]) -> list[Claim]:
    """What has changed, and the dated events around it, in order. A single date makes no timeline."""
    said = Said()
    dated = [
        claim
        for claim in claims
        if claim.role == "about"
        and (claim.status == "superseded" or (claim.status == "current" and _is_event(claim)))
    ]
    dated.sort(key=lambda claim: (when(claim), claim.fingerprint))
    dated = [claim for claim in dated if said.add(claim)]
    if len(dated) < 3 and not any(claim.status == "superseded" for claim in dated):
        return []
    weightiest = sorted(reversed(dated), key=lambda claim: (claim.status != "superseded", -claim.weight))
    return sorted(weightiest[:_MOST_EVENTS], key=dated.index)


def _is_event(claim: Claim) -> bool:
    return bool(claim.event_date) and claim.kind in ("fact", "definition") and is_prose(claim)


def when(claim: Claim) -> str:
    return claim.event_date or claim.date or ""


def _fill(outline: Outline, passages: list[Passage]) -> None:
    said = Said()
    elsewhere = {*outline.lead, *outline.events}
    for claim in (*outline.lead, *(event for event in outline.events if event.status == "current")):
        said.add(claim)
    room, further_room = ARTICLE_CLAIMS - len(outline.lead), _FURTHER_CLAIMS
    for passage in passages:
        if further_room <= 0:
            break
        news = [claim for claim in passage.claims if claim.role == "about" and claim not in elsewhere]
        if not [claim for claim in news if said.add(claim)]:
            continue
        if not passage.key.is_procedure:
            passage.claims = _without_opening(passage.claims, outline.lead)
        if len(passage.claims) <= room:
            outline.body.append(passage)
            room -= len(passage.claims)
        else:
            outline.further.append(passage)
            further_room -= len(passage.claims)
            room = min(room, 2)


def _without_opening(claims: list[Claim], lead: list[Claim]) -> list[Claim]:
    """A passage leaves out what the lead has said, unless its next sentence leans on that."""
    rest = [claim for claim in claims if claim not in lead]
    return claims if cues.continues(rest[0].statement) else rest
