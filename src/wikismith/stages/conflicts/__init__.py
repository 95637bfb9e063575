"""conflicts: each document's standing, and which claims are repeated, superseded or disputed."""

import polars as pl

from ...core.schemas import SETTLED_CLAIMS
from ...store.tables import View
from ...text.vocabulary import Vocabulary
from ..context import Context, Outputs
from ..declaration import Stage
from .assertions import gather_assertions
from .duplicates import find_duplicate_sources, find_duplicates, meaning, wording
from .figures import CORRECTED, compare_figures
from .outcomes import apply_preferences, claim_outcomes, dispute_rows, gather_facts, with_outcomes
from .periods import NOTE_RANK, Settlement
from .standings import find_standings, replacement_triples, with_standings
from .tensions import find_tensions
from .timeline import mark_contested, settle_conflict_groups

_RANKS = {"low": 0, "normal": 1, "high": 2}
_NEEDED = (
    *("claim_id", "source_id", "passage_id", "char_start", "char_end", "statement", "kind", "attributed_to"),
    *("status", "model", "date", "section", "block_kind"),
)


def run(view: View, context: Context) -> Outputs:
    vocabulary = Vocabulary(context.workspace.settings.graph)
    claims, duplicate_sources, ranks = _current_claims(view)
    standings = find_standings(view, context, ranks)
    claims = with_standings(claims, standings)
    assertions = gather_assertions(view, claims, replacement_triples(view, claims, standings), vocabulary)
    claims = _with_valid_from(claims, assertions)

    # A draft counts only where the document that it changes says so.
    is_adopted = pl.col("standing").ne_missing("draft")
    is_named = pl.col("source_id").is_in(standings.table["successor_id"].drop_nulls().implode())
    in_force = claims.filter(~pl.col("lapsed"), is_adopted | is_named)
    figures = compare_figures(view, context, in_force.filter(is_adopted), assertions["claim_id"])
    assertions = mark_contested(_without_mistakes(assertions, figures))
    settlement = settle_conflict_groups(assertions.filter("contested"), vocabulary)
    settlement.add_unsettled(figures, overruling=CORRECTED)
    tensions, unjudged = find_tensions(view, context, in_force)
    settlement.add_unsettled(tensions)
    apply_preferences(settlement, view, context)

    outcomes = claim_outcomes(settlement)
    return {
        "facts": gather_facts(assertions.filter(~pl.col("contested")), settlement, outcomes),
        "disputes": dispute_rows(each for each in settlement.disputes if not each.is_doubtful),
        "doubts": dispute_rows(each for each in settlement.disputes if each.is_doubtful),
        "standings": standings.table,
        "duplicate_sources": duplicate_sources,
        "unjudged": unjudged,
        "claims": _settled_claims(view, with_outcomes(claims, outcomes, settlement)),
    }


def _current_claims(view: View) -> tuple[pl.DataFrame, pl.DataFrame, pl.DataFrame]:
    """The claims with `row`, `original_id`, `meaning` and `rank` (the trust in their source); the table of
    duplicate_sources; and each source's rank."""
    trust = pl.col("trust").replace_strict(_RANKS, default=_RANKS["normal"], return_dtype=pl.Int8)
    sources = view.read("sources", "source_id", "path", "date", "trust", "format", "text_hash").with_columns(
        rank=pl.when(format="note").then(NOTE_RANK).otherwise(trust)
    )
    claims = view.scan("gated_claims").select(_NEEDED).with_row_index("row").filter(status="current")
    worded = claims.with_columns(wording()).collect()
    # A header field's statement names its document, which a copy may do differently.
    prose = worded.filter(pl.col("block_kind").ne_missing("field")).select("source_id", "wording")
    duplicate_sources = find_duplicate_sources(sources, prose)
    about = duplicate_sources.with_columns(sources["rank"])
    settled = worded.join(about, on="source_id", maintain_order="left").with_columns(meaning())
    return settled, duplicate_sources, about.select("source_id", "rank")


def _with_valid_from(claims: pl.DataFrame, assertions: pl.DataFrame) -> pl.DataFrame:
    stated = assertions.group_by("row").agg(pl.col("valid_from").min())
    return claims.join(stated, on="row", how="left", maintain_order="left").with_columns(
        valid_from=pl.coalesce("valid_from", "date")
    )


def _without_mistakes(assertions: pl.DataFrame, figures: Settlement) -> pl.DataFrame:
    """A value that has been corrected disputes nothing."""
    wrong = [id for period in figures.periods if period.reason == CORRECTED for id in period.claim_ids]
    return assertions.with_columns(lapsed=pl.col("lapsed") | pl.col("claim_id").is_in(wrong))


def _settled_claims(view: View, settled: pl.DataFrame) -> pl.LazyFrame:
    changes = settled.select(
        "claim_id", "row", "outcome", "why", "is_proposed", "superseded_by", "valid_from", "valid_to"
    ).join(find_duplicates(settled), on="claim_id", how="left")
    rows = pl.select(row=pl.int_range(view.count("gated_claims"), dtype=pl.UInt32))
    changes = rows.join(changes.drop("claim_id"), on="row", how="left", maintain_order="left")
    return (
        pl.concat([view.scan("gated_claims"), changes.lazy()], how="horizontal")
        .with_columns(
            status=pl.coalesce("outcome", "status"),
            kind=pl.when("is_proposed").then(pl.lit("plan")).otherwise("kind"),
            reason=pl.coalesce("why", "reason"),
            valid_from=pl.coalesce("valid_from", "date"),
        )
        .select(SETTLED_CLAIMS.names())
    )


STAGE = Stage(
    name="conflicts",
    description="Each document's standing, what superseded what, and what is disputed.",
    run=run,
    reads=(
        *("sources", "documents", "passages", "gated_claims"),
        *("resolved_entities", "names", "triples", "topics", "topic_passages"),
    ),
    writes=("facts", "disputes", "doubts", "standings", "duplicate_sources", "unjudged", "claims"),
    settings=("graph",),
    inputs=("decisions",),
    tasks=("extract", "judge"),
)
