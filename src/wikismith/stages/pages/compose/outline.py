"""Which of its claims a page shows, and in what capacity."""

from dataclasses import dataclass, field
from itertools import pairwise

from ..spec import Claim, Source, Spec
from .leads import entity_lead, topic_lead
from .passages import Passage, Said, by_worth, find_passages, is_fragment, is_prose
from .summaries import document_summary

ARTICLE_CLAIMS = 50  # the lead and the body; with its timeline, a model writes from about 60
_FURTHER_CLAIMS = 30
_LONGEST_BODY = 7000  # characters
_SHORT_BODY = 18  # passages; beyond them, only those that read well go in
_HOME_BONUS = 2
_ALIKE = 0.65  # the share of their words that two sentences have in common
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
        objections = [claim for claim in spec.claims if claim.role == "context"]
        outline.body = [Passage([claim], outline.sources[claim.source_page], claim) for claim in objections]
        changes = [claim for claim in spec.claims if claim.changes_something and claim.status == "current"]
        outline.events = sorted(changes, key=lambda claim: (when(claim), claim.fingerprint))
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
    else:
        outline.lead = topic_lead(passages) if header.kind == "topic" else entity_lead(passages, spec)
    if outline.lead and not document:
        # The source that says what the subject is has most to say about it.
        for passage in passages:
            passage.worth += _HOME_BONUS * (passage.source.page == outline.lead[0].source_page)
        passages.sort(key=by_worth)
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
    weightiest = sorted(
        dated, key=lambda claim: (claim.status == "superseded" or claim.changes_something, claim.weight)
    )
    return sorted(weightiest[-_MOST_EVENTS:], key=dated.index)


def _is_event(claim: Claim) -> bool:
    concerns_subject = claim.weight > 0 or claim.changes_something
    return (
        concerns_subject
        and bool(claim.event_date)
        and claim.kind in ("fact", "definition")
        and is_prose(claim)
    )


def when(claim: Claim) -> str:
    return claim.event_date or claim.date or ""


def _fill(outline: Outline, passages: list[Passage]) -> None:
    said = Said()
    elsewhere = {*outline.lead, *outline.events}
    for claim in (*outline.lead, *(event for event in outline.events if event.status == "current")):
        said.add(claim)
    room, further_room = ARTICLE_CLAIMS - len(outline.lead), _FURTHER_CLAIMS
    length = 0
    patterns: list[int] = []
    for passage in passages:
        if further_room <= 0:
            break
        news = [
            claim
            for claim in passage.claims
            if claim.role == "about" and claim not in elsewhere and said.add(claim)
        ]
        if not news:
            continue
        if not passage.key.is_procedure:
            passage.claims = _trimmed(passage.claims, news)
        is_cut_short = passage.claims[-1].statement.endswith(":")
        reads_well = not is_cut_short and (passage.worth > -2 or len(outline.body) < _SHORT_BODY)
        words = said.words(passage.key)
        fits = len(passage.claims) <= room and length < _LONGEST_BODY
        if reads_well and fits and not _is_worn(words, patterns):
            outline.body.append(passage)
            patterns.append(words)
            room -= len(passage.claims)
            length += passage.length
        else:
            outline.further.append(passage)
            further_room -= len(passage.claims)


def _is_worn(words: int, patterns: list[int]) -> bool:
    """Many sources fill in one form. Two sentences of each pattern are enough for the body."""
    fewest = _ALIKE * words.bit_count()
    close = [other for other in patterns if (words & other).bit_count() > fewest]
    return sum((words & other).bit_count() > _ALIKE * (words | other).bit_count() for other in close) >= 2


def _trimmed(claims: list[Claim], news: list[Claim]) -> list[Claim]:
    """Without what the page has said already, and without a list's lead-in, unless the news leans on them."""
    if len(claims) == 1 or news[0].continues:
        return claims
    is_list = claims[0].statement.endswith(":") and claims[0].block != claims[-1].block
    is_whole = all(later.block - earlier.block <= 1 for earlier, later in pairwise(claims))
    if is_list and (any(map(is_fragment, claims[1:])) or (claims[0] is news[0] and is_whole)):
        return claims
    rest = claims[claims.index(news[0]) :]
    rest = [claim for claim in rest if claim in news or claim.role != "about"]
    return rest[1:] if is_list and rest[0] is claims[0] and len(rest) > 1 else rest
