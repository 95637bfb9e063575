import os
import sys

import click

from ...core.workspace import WORKSPACE_VARIABLE, Workspace
from ..options import in_workspace


@click.command("ui")
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", default=3000, show_default=True, help="The port to listen on.")
@in_workspace
def command(workspace: Workspace, as_json: bool, host: str, port: int) -> None:
    """Run Dagster's UI, with the daemon that fires the schedule and the sensors."""
    from ...pipelines.instance import dagster_home

    environment = os.environ | {
        "DAGSTER_HOME": str(dagster_home(workspace)),
        WORKSPACE_VARIABLE: str(workspace.root),
    }
    arguments = ["dev", "--module-name", "wikismith.pipelines", "--host", host, "--port", str(port)]
    os.chdir(environment["DAGSTER_HOME"])
    os.execve(sys.executable, [sys.executable, "-m", "dagster", *arguments], environment)
