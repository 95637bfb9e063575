"""What only the whole corpus shows: copies, questions with two answers, hubs, and leaks into the tests."""

import polars as pl

from ...core.settings.dataset import DatasetSettings

# Any of several answers will do for these, so one is kept.
_OPEN_TASKS = ("definition", "summary")
_KEPT = pl.col("reason").is_null()


def clean(lessons: pl.DataFrame, settings: DatasetSettings) -> pl.DataFrame:
    """Adds reasons; `shared`, the prints of wordings that another lesson owns; and `leaks`."""
    light = lessons.select(
        "task", "mark", "from_graph", "held_out", "reason", "prints", "bags", "test_bags", "gist",
        "answer_print", "subject", tie=pl.col("claim_ids").list.first(),
    )  # fmt: skip
    # Of two lessons that clash, the earlier in this order stays.
    light = light.with_row_index("row").sort("held_out", ~pl.col("from_graph"), "mark", "tie")
    asks = ~pl.col("task").is_in(["text", "superseded"])
    light = light.with_columns(first=pl.col("prints").list.first())

    def drop(where: pl.Expr, reason: str) -> pl.DataFrame:
        return light.with_columns(reason=pl.when(_KEPT & where).then(pl.lit(reason)).otherwise("reason"))

    def repeats(*keys: str | pl.Expr) -> pl.Expr:
        return ~pl.struct(*keys, kept=_KEPT, pair=pl.col("task") == "superseded").is_first_distinct()

    light = drop(repeats("first", "answer_print"), "duplicate")
    light = drop(asks & repeats("gist"), "near duplicate")
    contested = asks & ~pl.col("task").is_in(_OPEN_TASKS) & ~pl.col("from_graph")
    rivals = pl.struct("first", kept=_KEPT, asks=asks).is_duplicated()
    light = drop((contested & rivals) | (asks & repeats("first")), "the same question has another answer")
    named = asks & (pl.col("subject") != "")
    over_the_cap = (_KEPT & named).cum_sum().over("subject") > settings.max_questions_per_name
    light = drop(named & over_the_cap, "over the cap for one name")

    questions = (
        light.filter(_KEPT, asks).select("row", "held_out", "prints", "bags").explode("prints", "bags")
    )
    shared = (
        questions.filter(~pl.col("prints").is_first_distinct())
        .group_by("row")
        .agg(shared=pl.col("prints").sort())
    )
    trained = questions.filter(~pl.col("held_out")).select(test_bags="bags")
    tests = light.filter(_KEPT).select("row", "test_bags").explode("test_bags").drop_nulls()
    repeated = (
        tests.group_by("row", maintain_order=True).first().filter(~pl.col("test_bags").is_first_distinct())
    )
    leaking = pl.concat([tests.join(trained, on="test_bags", how="semi"), repeated])["row"]
    verdicts = light.join(shared, on="row", how="left").sort("row")
    return lessons.drop("bags", "test_bags", "gist", "answer_print").with_columns(
        verdicts["reason"], verdicts["shared"], leaks=verdicts["row"].is_in(leaking.implode())
    )
