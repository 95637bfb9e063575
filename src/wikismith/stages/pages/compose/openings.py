"""A page's first paragraph, when no model has written one."""

from ....core.markdown import escape
from .. import cues
from ..spec import Claim, Source
from .outline import Outline
from .pen import Pen, listing, spoken_date

_MOST_NAMED = 4


def opening(pen: Pen, outline: Outline) -> tuple[list[str], str]:
    """The lead's blocks, and its gist as plain text."""
    header = outline.spec.header
    if document := outline.document:
        return _document_opening(pen, outline, document)
    if outline.lead:
        first, *rest = outline.lead
        text = " ".join([pen.sentence(first, bold=first.surface), *map(pen.sentence, rest)])
        if any(cues.speaks_in_its_own_voice(claim.statement) for claim in outline.lead[:1]):
            text = f"From {pen.dated_source(pen.sources[first.source_page])}: {text}"
        return [text], first.statement
    if header.kind == "overview":
        return [], "The main subjects and documents, what has changed and what is disputed."
    if header.kind == "topic":
        return _topic_opening(pen, outline)
    return _plain_opening(pen, outline)


def gist_of(lead: list[Claim]) -> Claim:
    return next(
        (claim for claim in lead if claim.role == "own" and cues.describes_its_document(claim.statement)),
        lead[0],
    )


def _document_opening(pen: Pen, outline: Outline, document: Source) -> tuple[list[str], str]:
    if document.is_agent_note:
        return ["*Reported by an agent. This is a note, not a document.*"], "A note filed by an agent."
    gist = gist_of(outline.lead) if outline.lead else None
    summary = pen.sentences(outline.lead)
    if outline.spec.header.kind == "source":
        return [summary] if summary else [], gist.statement if gist else ""
    titled = f", {pen.link(document.page, document.title)}," if document.title != document.label else ""
    kind = "a document" if titled else pen.link(document.page, "a document")
    author = f" by {escape(document.author)}" if document.author else ""
    dated = f"{',' if author else ''} dated {escape(spoken_date(document.date))}" if document.date else ""
    identity = f"**{escape(outline.spec.header.title)}**{titled} is {kind}{author}{dated}."
    text = f"{identity} In its own words: {summary}" if summary else identity
    return [text], " ".join(filter(None, [f"{document.title}." if titled else "", gist and gist.statement]))


def _topic_opening(pen: Pen, outline: Outline) -> tuple[list[str], str]:
    header = outline.spec.header
    if header.sides:
        gist = f"What the sources say of {listing(header.sides)}, side by side."
    else:
        gist = f"What the sources say on the topic “{header.title}”."
    gist = f"{header.brief[:1].upper()}{header.brief[1:].rstrip('.')}." if header.brief else gist
    is_empty = not (outline.body or outline.events or outline.reported)
    return [f"*{escape(gist)}*", *(["No source speaks of this yet."] if is_empty else [])], gist


def _plain_opening(pen: Pen, outline: Outline) -> tuple[list[str], str]:
    """No sentence says what the subject is, so the page says only where it comes up."""
    title = outline.spec.header.title
    claims = [*(passage.key for passage in outline.body), *outline.fields, *outline.events]
    claims = claims or [
        claim for claim in outline.spec.claims if not pen.sources[claim.source_page].is_agent_note
    ]
    if not claims:
        return [f"**{escape(title)}** is named only in agents' notes."], "Named only in agents' notes."
    first_in_each: dict[str, Claim] = {}
    for claim in claims:
        first_in_each.setdefault(claim.source_page, claim)
    named = [(pen.sources[page], claim) for page, claim in first_in_each.items()]
    more = ["other sources"] if len(named) > _MOST_NAMED else []
    linked = [f"{pen.source(source)}{pen.cite(claim)}" for source, claim in named[:_MOST_NAMED]]
    plain = [source.label for source, _ in named[:_MOST_NAMED]]
    return [
        f"**{escape(title)}** is named in {listing([*linked, *more])}."
    ], f"Named in {listing([*plain, *more])}."
