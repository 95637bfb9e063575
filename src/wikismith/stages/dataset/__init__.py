"""sft_dataset: training rows from a published snapshot."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import msgspec
import polars as pl

from ...core.errors import Refused
from ...core.ids import digest
from ...core.schemas import columns, frame
from ...core.workspace import OWNER
from ...store.cache import KEY, Compute
from ...store.tables import View
from ..context import Context
from ..declaration import Export
from .card import claims_to_cover, tally, why_empty, write_card
from .edges import edge_rows
from .folder import CARD, StagingFolder, folder_state
from .formats import write_formats
from .material import TABLES, DatasetMaterial, gather
from .parts import write_parts
from .rows import ROWS, WITHHELD, Row, RowWriter, source_rows
from .selection import Exclusions, load_exclusions, select_rows
from .teacher import answers, asks_about, asks_across, topic_jobs

_COUNTS = columns(what=str, count=int)
_CACHED = pl.Schema({**ROWS, "finished": pl.Boolean()})
_log = logging.getLogger(__name__)


def export(view: View, folder: Path, context: Context) -> dict[str, int]:
    """Bring `folder` up to a published snapshot. Returns counts."""
    if not view.files.keys() >= set(TABLES):
        raise Refused("The snapshot was published by an earlier release. Run `wikismith build`.")
    settings, exclusions = context.workspace.settings, load_exclusions(context.workspace)
    inputs = digest(
        view.fingerprint(*TABLES),
        repr((settings.dataset, settings.graph, settings.training, exclusions)),
        _teacher_version(context),
    )
    cache = context.cache("dataset/counts", _COUNTS)

    def remembered(counts: dict[str, int]) -> dict[str, int]:
        key = digest(inputs, folder_state(folder))
        rows = [{KEY: key, "what": what, "count": count} for what, count in counts.items()]
        found = cache.rows(pl.Series([key]), lambda _: frame(rows, pl.Schema({KEY: pl.String(), **_COUNTS})))
        return dict(found.drop(KEY).rows())

    if counts := remembered({}):
        return counts
    counts = _write(gather(view, settings.dataset), exclusions, folder, context)
    return counts if context.unfinished().height else remembered(counts)


def prepare(view: View, folder: Path, context: Context) -> None:
    """Caches the rows of this shard's sources and topics."""
    if view.files.keys() >= set(TABLES):
        material = gather(view, context.workspace.settings.dataset)
        material = material.without(load_exclusions(context.workspace).paths)
        _from_sources(material, context)
        _across_sources(material, context)


def dry_run(view: View, context: Context) -> None:
    """Make the requests that an export would, and write nothing. For `plan`."""
    if context.engines.uses_model("teach"):
        material = gather(view, context.workspace.settings.dataset)
        material = material.without(load_exclusions(context.workspace).paths)
        for batch in material.batches(material.sources[KEY].to_list()):
            answers([asks_about(source, context) for source in batch.values()], context)
        answers(asks_across(topic_jobs(material), material, context), context)


def _write(
    material: DatasetMaterial, exclusions: Exclusions, folder: Path, context: Context
) -> dict[str, int]:
    settings = context.workspace.settings
    allowed = material.without(exclusions.paths)
    for path in exclusions.paths if context.audience == OWNER else ():
        if material.without([path]).sources.height == material.sources.height:
            _log.warning("decisions.md excludes %s from the dataset, but no source is there.", path)
    made = _from_sources(allowed, context)
    untaught = made.filter(config=WITHHELD).select(pl.col("claim_ids").explode()).collect().to_series()
    made = pl.concat([made, _across_sources(allowed, context), edge_rows(allowed, untaught, context)])
    claims, topics = claims_to_cover(allowed), allowed.topics
    del material, allowed  # every claim's text need not stay in memory beside the rows
    rows = select_rows(made, settings.dataset, exclusions)
    draft = StagingFolder(folder)
    files = write_parts(rows, made, draft, context)
    total = tally(rows, made, claims, topics, has_teacher=context.engines.uses_model("teach"))
    location = folder.relative_to(context.workspace.root).as_posix()
    others = write_formats(settings.dataset.formats, files, draft)
    others += write_card(total, files, draft, location, settings)
    draft.commit({*files["file"], *others})
    if not total.tasks:
        _log.warning("%s has no training rows. %s", location, why_empty(total))
    elif total.has_teacher and not total.by_teacher and not context.unfinished().height:
        _log.warning("The teacher gave %s no rows. Its %s says what was dropped.", location, CARD)
    return total.counts()


def _teacher_version(context: Context) -> str:
    engines = context.engines
    return engines.fingerprint("teach", "supervise") if engines.uses_model("teach") else ""


def _cached(name: str, keys: pl.Series, compute: Compute, context: Context) -> pl.LazyFrame:
    version = digest(repr(context.workspace.settings.dataset), _teacher_version(context))
    rows = context.cache(name, _CACHED, version).scan(context.own(keys), compute, keep=pl.col("finished"))
    return rows.drop("finished").drop_nulls("id")


def _table(jobs: Sequence[tuple[str, Sequence[Row], bool]]) -> pl.DataFrame:
    """An entry with no row tells the cache that a job which gave none is finished."""
    entries = [
        {KEY: key, "finished": finished, **row}
        for key, rows, finished in jobs
        for row in [*map(msgspec.structs.asdict, rows)] or [{}]
    ]
    return frame(entries, pl.Schema({KEY: pl.String(), **_CACHED}))


def _from_sources(material: DatasetMaterial, context: Context) -> pl.LazyFrame:
    """A source that has not changed is neither read nor asked about again."""
    make_rows = partial(source_rows, context.workspace.settings.dataset)

    def compute(keys: list[str]) -> Iterator[pl.DataFrame]:
        for batch in material.batches(keys):
            has_teacher = context.engines.uses_model("teach")
            sources = list(batch.values())
            asks = [asks_about(each, context) if has_teacher else [] for each in sources]
            written = answers(asks, context)
            jobs = [(source, pairs) for source, (pairs, _) in zip(sources, written, strict=True)]
            made = context.map("teach", make_rows, jobs, [each.path for each in sources])
            done = []
            for (key, source), (_, problem), rows in zip(batch.items(), written, made, strict=True):
                if problem:
                    context.leave_unfinished("teach", source.path, problem)
                done.append((key, rows or [], rows is not None and not problem))
            yield _table(done)

    return _cached("dataset/sources", material.sources[KEY], compute, context)


def _across_sources(material: DatasetMaterial, context: Context) -> pl.LazyFrame:
    if not context.engines.uses_model("teach"):
        material = replace(material, claims=material.claims.clear())
    jobs = topic_jobs(material)

    def compute(keys: list[str]) -> pl.DataFrame:
        wanted = jobs.filter(pl.col(KEY).is_in(keys))
        written = answers(asks_across(wanted, material, context), context)
        done = []
        for (key, title), (pairs, problem) in zip(wanted.select(KEY, "title").rows(), written, strict=True):
            writer = RowWriter(context.workspace.settings.dataset, key, "")
            for pair in pairs:
                writer.add_pair(pair, spare_a_wording=False)
            if problem:
                context.leave_unfinished("teach", title, problem)
            done.append((key, writer.rows, not problem))
        return _table(done)

    return _cached("dataset/topics", jobs[KEY], compute, context)


EXPORT = Export(
    name="sft_dataset",
    description="Training rows from current claims, in Hugging Face format: exports/sft/.",
    run=export,
    prepare=prepare,
    folder="sft",
    settings=("dataset", "graph", "training"),
    inputs=("decisions",),
    tasks=("teach", "supervise"),
)
