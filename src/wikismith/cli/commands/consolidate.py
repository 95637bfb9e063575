import click

from ...core.options import BuildOptions
from ...core.workspace import Workspace
from ..options import in_workspace
from ..output import progress_bars


@click.command("consolidate")
@in_workspace
def command(workspace: Workspace, as_json: bool) -> None:
    """Run the nightly job now: decide on the agents' notes in the inbox, then build."""
    from ...pipelines.definitions import NIGHTLY_JOB
    from ...pipelines.runner import run_build
    from ..summary import exit_with_status

    with progress_bars():
        run_build(workspace, BuildOptions(), job_name=NIGHTLY_JOB)
    exit_with_status(workspace, as_json)
