"""The section in which each passage of an article belongs."""

import re

from .. import cues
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


def _aspect(passage: Passage) -> str:
    claim = passage.key
    headed = next((aspect for pattern, aspect in _BY_HEADING if pattern.search(claim.section or "")), None)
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
    if cues.is_past(claim.statement):
        return _HISTORY
    if cues.is_rule(claim.statement):
        return _RULES
    return DESCRIPTION if claim.weight else headed or CONTEXT
