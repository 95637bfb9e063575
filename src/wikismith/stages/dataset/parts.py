"""The Parquet files. Sources are spread over parts, and only a part whose rows changed is written."""

import math
from collections.abc import Iterator
from pathlib import Path

import polars as pl
import xxhash

from ...core.ids import file_digest
from ...core.progress import report
from ...core.schemas import columns, frame
from ...store.cache import KEY
from ..context import Context
from .folder import StagingFolder, split_folder
from .rows import ROW_KEY, TEXTS, TRAIN

_ROWS_IN_A_PART = 10_000
_PARTS_AT_ONCE = 32
_FILES = columns(file=str, config=str, split=str)
_LINEAGE = ("task", "claim_ids", "sources", "model")
_QUALITY = ("checked_by", "flags")


def write_parts(
    rows: pl.DataFrame, made: pl.LazyFrame, draft: StagingFolder, context: Context
) -> pl.DataFrame:
    """`rows` were selected from `made`. Returns each file of the new export, with its config and split."""
    count = 2 ** max(0, math.ceil(math.log2(max(1, rows.height) / _ROWS_IN_A_PART)))
    # Polars' own hashes change with its version, which would move rows between files.
    places = {each: xxhash.xxh3_64_intdigest(each.encode()) % count for each in rows["source_id"].unique()}
    rows = rows.with_columns(part=pl.col("source_id").replace_strict(places, return_dtype=pl.UInt64))
    # An id stands for the row's text, and a job's key for all else that it was made from.
    parts = (
        rows.group_by("part").agg(content=pl.struct(KEY, "id", "model", "reason").hash().sum()).sort("part")
    )
    numbers = {f"{number} {content}": number for number, content in parts.rows()}

    def compute(keys: list[str]) -> pl.DataFrame:
        files = []
        for at in range(0, len(keys), _PARTS_AT_ONCE):
            some = keys[at : at + _PARTS_AT_ONCE]
            whole = _with_texts(rows.filter(pl.col("part").is_in([numbers[key] for key in some])), made)
            for done, key in enumerate(some, at + 1):
                for config, split, table in _tables(whole.filter(part=numbers[key])):
                    file = draft.write_table(split_folder(config, split), f"part-{numbers[key]:04}", table)
                    files.append({KEY: key, "file": file, "config": config, "split": split})
                report("dataset", done, len(keys))
        return frame(files, pl.Schema({KEY: pl.String(), **_FILES}))

    cache = context.cache("dataset/parts", _FILES, repr(context.workspace.settings.dataset))
    keys = pl.Series(list(numbers), dtype=pl.String)
    known = cache.rows(keys, lambda _: compute([]))
    lost = {key for key, file in known.select(KEY, "file").rows() if not _is_whole(draft.folder / file)}
    if lost:
        cache.rows(keys.filter(~keys.is_in(lost)), lambda _: compute([]))  # which forgets them
    return cache.rows(keys, compute).drop(KEY).sort("file")


def _with_texts(rows: pl.DataFrame, made: pl.LazyFrame) -> pl.DataFrame:
    own = made.filter(pl.col(KEY).is_in(rows[KEY].unique().implode())).select(*ROW_KEY, *TEXTS, "claim_ids")
    whole = rows.join(own.collect().rechunk(), on=ROW_KEY, maintain_order="left")
    return whole.with_columns(pl.when(~pl.col("is_hidden")).then(pl.col(*TEXTS)))


def _turns(**columns_by_role: str) -> pl.Expr:
    return pl.concat_list(
        pl.struct(role=pl.lit(role), content=pl.col(column)) for role, column in columns_by_role.items()
    )


def _tables(rows: pl.DataFrame) -> Iterator[tuple[str, str, pl.DataFrame]]:
    shapes: dict[str, list[str | pl.Expr]] = {
        "default": [_turns(user="question", assistant="answer").alias("messages"), *_LINEAGE, "short_answer"],
        "text": [pl.col("answer").alias("text"), *_LINEAGE],
        "preference": [
            _turns(user="question").alias("prompt"),
            _turns(assistant="answer").alias("chosen"),
            _turns(assistant="wrong_answer").alias("rejected"),
            *_LINEAGE,
        ],
    }
    is_kept = pl.col("reason").is_null()
    for (config, split), own in rows.filter(is_kept).group_by("config", "split", maintain_order=True):
        yield config, split, own.select("id", *shapes[config], *_QUALITY)
        if (config, split) == ("default", TRAIN):
            # TRL puts the loss on the answer alone, with any chat template, only in this layout.
            turns = {"prompt": _turns(user="question"), "completion": _turns(assistant="answer")}
            yield "trl", "", own.select(**turns)
    if (dropped := rows.filter(~is_kept)).height:
        yield "dropped", "", dropped.select("id", "question", "answer", "reason", *_LINEAGE)


def _is_whole(path: Path) -> bool:
    return path.is_file() and file_digest(path).startswith(path.stem.rpartition("-")[2])
