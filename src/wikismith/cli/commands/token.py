import click
import msgspec

from ...core.agents import make_agent
from ...core.workspace import Workspace
from ..options import for_audience, in_workspace
from ..output import print_counts, print_json, print_table, say


@click.group("token")
def command() -> None:
    """Make, list and revoke the bearer tokens that agents use over HTTP."""


@command.command()
@click.argument("agent")
@click.option("--write", is_flag=True, help="The agent may store notes.")
@click.option("--scope", help="Of its notes. Default: the one that the fewest audiences see.")
@for_audience
def create(
    workspace: Workspace, audience: str, as_json: bool, agent: str, write: bool, scope: str | None
) -> None:
    """Print a new token for AGENT, once. Without --audience it sees everything."""
    from ...store.record import Record
    from ...store.record.tokens import create_token

    with Record.open(workspace) as record:
        token, secret = create_token(
            record, make_agent(workspace, agent, audience, writes=write, scope=scope)
        )
    if as_json:
        print_json(msgspec.structs.asdict(token) | {"token": secret})
    else:
        click.echo(
            f"{token.token_id}: {agent} sees {audience or 'everything'}. It is shown only now.", err=True
        )
        say(secret)


@command.command("list")
@in_workspace
def list_all(workspace: Workspace, as_json: bool) -> None:
    """List the tokens, without their secrets."""
    from ...store.record import Record
    from ...store.record.tokens import list_tokens

    with Record.open(workspace) as record:
        (print_json if as_json else print_table)(msgspec.to_builtins(list_tokens(record)))


@command.command()
@click.argument("token_or_agent")
@in_workspace
def revoke(workspace: Workspace, as_json: bool, token_or_agent: str) -> None:
    """Revoke a token by its id, or all of an agent's. A running server refuses them at once."""
    from ...store.record import Record
    from ...store.record.tokens import revoke_tokens

    with Record.open(workspace) as record:
        print_counts("Revoked", {"tokens": revoke_tokens(record, token_or_agent)}, as_json)
