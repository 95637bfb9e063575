"""The sentences that open a page: what its subject is, or what its document says."""

from .. import cues
from ..spec import Claim, Fact, Source
from .infobox import label_of
from .passages import Passage, is_prose, reading_cost, stands_alone

_LONGEST_LEAD = 480  # characters
_MOST_LEAD_SENTENCES = 3
_SUMMARY_CANDIDATES = 40
_SHORT_PREAMBLE = 40
A_DEFINITION = 6.0


def definition_strength(claim: Claim) -> float:
    """Above 0 when the sentence says what the page's subject is."""
    if not claim.surface:
        return 0
    before, _, after = claim.statement.partition(claim.surface)
    opens = cues.is_only_an_article(before)
    marked = claim.kind == "definition" and claim.weight > 0 and len(before) < _SHORT_PREAMBLE
    if opens and cues.defines(after):
        return 10 + 2 * marked
    if marked and not after.startswith(": "):
        return 8
    if cues.defines(after) and before.endswith((", ", ", a ", ", the ", "(")):
        return 6
    return 4 if cues.is_glossed(after) and not before.endswith(("of ", "and ")) else 0


def entity_lead(passages: list[Passage], facts: list[Fact]) -> list[Claim]:
    """The best definition, then what is said of the subject today. `passages` are in order of worth.

    Empty if no sentence says anything lasting of it.
    """
    candidates = [
        (claim, passage)
        for passage in passages
        for claim in passage.claims
        if claim.role == "about"
        and _may_lead(claim)
        and (_opens_with_subject(claim) or definition_strength(claim))
    ]
    if not candidates:
        return []
    opening, home = max(candidates, key=lambda candidate: _as_opening(*candidate))
    if not definition_strength(opening) and (opening.is_passing or not stands_alone(opening)):
        return []
    if not _opens_with_subject(opening) and introducing_facts(facts):
        return []
    lead = [opening]
    # The sentences that its author put next belong with a definition.
    for claim in home.claims[home.claims.index(opening) + 1 :]:
        if not (_may_lead(claim) and claim.block == opening.block and _has_room(lead, claim)):
            break
        lead.append(claim)
    said = cues.content_words(" ".join(claim.statement for claim in lead))
    newest = max(_year(claim.date) for claim, _ in candidates)
    established = {fact.claim_id for fact in facts if fact.status == "current" and not fact.inverse}
    for claim, _ in candidates:
        is_beside = (claim.source_page, claim.section) == (opening.source_page, opening.section)
        is_current = claim.claim_id in established or cues.is_about_now(claim.statement)
        if not (is_beside or (is_current and _year(claim.date) >= newest - 1)):
            continue
        words = cues.content_words(claim.statement)
        repeats = len(words & said) > 0.7 * len(words) or definition_strength(claim) >= A_DEFINITION
        if not repeats and _adds_to_a_lead(claim) and _has_room(lead, claim):
            lead.append(claim)
            said |= words
    return lead


def introducing_facts(facts: list[Fact]) -> list[Fact]:
    """The offices of one kind that the subject holds, or else its role, or else offices that it once held."""
    fit = [fact for fact in facts if fact.status != "disputed" and _says_who(fact)]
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
    for claim in (passage.key for passage in passages[: 2 * _MOST_LEAD_SENTENCES] if not passage.key.side):
        if _may_lead(claim) and stands_alone(claim) and reading_cost(claim) < 1 and _has_room(lead, claim):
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
    return bool(
        name and (cues.is_only_an_article(before) or (claim.weight and len(before) < _SHORT_PREAMBLE))
    )


def _may_lead(claim: Claim) -> bool:
    states = claim.kind in ("fact", "definition") and not claim.is_procedure
    return (
        states and claim.status == "current" and is_prose(claim) and not claim.statement.endswith((":", "?"))
    )


def _adds_to_a_lead(claim: Claim) -> bool:
    text = claim.statement
    opens = cues.is_only_an_article(text.partition(claim.surface or " ")[0])
    plain = reading_cost(claim) < 1 and not claim.is_rule and not cues.is_aside(claim.section or "")
    return (
        bool(claim.weight and opens)
        and plain
        and stands_alone(claim)
        and not claim.is_passing
        and not claim.is_past
    )


def _has_room(lead: list[Claim], claim: Claim) -> bool:
    length = sum(len(shown.statement) for shown in (*lead, claim))
    return len(lead) < _MOST_LEAD_SENTENCES and length <= _LONGEST_LEAD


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
            - reading_cost(claim) / 2
        )

    ranked = sorted(range(len(candidates)), key=lambda place: -worth(place))
    chosen: list[Claim] = []
    for place in ranked[: 2 * _MOST_LEAD_SENTENCES]:
        if not chosen or (worth(place) > 0 and _has_room(chosen, candidates[place])):
            chosen.append(candidates[place])
    return chosen
