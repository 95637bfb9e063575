"""Which rows stay: what only the whole corpus shows, and what the owner has asked for."""

from typing import NamedTuple

import polars as pl

from ...core.settings.sections import DatasetSettings
from ...core.workspace import Workspace
from ...store.decisions import load_decisions
from .material import is_under
from .rows import CLOSED_BOOK, ROW_KEY, TEXTS, TRAIN

_KEPT = pl.col("reason").is_null()
_CHAT = (pl.col("config") == "default") & (pl.col("split") == TRAIN)
_OTHER_ROWS_FOR_A_GAP = 4
_SHORTEST_COPY = 80  # bytes; shorter answers are equal by chance


class Exclusions(NamedTuple):
    row_ids: list[str]
    paths: list[str]


def load_exclusions(workspace: Workspace) -> Exclusions:
    decisions = load_decisions(workspace, "exclude")
    return Exclusions(
        [row for each in decisions for row in each.rows],
        [path for each in decisions for path in each.documents],
    )


def select_rows(made: pl.LazyFrame, settings: DatasetSettings, exclusions: Exclusions) -> pl.DataFrame:
    """Gives a reason to each row that must go, and repeats those of a task with a weight above 1.

    The rows come back without their texts and claims, which are most of their size.
    """
    rows = made.drop(*TEXTS, "claim_ids").collect().rechunk()

    def drop(where: pl.Expr, reason: str) -> pl.DataFrame:
        return rows.with_columns(reason=pl.when(_KEPT & where).then(pl.lit(reason)).otherwise("reason"))

    def repeats(*keys: str | pl.Expr) -> pl.Expr:
        return ~pl.struct(*keys, kept=_KEPT).is_first_distinct()

    # Of two rows that clash, the earlier in this order stays.
    rows = rows.sort(pl.col("split") != TRAIN, "mark", "source_id", *ROW_KEY)
    rows = _owners_wishes(rows, settings, exclusions)
    rows = drop(repeats("config", "id"), "duplicate")
    is_long = pl.col("answer_bytes") >= _SHORTEST_COPY
    first_source = pl.col("source_id").first().over("config", "task", "answer_hash", _KEPT)
    rows = drop(
        is_long & (pl.col("task") != "unanswerable") & (pl.col("source_id") != first_source), "duplicate"
    )

    # A teacher words one answer in many ways. Two answers from the sources' own words are rivals.
    asked = pl.col("config") != "text"
    rivals = pl.col("answer_hash").n_unique().over("config", "question_hash", _KEPT) > 1
    rows = drop(asked & rivals & (pl.col("model") == "offline"), "the same question has another answer")
    rows = drop(
        asked & (pl.col("split") != TRAIN) & repeats("config", "asks"), "a test question that is trained on"
    )
    rows = drop(asked & repeats("config", "question_hash"), "the same question has another answer")

    is_test = pl.col("split") == CLOSED_BOOK
    is_quiz = is_test & (pl.col("model") != "offline") & ~pl.col("flags").list.contains("from_graph")
    rows = drop(is_test & ~is_quiz & (is_quiz & _KEPT).any(), "a teacher set the test")
    named = pl.col("subject") != ""
    place = pl.col("mark").rank("dense").over("subject", _KEPT)
    rows = drop(named & (place > settings.max_questions_per_name), "over the cap for one name")

    weight = pl.col("task").replace_strict(settings.tasks, default=1.0, return_dtype=pl.Float64)
    lucky = (pl.col("mark") // 2**40 % 1000) < weight % 1 * 1000
    copies = (
        pl.when(pl.col("split") == TRAIN).then(weight.floor() + lucky).otherwise(weight > 0).cast(pl.Int64)
    )
    rows = rows.with_columns(copies=copies)
    rows = drop(pl.col("copies") == 0, "its task is turned down")
    is_gap, counted = pl.col("task") == "gap_fill", (_KEPT & _CHAT) * pl.col("copies")
    others = (counted * ~is_gap).sum().over("source_id")
    too_many = (counted * is_gap).cum_sum().over("source_id") * _OTHER_ROWS_FOR_A_GAP > others
    if "gap_fill" not in settings.tasks or settings.tasks["gap_fill"] <= 1:
        rows = drop(_CHAT & is_gap & too_many, "over the share for gap-fills")
    return _repeated(rows).sort("source_id", *ROW_KEY, "id")


def _owners_wishes(rows: pl.DataFrame, settings: DatasetSettings, exclusions: Exclusions) -> pl.DataFrame:
    """A rejected row takes its other wordings along. None of these is kept with its text."""
    marks = rows.filter(pl.col("id").is_in([each.partition("+")[0] for each in exclusions.row_ids]))["mark"]
    excluded = pl.col("mark").is_in(marks.implode())
    for path in exclusions.paths:
        excluded |= pl.col("sources").list.eval(is_under(pl.element(), path)).list.any()
    unwanted = pl.lit(settings.exclude_models, dtype=pl.List(pl.String))
    models = pl.concat_str("model", "checked_by", separator=" ", ignore_nulls=True)
    flagged = pl.col("flags").list.eval(pl.element().is_in(settings.exclude_flags)).list.any()
    hidden = (
        pl.when(excluded)
        .then(pl.lit("excluded by a decision"))
        .when(models.str.contains_any(unwanted, ascii_case_insensitive=True))
        .then(pl.lit("touched by an excluded model"))
    )
    return rows.with_columns(
        is_hidden=hidden.is_not_null(),
        reason=pl.coalesce(hidden, "reason", pl.when(flagged).then(pl.lit("has an excluded flag"))),
    )


def _repeated(rows: pl.DataFrame) -> pl.DataFrame:
    more = (
        rows.filter(_KEPT, pl.col("copies") > 1).with_columns(copy=pl.int_ranges(1, "copies")).explode("copy")
    )
    more = more.with_columns(id=pl.format("{}+{}", "id", "copy")).drop("copy")
    return pl.concat([rows, more]).drop("copies")
