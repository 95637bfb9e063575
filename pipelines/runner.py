"""Runs the build job here and now, and records it in the workspace's instance."""

import dagster as dg
import msgspec

from wikismith.core.errors import Refused, WikismithError
from wikismith.core.options import BuildOptions
from wikismith.core.workspace import Workspace
from wikismith.store.lock import workspace_lock

from .definitions import BUILD_JOB, make_definitions
from .instance import open_instance


def run_build(workspace: Workspace, options: BuildOptions, until: str | None = None) -> str:
    """Returns the run's id. `until` names the last asset to materialize."""
    definitions = make_definitions(workspace)
    job = definitions.resolve_job_def(BUILD_JOB)
    selection = None
    if until:
        if dg.AssetKey(until) not in job.asset_layer.executable_asset_keys:
            raise Refused(f"The build has no asset {until!r}.")
        upstream = dg.AssetSelection.assets(until).upstream().resolve(definitions.resolve_asset_graph())
        selection = list(upstream & set(job.asset_layer.executable_asset_keys))
    chosen = {name: value for name, value in msgspec.to_builtins(options).items() if value not in (None, ())}
    del chosen["rehearsal"]
    config = {
        "resources": {
            "workspace": {"config": {**chosen, "root": str(workspace.root), "refresh": list(options.refresh)}}
        },
        "loggers": {"console": {"config": {"log_level": "CRITICAL"}}},
    }
    with workspace_lock(workspace), open_instance(workspace) as instance:
        result = job.execute_in_process(config, instance, raise_on_error=False, asset_selection=selection)
    for event in result.get_step_failure_events():
        _raise(event, result.run_id)
    if not result.success:
        raise WikismithError(f"Run {result.run_id} failed. Its log is in `wikismith ui`.")
    return result.run_id


def _raise(event: dg.DagsterEvent, run_id: str) -> None:
    failure = event.step_failure_data
    if (ours := failure.user_failure_data) and "kind" in ours.metadata:
        raise (Refused if ours.metadata["kind"].value == Refused.__name__ else WikismithError)(
            ours.description
        )
    cause = failure.error
    while cause and cause.cause:
        cause = cause.cause
    detail = f"{cause.message.strip()}\n{''.join(cause.stack[-3:])}" if cause else "no cause was recorded\n"
    raise WikismithError(f"{event.step_key} failed: {detail}The log of run {run_id} is in `wikismith ui`.")
