"""The section in which each passage of an article belongs."""

import re
from collections import Counter
from functools import lru_cache

from ..spec import Header
from .paragraphs import in_reading_order
from .passages import Passage

DESCRIPTION = "Description"
CONTEXT = "In context"
PROCEDURES = "Procedures"
TABLES = "In tables"
_BACKGROUND = "Background"
_HISTORY = "History"
_RULES = "Rules and requirements"
_CONSEQUENCES = "Consequences and risks"
_ALTERNATIVES = "Alternatives considered"
_PLANS = "Plans and proposals"
_VIEWS = "Views"
_ORDER = (
    *(DESCRIPTION, _BACKGROUND, _HISTORY, CONTEXT, _RULES, PROCEDURES),
    *(_CONSEQUENCES, _ALTERNATIVES, _PLANS, _VIEWS, TABLES),
)
# Under another heading, what these hold would be taken for plain fact.
_NEVER_MERGED = (PROCEDURES, _ALTERNATIVES, _PLANS, _VIEWS, TABLES)
_FEWEST_PASSAGES = 3
_LONGEST_PLAIN_SECTION = 8
_MOST_THEMES = 4

_BY_HEADING = (
    (re.compile(r"reject|alternativ|why not|deferred", re.I), _ALTERNATIVES),
    (re.compile(r"\bhistory|timeline|chronolog", re.I), _HISTORY),
    (re.compile(r"motivation|rationale|background|\bcontext|\bcause|\bproblem|^why\b", re.I), _BACKGROUND),
    (
        re.compile(r"consequence|impact|\brisk|implication|drawback|limitation|compatib|trade-?off", re.I),
        _CONSEQUENCES,
    ),
)


def by_aspect(passages: list[Passage]) -> dict[str, list[Passage]]:
    sections: dict[str, list[Passage]] = {aspect: [] for aspect in _ORDER}
    for passage in passages:
        sections[_aspect(passage)].append(passage)
    for aspect in _ORDER:
        if aspect not in (*_NEVER_MERGED, CONTEXT) and len(sections[aspect]) < _FEWEST_PASSAGES:
            sections[CONTEXT] += sections.pop(aspect)
    return {aspect: members for aspect, members in sections.items() if members}


def by_source(passages: list[Passage]) -> dict[str, list[Passage]]:
    """A topic has no subject for aspects to be of, and reads best as each source's account in turn."""
    sections: dict[str, list[Passage]] = {}
    scattered = []
    for group in in_reading_order(passages):
        if len(group) >= _FEWEST_PASSAGES:
            sections.setdefault(group[0].source.title, []).extend(group)
        else:
            scattered += group
    return sections | ({"Elsewhere" if sections else "In the sources": scattered} if scattered else {})


@lru_cache(4096)
def _by_heading(heading: str) -> str | None:
    return next((aspect for pattern, aspect in _BY_HEADING if pattern.search(heading)), None)


def _aspect(passage: Passage) -> str:
    claim = passage.key
    headed = _by_heading(claim.section or "")
    if claim.is_procedure:
        return PROCEDURES
    if claim.block_kind == "row":
        return TABLES
    if claim.kind == "opinion":
        return _VIEWS
    if headed == _ALTERNATIVES:
        return headed
    if claim.kind == "plan":
        return _PLANS
    if claim.is_past:
        return _HISTORY
    if claim.is_rule:
        return _RULES
    return DESCRIPTION if claim.weight else headed or CONTEXT


def by_theme(passages: list[Passage], header: Header) -> dict[str, list[Passage]]:
    """Splits a long section by what else its passages name. Those with no such theme come first, under ""."""
    rest = list(passages)
    themes: dict[str, list[Passage]] = {}
    while len(passages) > _LONGEST_PLAIN_SECTION and len(themes) < _MOST_THEMES:
        named = Counter(name for passage in rest for name in _other_names(passage, header))
        name = min(named, key=lambda name: (-named[name], name), default="")
        if named[name] < _FEWEST_PASSAGES:
            break
        members = [passage for passage in rest if name in _other_names(passage, header)]
        themes[f"{header.title[:1].upper()}{header.title[1:]} and {name}"] = members
        rest = [passage for passage in rest if passage not in members]
    return ({"": rest} if rest else {}) | themes


def _other_names(passage: Passage, header: Header) -> set[str]:
    title = header.title.lower()
    return {
        link.name
        for link in passage.key.links or ()
        if not link.is_everywhere and link.name.lower() not in title and link.page != passage.source.page
    } - {passage.source.label, *header.aliases}
