"""The wiki's pages, and what lint finds in them."""

from . import columns

PAGES = columns(
    path=str,
    title=str,
    kind=str,  # source, entity, concept, topic, answer, index, overview, lint
    claim_ids=list[str],
    summary=str,
    about=str,  # the id of the page's entity or source
    links=list[str],  # paths of the pages that it links to
    model=str,
    markdown=str,
)

# Pages that are rendered from their claims because a model's prose failed the gate twice.
REJECTED_PROSE = columns(page=str, reason=str)

# Files under wiki/notes/ that appear in no page.
STRAY_NOTES = columns(path=str, reason=str)

FINDINGS = columns(rule=str, severity=str, page=str, message=str, claim_ids=list[str])  # error, warning, info
