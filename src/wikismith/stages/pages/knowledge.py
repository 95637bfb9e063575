"""What the graph adds to pages: facts at a glance, disputes, changes, and what agents report."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

import polars as pl

from ...core.schemas import OUT_OF_FORCE
from ...text.vocabulary import built_in_vocabulary
from .catalog import Catalog, as_claims
from .spec import Change, Dispute, Fact, ShownClaim

_MOST_VALUES = 8
_MOST_FACTS = 24
_MOST_SIDES = 6
_LONGEST_VALUE = 120
_STATED_AS = "stated_as"
_NOT_FOR_READERS = ["alias", "links_to", "is_a", _STATED_AS]
# A fact is shown on its object's page too, if it can be read that way round.
_INVERSE_LABELS = {
    "uses": "used by",
    "depends_on": "needed by",
    "supersedes": "superseded by",
    "member_of": "members",
    "part_of": "parts",
    "works_for": "employs",
    "reports_to": "direct reports",
}


def label_of(predicate: str, *, inverse: bool = False) -> str:
    """Empty for a fact that does not read well from its object's side."""
    known = built_in_vocabulary()[predicate]
    if not inverse:
        return known.label
    is_office = (known.object == "person" or predicate == "owner") and not known.label.endswith(
        (" by", " to")
    )
    return _INVERSE_LABELS.get(predicate, f"{known.label} of" if is_office else "")


def _best(ids: list[str], claims: Mapping[str, ShownClaim], catalog: Catalog) -> ShownClaim | None:
    """A document's before an agent's, then the newest."""
    own = (claims[id] for id in ids if id in claims)
    return max(
        own,
        key=lambda c: (not catalog.sources[c.source_id].is_agent_note, c.date or "", c.statement),
        default=None,
    )


def current_facts(catalog: Catalog, wanted: set[str], pages: Mapping[str, str]) -> dict[str, list[Fact]]:
    """By the id of the entity that they are about. `pages` leads from an entity to its page."""
    is_wanted = pl.col("subject_id").is_in(wanted) | pl.col("object_id").is_in(wanted)
    is_current = pl.col("status").is_in(["current", "disputed"]) & ~pl.col("predicate").is_in(
        _NOT_FOR_READERS
    )
    rows = (
        catalog.view.scan("facts")
        .filter(is_wanted, is_current)
        .sort("predicate", "subject", "object")
        .collect()
    )
    claims = catalog.claims_by_id(rows["claim_ids"].explode())
    found: dict[str, dict[str, dict[str, Fact]]] = defaultdict(lambda: defaultdict(dict))
    for inverse, (own, other) in enumerate((("subject", "object"), ("object", "subject"))):
        for row in rows.iter_rows(named=True):
            label, claim = (
                label_of(row["predicate"], inverse=bool(inverse)),
                _best(row["claim_ids"], claims, catalog),
            )
            is_fit = label and len(row[other]) <= _LONGEST_VALUE and row["subject_id"] != row["object_id"]
            if is_fit and claim and not catalog.sources[claim.source_id].is_agent_note:
                fact = Fact(label[0].upper() + label[1:], row[other], pages.get(row[f"{other}_id"]), claim)
                found[row[f"{own}_id"]][label].setdefault(fact.value, fact)
    return {
        id: [fact for values in labels.values() for fact in list(values.values())[:_MOST_VALUES]][
            :_MOST_FACTS
        ]
        for id, labels in found.items()
    }


def open_disputes(catalog: Catalog) -> list[tuple[str | None, Dispute]]:
    """Each with the id of the entity that it is about, if it is about one."""
    rows = catalog.view.read("disputes")
    claims = catalog.claims_by_id(rows["claim_ids"].explode())
    disputes = []
    for _, sides in rows.group_by("dispute_id"):
        subject, subject_id, predicate = sides.select("subject", "subject_id", "predicate").row(0)
        best = {claim for ids in sides["claim_ids"].to_list() if (claim := _best(ids, claims, catalog))}
        ordered = sorted(best, key=lambda claim: (claim.date or "", claim.statement, claim.claim_id))
        about = subject if predicate == _STATED_AS else f"{subject}, {label_of(predicate)}"
        disputes += [(subject_id, Dispute(about, ordered[:_MOST_SIDES]))] * (len(ordered) > 1)
    return sorted(_distinct(disputes), key=_in_order)


def _in_order(pair: tuple[str | None, Dispute]) -> tuple[str, list[str]]:
    return pair[1].about, [claim.statement for claim in pair[1].sides]


def _distinct(disputes: list[tuple[str | None, Dispute]]) -> Iterator[tuple[str | None, Dispute]]:
    """Rules and a model may find the same one. The briefer wording stays."""
    kept: dict[tuple[str, ...], list[Dispute]] = defaultdict(list)
    for pair in sorted(
        disputes, key=lambda pair: (sum(len(c.statement) for c in pair[1].sides), _in_order(pair))
    ):
        sides = pair[1].sides
        same_sources = kept[tuple(claim.source_id for claim in sides)]
        if not any(
            all(a.statement in b.statement for a, b in zip(each.sides, sides, strict=True))
            for each in same_sources
        ):
            same_sources.append(pair[1])
            yield pair


def changes(catalog: Catalog) -> list[Change]:
    """The newest first. A document that is out of force as a whole is one change, and is not among these."""
    ended = catalog.source_rows.filter(pl.col("standing").is_in(OUT_OF_FORCE))["source_id"]
    rows = catalog.shown(pl.col("status") == "superseded", ~pl.col("source_id").is_in(ended.implode()))
    rows = rows.sort(pl.col("valid_to").fill_null(""), "statement", "claim_id", descending=True)
    successors = catalog.claims_by_id(rows["superseded_by"])
    stated = catalog.view.scan("facts").filter(predicate=_STATED_AS).select("claim_ids", "subject")
    matters = dict(stated.explode("claim_ids").sort("subject").collect().iter_rows())
    return [
        Change(old, successors.get(id), matters.get(old.claim_id, ""))
        for old, id in zip(as_claims(rows), rows["superseded_by"], strict=True)
    ]


def agents_reports(catalog: Catalog, names: Mapping[str, str]) -> dict[str, list[ShownClaim]]:
    """The newest first, by the page whose subject they name. `names` leads from a name to its page."""
    notes = [id for id, source in catalog.sources.items() if source.is_agent_note]
    if not (notes and names):
        return {}
    spaced = {f" {' '.join(name.lower().split())} ": page for name, page in names.items()}
    rows = catalog.shown(pl.col("source_id").is_in(notes)).sort("date", "statement", descending=True)
    text = pl.format(
        " {} ", pl.col("statement").str.to_lowercase().str.replace_all(r"(?:'s|[,.;:!?()])(?: |$)", " ")
    )
    found = rows.select(text.str.extract_many(list(spaced), overlapping=True)).to_series().to_list()
    reports: dict[str, dict[str, ShownClaim]] = defaultdict(dict)
    for claim, own in zip(as_claims(rows), found, strict=True):
        for name in own:
            reports[spaced[name]].setdefault(claim.statement, claim)
    return {page: list(claims.values()) for page, claims in reports.items()}
