"""The sentences that open a page: what its subject is, and what holds now."""

from .. import cues
from ..spec import Claim, Fact, Spec
from .infobox import label_of
from .passages import Passage, is_prose, reading_cost, stands_alone
from .summaries import MOST_LEAD_SENTENCES, has_room, length_of

_SHORT_PREAMBLE = 60
_SHORTEST_SENTENCE = 36
_THIN_LEAD = 80
A_DEFINITION = 6.0


def definition_strength(claim: Claim) -> float:
    """Above 0 when the sentence says what the page's subject is."""
    if not claim.surface:
        return 0
    before, _, after = claim.statement.partition(claim.surface)
    if before.startswith(("“", '"')) and not after.startswith(("”", '"')):
        return 0  # someone's remark
    marked = claim.kind == "definition" and claim.weight > 0
    if cues.is_only_an_article(before):
        if cues.defines(after):
            return 10 + 2 * marked
        if marked and not after.startswith((": ", " (", ".")):
            return 8
    is_acronym = (
        before.endswith("(") and after.startswith(")") and claim.surface[1:] != claim.surface[1:].lower()
    )
    if is_acronym or cues.is_acronym_given(after):
        return A_DEFINITION if len(before) < _SHORT_PREAMBLE else 4
    return 4 if cues.is_glossed(after) and not before.endswith(("of ", "and ", ", ")) else 0


def entity_lead(passages: list[Passage], spec: Spec) -> list[Claim]:
    """The best definition, then what is said of the subject today. `passages` are in order of worth.

    Empty if no sentence says anything lasting of it, or if its facts introduce it better.
    """
    candidates = [
        (claim, passage)
        for passage in passages
        for claim in passage.claims
        if claim.role == "about" and _may_lead(claim) and (definition_strength(claim) or _is_lasting(claim))
    ]
    if not candidates:
        return []
    opening, home = max(candidates, key=lambda candidate: _as_opening(*candidate))
    if definition_strength(opening) < A_DEFINITION and (held := introducing_facts(spec)):
        stating = [
            pair for pair in candidates if pair[0].claim_id == held[0].claim_id and _is_lasting(pair[0])
        ]
        if not stating:
            return []
        opening, home = stating[0]
    lead = [opening]
    # The sentences that its author put next belong with a definition.
    for claim in home.claims[home.claims.index(opening) + 1 :]:
        if not (_may_lead(claim) and claim.block == opening.block and has_room(lead, claim)):
            break
        lead.append(claim)
    others = [claim for claim, _ in candidates if claim not in lead and _adds_to_a_lead(claim)]
    newest = max(_year(claim.date) for claim, _ in candidates)
    established = {fact.claim_id for fact in spec.facts if fact.status == "current" and not fact.inverse}
    for claim in others:
        is_beside = (claim.source_page, claim.section) == (opening.source_page, opening.section)
        is_current = claim.claim_id in established or cues.is_about_now(claim.statement)
        if is_beside or (is_current and _year(claim.date) >= newest - 1):
            _extend(lead, claim)
    # "X is a committee" says too little. Only the sources that define it so surely mean the same X.
    homes = {claim.source_page for claim, _ in candidates if claim.statement == opening.statement}
    summarising = [passage.key for passage in passages if cues.is_summary_section(passage.key.section or "")]
    for claim in (*filter(_may_lead, summarising), *others):
        if length_of(lead) < _THIN_LEAD and claim.source_page in homes and not claim.has_own_voice:
            _extend(lead, claim)
    return lead


def _extend(lead: list[Claim], claim: Claim) -> None:
    words = cues.content_words(claim.statement)
    said = cues.content_words(" ".join(shown.statement for shown in lead))
    defines_again = definition_strength(claim) >= A_DEFINITION and length_of(lead) >= _THIN_LEAD
    if len(words & said) <= 0.7 * len(words) and not defines_again and has_room(lead, claim):
        lead.append(claim)


def introducing_facts(spec: Spec) -> list[Fact]:
    """The offices of one kind that the subject holds, or else its role, or else offices that it once held."""
    is_person = spec.header.category == "person"
    fit = [
        fact
        for fact in spec.facts
        if fact.status != "disputed" and _says_who(fact) and (is_person or fact.inverse)
    ]
    main = min(
        fit,
        key=lambda fact: (fact.status != "current", fact.predicate == "author", not fact.inverse),
        default=None,
    )
    return [fact for fact in fit if main and (fact.predicate, fact.status) == (main.predicate, main.status)]


def _says_who(fact: Fact) -> bool:
    return (
        label_of(fact.predicate, inverse=True).endswith(" of") if fact.inverse else fact.predicate == "role"
    )


def topic_lead(passages: list[Passage]) -> list[Claim]:
    """The few sentences that bear most on a topic."""
    lead: list[Claim] = []
    for claim in (passage.key for passage in passages[: 2 * MOST_LEAD_SENTENCES] if not passage.key.side):
        if _may_lead(claim) and stands_alone(claim) and reading_cost(claim) < 1 and has_room(lead, claim):
            lead.append(claim)
    return sorted(lead[:2], key=lambda claim: (claim.date or "", claim.passage))


def _as_opening(claim: Claim, passage: Passage) -> tuple[float, str]:
    worth = (
        2 * definition_strength(claim)
        + 2 * _opens_with_subject(claim)
        + passage.worth
        + min(len(claim.statement), 120) / 40
        - reading_cost(claim)
        - 6 * (not stands_alone(claim))
        - 5 * bool(cues.is_aside(claim.section or ""))
        - 2 * bool(claim.is_passing or claim.is_rule)
    )
    return round(worth), claim.date or ""


def _year(date: str | None) -> int:
    return int(date[:4]) if date and date[:4].isdigit() else 0


def _opens_with_subject(claim: Claim) -> bool:
    before, name, _ = claim.statement.partition(claim.surface or "\0")
    return bool(name and cues.is_only_a_preamble(before))


def _is_lasting(claim: Claim) -> bool:
    is_whole = stands_alone(claim) and len(claim.statement) >= _SHORTEST_SENTENCE
    return is_whole and _opens_with_subject(claim) and not claim.is_passing and reading_cost(claim) < 2


def _may_lead(claim: Claim) -> bool:
    states = claim.kind in ("fact", "definition") and not claim.is_procedure
    return (
        states and claim.status == "current" and is_prose(claim) and not claim.statement.endswith((":", "?"))
    )


def _adds_to_a_lead(claim: Claim) -> bool:
    before, _, after = claim.statement.partition(claim.surface or " ")
    opens = cues.is_only_an_article(before) and cues.is_present_tense_verb(after)
    is_plain = reading_cost(claim) < 1 and not (claim.is_past or cues.is_aside(claim.section or ""))
    return bool(claim.weight and opens) and is_plain and _is_lasting(claim)
