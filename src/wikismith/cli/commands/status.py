import click

from ...core.workspace import Workspace
from ..options import for_audience


@click.command("status")
@for_audience
def command(workspace: Workspace, audience: str, as_json: bool) -> None:
    """Show health, pending work and spend."""
    from ..summary import exit_with_status

    exit_with_status(workspace, as_json, audience)
