"""The facts and disputes that each page shows, each with one claim to cite."""

import polars as pl

from ....core.schemas.claims import SHOWN_STATUSES
from ....store.tables import View

_MOST_VALUES = 12
_MOST_PREDICATES = 16
_MOST_DISPUTES = 8
_MOST_SIDES = 6
_NOT_FOR_READERS = ["alias", "links_to"]


def page_facts(
    view: View, subjects: pl.DataFrame, entities: pl.DataFrame, claims: pl.DataFrame
) -> pl.DataFrame:
    """`subjects` has `page`, `entity_id` and `side`. What only agents report is left out."""
    facts = view.read("facts").filter(
        pl.col("status").is_in(SHOWN_STATUSES) & ~pl.col("predicate").is_in(_NOT_FOR_READERS)
    )
    facts = _with_claim(facts, claims.filter(~pl.col("is_agent_note")))
    pages = entities.select(value_id="entity_id", value_page="page", value_name="name")
    shared = ("predicate", "status", "valid_from", "valid_to", "claim_id", "n")
    both_ways = pl.concat(
        facts.select(
            *shared,
            entity_id=f"{own}_id",
            value=other,
            value_id=f"{other}_id",
            inverse=pl.lit(own == "object"),
        ).join(subjects, on="entity_id")
        for own, other in (("subject", "object"), ("object", "subject"))
    )
    group = ("page", "side", "inverse", "predicate", "ended")
    return (
        both_ways.filter(pl.col("value_id").ne_missing(pl.col("entity_id")))
        .with_columns(ended=pl.col("status") == "superseded")
        # A former office holder may have nothing else to be introduced by.
        .filter(pl.col("inverse") | ~pl.col("ended"))
        .join(pages, on="value_id", how="left")
        .with_columns(value=pl.coalesce("value_name", "value"))
        .sort(*group, "value", "valid_from", "n", "status", "valid_to", "value_page")
        .unique([*group, "value"], keep="last", maintain_order=True)
        # One more than is shown, so that the page can tell that its list is cut.
        .filter(pl.int_range(pl.len()).over(group) <= _MOST_VALUES)
        .filter(pl.col("predicate").rank("dense").over("page", "side", "inverse") <= _MOST_PREDICATES)
        .drop("entity_id", "value_id", "value_name", "ended")
    )


def page_disputes(view: View, subjects: pl.DataFrame, claims: pl.DataFrame) -> pl.DataFrame:
    sides = _with_claim(view.read("disputes"), claims).join(
        subjects.select("page", subject_id="entity_id").unique(), on="subject_id"
    )
    return _first_disputes(sides)


def open_disputes(view: View, claims: pl.DataFrame) -> pl.DataFrame:
    """A few of all the wiki's disputes, for a page numbered 0."""
    return _first_disputes(_with_claim(view.read("disputes"), claims).with_columns(page=pl.lit(0, pl.UInt32)))


def _first_disputes(sides: pl.DataFrame) -> pl.DataFrame:
    # A dispute's id may change with a rename, so its place comes from its claims' words.
    order = pl.min("fingerprint").over("dispute_id")
    return (
        sides.sort("page", "subject", "predicate", order, "dispute_id", "object", "n")
        .filter(pl.col("dispute_id").rle_id().over("page") < _MOST_DISPUTES)
        .filter(pl.int_range(pl.len()).over("page", "dispute_id") < _MOST_SIDES)
        .select("page", "n", "dispute_id", "subject", "predicate", "claim_id", value="object")
    )


def _with_claim(rows: pl.DataFrame, claims: pl.DataFrame) -> pl.DataFrame:
    """Each row with the best of its `claim_ids`: a document's before an agent's, then the newest."""
    rows = rows.with_row_index("row")
    best = (
        rows.select("row", claim_id="claim_ids")
        .explode("claim_id")
        .join(claims.select("claim_id", "n", "date", "fingerprint", "is_agent_note"), on="claim_id")
        .sort("row", ~pl.col("is_agent_note"), "date", "fingerprint", "n")
        .unique("row", keep="last")
    )
    return rows.join(best.select("row", "claim_id", "n", "fingerprint"), on="row").drop("row", "claim_ids")
