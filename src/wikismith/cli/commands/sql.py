import click

from ...core.workspace import Workspace
from ..options import for_audience
from ..output import print_json, print_table


@click.command("sql")
@click.argument("query")
@for_audience
def command(workspace: Workspace, audience: str, as_json: bool, query: str) -> None:
    """Run read-only SQL over the published tables."""
    from ...query.sql import run_sql

    (print_json if as_json else print_table)(run_sql(workspace, audience, query))
