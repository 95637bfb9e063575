from pathlib import Path

import click

from ...core.workspace import Workspace
from ..options import in_workspace
from ..output import print_counts


@click.command("backup")
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@in_workspace
def command(workspace: Workspace, as_json: bool, file: Path) -> None:
    """Copy the record, from SQLite or Postgres, into one new SQLite file."""
    from ...store.record.transfer import back_up

    print_counts(f"Backed up to {file}", back_up(workspace, file), as_json)
