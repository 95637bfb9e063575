"""Runs the stages, from raw/ to a candidate snapshot. Dagster's assets, `plan` and `verify` all use this."""

import time
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

import polars as pl
from msgspec import structs

from ..core.errors import Refused
from ..core.ids import digest
from ..core.options import BuildOptions
from ..core.schemas import UNFINISHED
from ..core.workspace import OWNER, Workspace
from ..engines.calls import MODEL_ENGINES
from ..engines.router import Engines
from ..engines.upgrade import HoldingEngines, is_holding
from ..stages import corpus
from ..stages.context import Context, Outputs, Shard
from ..stages.declaration import Sharded, Stage
from ..store.decisions import load_decisions
from ..store.generations import Generation, held_candidate, newest_generation, save_generation
from ..store.manifests import latest_manifest
from ..store.record import Record
from ..store.record.transfer import require_own_record
from ..store.tables import TableStore, View
from ..store.vault import Vault
from ..store.wiki_schema import load_wiki_schema
from .audiences import project
from .exports import last_teacher
from .inputs import stage_fingerprint
from .pipeline import LAST_SHARED, STAGES, ancestors, last_of, read_by
from .upgrading import note_upgrade

STEPS = tuple(STAGES)
_INTERMEDIATE = {table for stage in STAGES.values() for table in stage.intermediate}

Files = dict[str, str]


@contextmanager
def open_context(
    workspace: Workspace, options: BuildOptions, build_id: str | None = None
) -> Iterator[Context]:
    with Record.open(workspace) as record:
        kind = HoldingEngines if is_holding(record, options) else Engines
        yield Context(
            workspace, options, record, kind(workspace, record, options, build_id or uuid.uuid4().hex)
        )


def keeping_the_engine(workspace: Workspace, options: BuildOptions) -> BuildOptions:
    """For a run that nobody may be watching. It never replaces a model's work with the offline engine's.

    An engine or teacher that only a flag chose serves its recorded replies, and is asked nothing new.
    """
    settings, last = workspace.settings, held_candidate(workspace) or latest_manifest(workspace)
    if settings.engine == "offline" and last and last.engine in MODEL_ENGINES:
        options = structs.replace(options, engine=last.engine, record_only=True)
    if not options.teacher and "teach" not in settings.models.tasks and (teacher := last_teacher(workspace)):
        return structs.replace(options, teacher=teacher, record_only=True)
    return options


@dataclass(frozen=True)
class StepPlan:
    """A step about to run. It is small, so that it can be sent to other machines."""

    step: str
    upstream: Generation
    keys: dict[str, str]  # for each audience, the hash of all that goes in
    reused: dict[str, Files]  # the last output, for each audience whose key has not changed
    shard_count: int

    @property
    def shards(self) -> list[Shard]:
        return [] if self.reused.keys() == self.keys.keys() else Shard.all(self.shard_count)


def plan_step(context: Context, step: str) -> StepPlan:
    workspace, stage = context.workspace, STAGES[step]
    if stage.reads:
        upstream = _joined(workspace, read_by(step))
    else:
        upstream = Generation("", "", time.time(), "", {OWNER: {}}, {})
        _before_reading(context)
    keys = _keys(context, stage, upstream)
    last, store = newest_generation(workspace, step), TableStore(workspace)
    reused: dict[str, Files] = {}
    if last and last.reusable and not context.options.refresh:
        for audience, key in keys.items():
            if last.keys.get(audience) == key:
                files = {table: last.views[audience][table] for table in stage.outputs}
                reused |= {audience: files} if all(map(store.is_whole, files.values())) else {}
    return StepPlan(step, upstream, keys, reused, workspace.settings.run.shards)


def _keys(context: Context, stage: Stage, upstream: Generation) -> dict[str, str]:
    fingerprint = stage_fingerprint(context, stage)
    return {
        audience: digest(fingerprint, *(files[table] for table in stage.reads))
        for audience, files in upstream.views.items()
        if audience in context.workspace.audiences
    }


def require_current(context: Context, plan: StepPlan) -> None:
    """For a run that is taken up again halfway through a step, perhaps days later."""
    stage, last = STAGES[plan.step], newest_generation(context.workspace, plan.step)
    upstream = _joined(context.workspace, read_by(plan.step)) if stage.reads else plan.upstream
    if (last and last.read_at > plan.upstream.read_at) or _keys(context, stage, upstream) != plan.keys:
        raise Refused(f"This run is out of date: what {plan.step} reads has changed since. Start a new run.")


def _before_reading(context: Context) -> None:
    # A newer format or a mistake is refused before anything is recorded or bought.
    latest_manifest(context.workspace)
    load_decisions(context.workspace)
    load_wiki_schema(context.workspace.schema_file)
    require_own_record(context.workspace)
    if not context.options.allow_removals:
        corpus.refuse_mass_removal(context.workspace)
    corpus.refuse_open_scopes(context.workspace)
    note_upgrade(context)
    context.engines.begin_build()
    if not context.options.dry_run:
        for audience in context.workspace.audiences:
            Vault(context.workspace, audience).keep_hand_edits()


def run_shard(context: Context, plan: StepPlan, shard: Shard) -> Files:
    """One worker's part of a step, on a cluster. Returns what `finish_step` needs of it."""
    stage = STAGES[plan.step]
    if stage.prepare:
        # A refresh is left to the step itself, which can report the replies that it did not get.
        for audience in () if context.options.refresh else sorted(plan.keys.keys() - plan.reused.keys()):
            view = plan.upstream.view(context.workspace, audience)
            stage.prepare(*stage.restrict(view, replace(context, shard=shard)))
        return {}
    assert isinstance(stage.run, Sharded)
    view, own_context = stage.restrict(plan.upstream.view(context.workspace, OWNER), context)
    tables = {**stage.run.shard(view, own_context, shard), "unfinished": own_context.unfinished()}
    return {name: view.store.write(table) for name, table in tables.items()}


def finish_step(context: Context, plan: StepPlan, shards: Sequence[Files] = ()) -> Generation:
    """`shards` are what `run_shard` returned. With none, all of the work is done here."""
    workspace, stage, upstream = context.workspace, STAGES[plan.step], plan.upstream
    store = TableStore(workspace)
    views, reusable = {}, True
    for audience in plan.keys:
        files, left = upstream.views[audience], pl.DataFrame(schema=UNFINISHED)
        if audience in plan.reused:
            made = plan.reused[audience]
        else:
            made, left = _compute(context, stage, View(store, files, audience), shards)
        views[audience] = files | made
        if left.height or "unfinished" not in files:
            views[audience]["unfinished"] = _all_unfinished(store, [files], left)
        reusable &= left.is_empty()
    if "raw" in stage.inputs and not plan.reused:
        # If a file was saved meanwhile, this output is not what the key names.
        reusable &= plan.keys[OWNER] == digest(stage_fingerprint(context, stage))
    generation = Generation(
        step=plan.step,
        key=digest(*plan.keys.values()),
        read_at=upstream.read_at,
        engine=_engine_label(upstream.engine, context.engines.name if stage.tasks else ""),
        views=views,
        scopes=upstream.scopes,
        made=stage.outputs,
        upstream=upstream.key,
        reusable=reusable,
        keys=plan.keys,
    )
    if plan.step == LAST_SHARED:
        generation = _for_each_audience(workspace, generation)
    save_generation(workspace, generation)
    return generation


def run_step(context: Context, step: str) -> Generation:
    return finish_step(context, plan_step(context, step))


def run_steps(context: Context, steps: Sequence[str] = STEPS) -> Generation:
    for step in steps:
        run_step(context, step)
    return newest_candidate(context.workspace)


def _compute(
    context: Context, stage: Stage, view: View, shards: Sequence[Files]
) -> tuple[Files, pl.DataFrame]:
    """The stage's tables, and the work that it left unfinished."""
    view, context = stage.restrict(view, context)
    tables = dict(
        _collected(stage.run, view, context, shards)
        if isinstance(stage.run, Sharded)
        else stage.run(view, context)
    )
    stage.check_outputs(tables)
    elsewhere = (View(view.store, files, OWNER).read("unfinished") for files in shards if files)
    left = pl.concat([context.unfinished(), *elsewhere])
    # Each table is let go once it is written, since together they can be most of the memory.
    return {name: view.store.write(tables.pop(name)) for name in stage.outputs}, left


def _collected(work: Sharded, view: View, context: Context, shards: Sequence[Files]) -> Outputs:
    parts: list[Outputs] = [
        {name: View(view.store, files, OWNER).scan(name) for name in files} for files in shards
    ] or [work.shard(view, context, shard) for shard in Shard.all(context.workspace.settings.run.shards)]
    return work.collect(context, {name: pl.concat(part[name].lazy() for part in parts) for name in parts[0]})


def _all_unfinished(store: TableStore, earlier: Sequence[Files], *more: pl.DataFrame) -> str:
    tables = [View(store, files, OWNER).read("unfinished") for files in earlier if "unfinished" in files]
    return store.write(pl.concat([*tables, *more]).unique().sort(pl.all()))


def _for_each_audience(workspace: Workspace, shared: Generation) -> Generation:
    """Cuts the shared tables down for each audience. No later stage sees anything else."""
    store, last = TableStore(workspace), newest_generation(workspace, shared.step)
    scopes, view = workspace.settings.audiences, shared.view(workspace, OWNER)
    if (
        last
        and (last.views[OWNER], last.scopes, last.key) == (shared.views[OWNER], scopes, shared.key)
        and all(store.is_whole(file) for audience in scopes for file in last.views[audience].values())
    ):
        return structs.replace(shared, views=last.views, scopes=scopes)
    views = {audience: project(workspace, view, audience) for audience in sorted(scopes)}
    return structs.replace(shared, views=shared.views | views, scopes=scopes)


def _engine_label(*engines: str) -> str:
    """The last engine that is a model, since its work is in the tables whatever ran afterwards."""
    named = [engine for engine in engines if engine]
    return next((engine for engine in reversed(named) if engine != "offline"), "offline" if named else "")


def newest_output(workspace: Workspace, step: str) -> Generation:
    generation = newest_generation(workspace, step)
    if generation and generation.views[OWNER].keys() >= {*STAGES[step].reads, *STAGES[step].outputs}:
        return generation
    raise Refused(f"{step} has no output yet. Materialize it first, or run `wikismith build`.")


def newest_candidate(workspace: Workspace) -> Generation:
    """The tables that would be published now."""
    whole = _joined(workspace, STEPS)
    views = {
        audience: {table: file for table, file in files.items() if table not in _INTERMEDIATE}
        for audience, files in whole.views.items()
    }
    return structs.replace(whole, step="candidate", views=views)


def _joined(workspace: Workspace, steps: Sequence[str]) -> Generation:
    """The output of these steps, with all that it came from. Branches must have read the same tables."""
    branches = [newest_output(workspace, step) for step in last_of(steps)]
    joined, *others = sorted(branches, key=lambda generation: -generation.read_at)
    store, covered = TableStore(workspace), ancestors(joined.step) | {joined.step}
    for other in others:
        own = [STAGES[step] for step in (ancestors(other.step) | {other.step}) - covered]
        read = {table for stage in own for table in stage.reads}
        if other.views.keys() != joined.views.keys() or any(
            files.get(table, other.views[audience][table]) != other.views[audience][table]
            for audience, files in joined.views.items()
            for table in read
        ):
            raise Refused(
                f"{joined.step} and {other.step} were made from different tables, so one is out of date. "
                "Materialize both, or run `wikismith build`."
            )
        views = {audience: other.views[audience] | files for audience, files in joined.views.items()}
        for audience, files in views.items():
            if files["unfinished"] != other.views[audience]["unfinished"]:
                files["unfinished"] = _all_unfinished(store, [files, other.views[audience]])
        covered |= {stage.name for stage in own}
        key, engine = digest(joined.key, other.key), _engine_label(joined.engine, other.engine)
        joined = structs.replace(joined, views=views, key=key, engine=engine)
    return joined
