"""The claims that pages may show, numbered in reading order and grouped into passages."""

import polars as pl
import xxhash

from ....core.schemas.claims import SHOWN_STATUSES
from ....store.tables import View
from ..cues import CONTINUES

_COLUMNS = (
    *("claim_id", "statement", "kind", "attributed_to", "status", "date", "valid_to"),
    *("section", "block", "block_kind", "locator", "char_start", "duplicate_of", "source_id"),
    *("valid_from", "superseded_by", "model"),
)
_SENTENCES_AROUND = 3
_LONGEST_LIST = 14
_LONGEST_PROCEDURE = 40
_HASHED_AT_ONCE = 100_000

N = pl.col("n")


def shown_claims(view: View, sources: pl.DataFrame, model_extracts: bool) -> pl.DataFrame:
    """`n` is the row number, and `source` the source's row. `first` to `last`, with `intro`, is the
    range of rows that a reader needs in order to understand a claim."""
    claims = (
        view.scan("claims")
        .filter(pl.col("status").is_in(SHOWN_STATUSES))
        .select(*_COLUMNS)
        .join(
            sources.lazy().select(
                "source_id", "source", "is_agent_note", is_waiting=pl.col("status") != "ok"
            ),
            on="source_id",
            maintain_order="left",
        )
        .drop("source_id")
        .collect()
    )
    changes_something = pl.col("claim_id").is_in(claims["superseded_by"].drop_nulls().implode())
    is_event = pl.col("valid_from").ne_missing(pl.col("date")) | changes_something
    claims = (
        claims.with_columns(
            pl.col("block").fill_null(0),
            pl.col("block_kind").fill_null("paragraph"),
            fingerprint=_fingerprints(claims["statement"]),
            sameness=pl.coalesce("duplicate_of", "claim_id").hash(),
            stands_in=pl.col("is_waiting") & pl.col("model").eq_missing("offline") & model_extracts,
            changes_something=changes_something,
            event_date=pl.when(is_event).then("valid_from"),
        )
        .drop("duplicate_of", "valid_from", "superseded_by", "model", "is_waiting")
        .sort("source", "char_start", maintain_order=True)
        .with_row_index("n")
        .with_columns(N.cast(pl.Int32))
    )
    return _with_passages(claims)


def _fingerprints(statements: pl.Series) -> pl.Series:
    # Polars' own hash may change with its version, which would change prompts and buy pages again.
    parts = (
        statements.slice(start, _HASHED_AT_ONCE).cast(pl.Binary).to_list()
        for start in range(0, len(statements) + 1, _HASHED_AT_ONCE)
    )
    return pl.concat(pl.Series(list(map(xxhash.xxh32_intdigest, part)), dtype=pl.UInt32) for part in parts)


def has_cue(column: str, pattern: str) -> pl.Expr:
    # Unicode word boundaries would make the search leave its fast engine at every curly quote.
    return pl.col(column).str.contains(pattern.replace(r"\b", r"(?-u:\b)")).fill_null(False)


def _as_before(*names: str) -> pl.Expr:
    return pl.all_horizontal(pl.col(name).eq_missing(pl.col(name).shift()) for name in names)


def _start_of(continues: str) -> pl.Expr:
    return pl.when(~pl.col(continues)).then(N).forward_fill()


def _end_of(continues: str) -> pl.Expr:
    return pl.when(~pl.col(continues).shift(-1, fill_value=False)).then(N).backward_fill()


def _with_passages(claims: pl.DataFrame) -> pl.DataFrame:
    statement, block = pl.col("statement"), pl.col("block")
    is_item = pl.col("block_kind").is_in(["item", "step"])
    same_argument = (pl.col("kind") == "opinion") & _as_before("kind", "attributed_to")
    announces = statement.str.ends_with(":").shift(fill_value=False)
    nearby = _as_before("source", "section") & (block - block.shift() <= 3).fill_null(False)
    marked = claims.with_columns(
        in_run=_as_before("source", "block") & (has_cue("statement", CONTINUES) | same_argument),
        in_list=is_item & nearby & (_as_before("block_kind") | (announces & ~is_item.shift(fill_value=True))),
    ).with_columns(
        run_start=_start_of("in_run"),
        run_end=_end_of("in_run"),
        list_start=_start_of("in_list"),
        list_end=_end_of("in_list"),
    )
    start, end = pl.col("list_start"), pl.col("list_end")
    instructions = ((pl.col("kind") == "procedure") & (pl.col("block_kind") == "step")).cum_sum()
    is_procedure = (instructions.gather(end) > instructions.shift(fill_value=0).gather(start)) & (
        (end - start).is_between(1, _LONGEST_PROCEDURE)
    )
    introduced = (end > start) & ~is_item.gather(start)
    whole = pl.col("is_procedure") | (introduced & (start == N) & (end - start <= _LONGEST_LIST))
    head = pl.when(pl.col("is_procedure") | introduced).then(start).otherwise("run_start")
    return (
        marked.with_columns(is_procedure=is_procedure)
        .with_columns(
            first=pl.when(whole).then(start).otherwise(pl.max_horizontal("run_start", N - _SENTENCES_AROUND)),
            last=pl.when(whole).then(end).otherwise(pl.min_horizontal("run_end", N + _SENTENCES_AROUND)),
            intro=pl.when(introduced).then(start),
            passage=pl.col("char_start").gather(pl.col("run_start").gather(head)),
        )
        .drop("in_run", "in_list", "run_start", "run_end", "list_start", "list_end")
    )
