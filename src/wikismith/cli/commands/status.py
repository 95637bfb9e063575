import click

from ...core.workspace import Workspace
from ..options import for_audience
from ..output import print_json


@click.command("status")
@for_audience
def command(workspace: Workspace, audience: str, as_json: bool) -> None:
    """Show health, pending work and spend."""
    from ...query.status import workspace_status
    from ..summary import print_status

    status = workspace_status(workspace, audience)
    (print_json if as_json else print_status)(status)
    raise SystemExit(0 if status.healthy else 1)
