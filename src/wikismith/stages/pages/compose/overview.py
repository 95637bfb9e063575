"""overview.md: the way into the wiki."""

from ....core.markdown import escape
from . import sections
from .outline import Outline
from .pen import Pen
from .written import Prose

INDEX = "index.md"


def overview_blocks(pen: Pen, outline: Outline, prose: Prose | None) -> list[str]:
    header = outline.spec.header
    blocks = prose.sections() if prose else []
    extent = f"{escape(header.extent)} " if prose else ""
    blocks += [f"{extent}The {pen.link(INDEX, 'index')} lists every page."]
    blocks += sections.owner_notes(pen, header.notes)
    subjects = [claim for claim in outline.lead if claim.side]
    documents = [claim for claim in outline.lead if not claim.side]
    if subjects and not prose:
        blocks += [pen.heading("Main subjects"), "\n".join(f"- {pen.entry(claim)}" for claim in subjects)]
    if header.topics:
        blocks += [pen.heading("Topics"), " · ".join(pen.link(path, title) for path, title in header.topics)]
    blocks += sections.timeline(pen, outline.events, "What has changed")
    if outline.spec.disputes:
        blocks += [pen.heading("Open disputes"), *sections.disputes(pen, outline.spec.disputes)]
    if documents:
        heading = pen.heading("Documents to start with")
        lines = [
            f"- {pen.dated_source(pen.sources[claim.source_page])}"
            + ("" if prose else f": {pen.sentence(claim)}")
            for claim in documents
        ]
        blocks += [heading, "\n".join(lines)]
    return blocks
