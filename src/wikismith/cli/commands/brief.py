import click

from ...core.workspace import Workspace
from ..options import for_audience
from ..output import print_json, say


@click.command("brief")
@click.argument("task")
@click.option("--tokens", type=int, default=1000, metavar="N", help="The budget. Default: 1000.")
@for_audience
def command(workspace: Workspace, audience: str, as_json: bool, task: str, tokens: int) -> None:
    """Print the current claims that matter most to a task, cited, within a budget of tokens."""
    from ...query.reader import Reader

    brief = Reader.open(workspace, audience).brief(task, tokens)
    if as_json:
        print_json(brief)
    else:
        say(brief.text)
