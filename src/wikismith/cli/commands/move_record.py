import click

from ...core.workspace import Workspace
from ..options import in_workspace
from ..output import print_counts


@click.command("move-record")
@in_workspace
def command(workspace: Workspace, as_json: bool) -> None:
    """Move the record from SQLite to the empty database named by WIKISMITH_POSTGRES_URL."""
    from ...store.lock import workspace_lock
    from ...store.record.transfer import move_to_postgres

    with workspace_lock(workspace):
        print_counts("Moved to Postgres", move_to_postgres(workspace), as_json)
