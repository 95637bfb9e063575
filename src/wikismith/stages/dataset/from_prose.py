"""Lessons from each source's claims. A source that has not changed is not asked about again."""

import itertools
from collections.abc import Iterator
from typing import Any

import polars as pl

from ...core.ids import digest
from ...core.lessons import KnownName, Lesson, Statement, TeachJob
from ...engines.seam import Done, Unfinished
from ...engines.tasks.teach import TEACH, teach
from ...store.cache import KEY
from ..context import Context
from .lessons import LESSONS, Support, lesson_rows, lesson_table
from .material import Material
from .rows import BYTES_IN_A_TOKEN

_CLAIMS_AT_ONCE = 20_000
_NOT_PROSE = ("field", "row")  # the graph has these as facts
Claims = list[dict[str, Any]]


def prose_lessons(material: Material, context: Context) -> pl.DataFrame:
    settings = context.workspace.settings.dataset
    sources = _keyed_sources(material)
    waiting: list[str] = []

    def compute(keys: list[str]) -> pl.DataFrame:
        tables = []
        for batch in _batches(material, sources.filter(pl.col(KEY).is_in(keys)), settings.wordings):
            rows = []
            for (source, claims, job), outcome in zip(batch, _taught(batch, context), strict=True):
                if isinstance(outcome, Unfinished):
                    context.leave_unfinished("teach", source["path"], outcome)
                    waiting.append(source[KEY])
                lessons = outcome.result if isinstance(outcome, Done) else TEACH.offline(job)
                lessons += [*_passages(job, claims, settings.max_tokens), *_withheld(claims)]
                supports = [Support([c["claim_id"]], [c["path"]], c["model"], c["held_out"]) for c in claims]
                rows += lesson_rows(source[KEY], source["source_id"], lessons, supports, settings.wordings)
            tables.append(lesson_table(rows, settings))
        return pl.concat(tables).with_columns(finished=~pl.col(KEY).is_in(waiting))

    engines = context.engines
    version = digest(
        repr(settings), engines.uses_model("teach") and engines.fingerprint("teach", "supervise", "extract")
    )
    cache = context.cache("dataset/prose", pl.Schema({**LESSONS, "finished": pl.Boolean()}), version)
    return cache.rows(sources[KEY], compute, keep=pl.col("finished")).drop("finished").drop_nulls("task")


def ask_models(material: Material, context: Context) -> None:
    for batch in _batches(material, _keyed_sources(material), context.workspace.settings.dataset.wordings):
        _taught(batch, context)


def _keyed_sources(material: Material) -> pl.DataFrame:
    def summed(table: pl.DataFrame, name: str) -> pl.DataFrame:
        numbered = table.with_columns(place=pl.int_range(pl.len()).over("source_id"))
        hashes = pl.DataFrame({"source_id": table["source_id"], name: numbered.hash_rows()})
        return hashes.group_by("source_id").agg(pl.col(name).bitwise_xor(), pl.len().alias(f"{name}_count"))

    sources = material.sources.join(summed(material.claims, "claims"), on="source_id", maintain_order="left")
    sources = sources.join(summed(material.names, "names"), on="source_id", how="left", maintain_order="left")
    key = pl.concat_str(
        "source_id", "claims", "names", "name_is_topic", "name", separator=" ", ignore_nulls=True
    )
    return sources.with_columns(key.alias(KEY))


def _batches(
    material: Material, sources: pl.DataFrame, wordings: int
) -> Iterator[list[tuple[dict[str, Any], Claims, TeachJob]]]:
    numbered = sources.with_columns(batch=pl.col("claims_count").cum_sum() // _CLAIMS_AT_ONCE)
    for some in numbered.partition_by("batch"):
        wanted = pl.col("source_id").is_in(some["source_id"].implode())
        claims = material.claims.filter(wanted).rows_by_key("source_id", named=True)
        names = material.names.filter(wanted).rows_by_key("source_id")
        batch = []
        for source in some.iter_rows(named=True):
            own = claims[source["source_id"]]
            known = [KnownName(*row) for row in names.get(source["source_id"], [])]
            # One more wording than is trained on, for the test split.
            job = TeachJob(
                list(map(_statement, own)), source["name"], source["name_is_topic"], known, wordings + 1
            )
            batch.append((source, own, job))
        yield batch


def _statement(claim: dict[str, Any]) -> Statement:
    prose = claim["block_kind"] not in _NOT_PROSE or claim["model"] != "offline"
    wanted = prose and claim["status"] == "current" and not claim["withheld"]
    text = "" if claim["withheld"] or not prose else claim["statement"]
    return Statement(
        text, claim["kind"], claim["attributed_to"], claim["block"], claim["section"] or "", wanted
    )


def _taught(
    batch: list[tuple[dict[str, Any], Claims, TeachJob]], context: Context
) -> list[Done[list[Lesson]] | Unfinished]:
    engines = context.engines
    by_models = engines.uses_model("teach") and engines.uses_model("extract")
    # Offline claims that stand in for a model's will be replaced, so nothing is bought for them.
    stand_in = [
        by_models and all(claim["model"].startswith("offline") for claim in claims) for _, claims, _ in batch
    ]
    outcomes = iter(
        teach(engines, [job for (_, _, job), skip in zip(batch, stand_in, strict=True) if not skip])
    )
    return [
        Done(TEACH.offline(job)) if skip else next(outcomes)
        for (_, _, job), skip in zip(batch, stand_in, strict=True)
    ]


def _passages(job: TeachJob, claims: Claims, max_tokens: int) -> Iterator[Lesson]:
    """Each section's current claims as running text."""
    room = max_tokens * BYTES_IN_A_TOKEN - len(job.title.encode()) - 64
    usable = [
        n for n, c in enumerate(claims) if c["status"] == "current" and not (c["withheld"] or c["held_out"])
    ]
    for _, section in itertools.groupby(usable, lambda number: claims[number]["section"]):
        pieces: list[dict[int, str]] = [{}]
        used = 0
        for number in section:
            sentence = _attributed(claims[number])
            size = len(sentence.encode()) + 1
            if pieces[-1] and used + size > room:
                pieces.append({})
                used = 0
            same_paragraph = (
                number - 1 in pieces[-1] and claims[number - 1]["block"] == claims[number]["block"]
            )
            pieces[-1][number] = (" " if same_paragraph else "\n") + sentence
            used += size
        for piece in pieces:
            text = f"{job.title}\n{''.join(piece.values())}".strip()
            yield Lesson("text", [], text, text, rests_on=tuple(piece))


def _attributed(claim: dict[str, Any]) -> str:
    speaker, statement = claim["attributed_to"], claim["statement"]
    return f"{speaker}: {statement}" if speaker and speaker not in statement else str(statement)


def _withheld(claims: Claims) -> Iterator[Lesson]:
    for number, claim in enumerate(claims):
        if claim["withheld"] and claim["status"] == "current":
            yield Lesson("text", [], "", "", rests_on=(number,), rejected=claim["withheld"])
