import click

from ...core.workspace import Workspace
from ..options import for_audience
from ..output import print_json, print_table


@click.command("sql")
@click.argument("query")
@click.option("--as-of", metavar="DATE", help="Only the claims and edges that held on that day.")
@for_audience
def command(workspace: Workspace, audience: str, as_json: bool, query: str, as_of: str | None) -> None:
    """Run one read-only query, in DuckDB's SQL, over the published tables. SHOW TABLES lists them."""
    from ...query.sql import run_sql

    (print_json if as_json else print_table)(run_sql(workspace, audience, query, as_of))
