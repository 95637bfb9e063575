"""One workspace's assets, jobs, schedule and sensors."""

import dagster as dg

from wikismith import assets
from wikismith.core.workspace import Workspace

from .automation import nightly_schedule, raw_sensor

BUILD_JOB = "build"


def make_definitions(workspace: Workspace) -> dg.Definitions:
    compiled = dg.AssetSelection.groups("documents", "knowledge", "published")
    build = dg.define_asset_job(
        BUILD_JOB, compiled, description="From raw/ to the wiki, graph, site and dataset."
    )
    return dg.Definitions(
        assets=assets.ASSETS,
        asset_checks=assets.CHECKS,
        jobs=[build],
        schedules=[nightly_schedule(workspace, build)],
        sensors=[raw_sensor(workspace, build)],
        resources={"workspace": assets.WorkspaceResource(root=str(workspace.root))},
        executor=dg.in_process_executor,
    )
