"""The Parquet files. Sources are spread over parts, and only a part whose lessons changed is written."""

import itertools
import math
from pathlib import Path

import msgspec
import polars as pl

from ...core.ids import file_digest
from ...core.progress import report
from ...core.schemas import columns, frame
from ...store.cache import KEY
from ..context import Context
from .composing import compose
from .folder import Draft, split_folder
from .material import stable_hashes
from .rows import SCHEMAS, Rows, Taught

_LESSONS_IN_A_PART = 8_000
_LESSONS_AT_ONCE = 2_000
_FILES = columns(file=str, config=str, split=str)
_decode_lessons = msgspec.json.Decoder(Taught).decode_lines


def write_parts(lessons: pl.DataFrame, draft: Draft, context: Context) -> pl.DataFrame:
    """Returns each file of the new export, with its config and split."""
    count = 2 ** max(0, math.ceil(math.log2(max(1, lessons.height) / _LESSONS_IN_A_PART)))
    sources = lessons["source_id"].unique()
    part = pl.col("source_id").replace_strict(sources, stable_hashes(sources) % count, return_dtype=pl.UInt64)
    # A job's key stands for all of its lessons' text.
    verdict = pl.struct(KEY, "mark", "model", "reason", "shared", "leaks").hash()
    lessons = lessons.with_columns(part=part)
    parts = lessons.group_by("part").agg(content=verdict.sum()).sort("part")
    numbers = {f"{number} {content}": number for number, content in parts.rows()}
    max_tokens = context.workspace.settings.dataset.max_tokens

    def compute(keys: list[str]) -> pl.DataFrame:
        files = []
        for done, key in enumerate(keys, 1):
            for (config, split), table in _tables(lessons.filter(part=numbers[key]), max_tokens).items():
                file = draft.write_table(split_folder(config, split), f"part-{numbers[key]:04}", table)
                files.append({KEY: key, "file": file, "config": config, "split": split})
            report("dataset", done, len(keys))
        return frame(files, pl.Schema({KEY: pl.String(), **_FILES}))

    settings = context.workspace.settings
    cache = context.cache("dataset/parts", _FILES, repr((settings.dataset, settings.graph)))
    keys = pl.Series(list(numbers), dtype=pl.String)
    known = cache.rows(keys, lambda _: compute([]))
    lost = {key for key, file in known.select(KEY, "file").rows() if not _is_whole(draft.folder / file)}
    if lost:
        cache.rows(keys.filter(~keys.is_in(lost)), lambda _: compute([]))  # which forgets them
    return cache.rows(keys, compute).drop(KEY).sort("file")


def _tables(lessons: pl.DataFrame, max_tokens: int) -> dict[tuple[str, str], pl.DataFrame]:
    lessons = lessons.sort(
        "source_id", "from_graph", "place", "mark", pl.col("claim_ids").list.first(), "reason"
    )
    pieces: dict[tuple[str, str], list[pl.DataFrame]] = {}
    batch = pl.int_range(pl.len()).min().over("source_id") // _LESSONS_AT_ONCE
    for some in lessons.with_columns(batch=batch).partition_by("batch"):
        rows = Rows(max_tokens)
        taught = _decode_lessons(some.select(Taught.__struct_fields__).write_ndjson())
        for _, own in itertools.groupby(taught, lambda lesson: lesson.source_id):
            compose(list(own), rows)
        for (config, split), by_id in rows.by_split.items():
            pieces.setdefault((config, split), []).append(frame(by_id.values(), SCHEMAS[config]))
    return {
        place: pl.concat(tables).unique("id", keep="first", maintain_order=True)
        for place, tables in pieces.items()
    }


def _is_whole(path: Path) -> bool:
    return path.is_file() and file_digest(path).startswith(path.stem.rpartition("-")[2])
