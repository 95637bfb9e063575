from pathlib import Path

import click

from ...core.workspace import Workspace
from ..options import for_audience
from ..output import print_json, say


@click.command("focus")
@click.argument("topic", nargs=-1, required=True)
@click.option(
    "--vault", type=click.Path(path_type=Path), metavar="DIR", help="Write pages to this new folder."
)
@click.option(
    "--claims", type=click.IntRange(1, 1000), default=150, metavar="N", help="About how many. Default: 150."
)
@for_audience
def command(
    workspace: Workspace,
    audience: str,
    as_json: bool,
    topic: tuple[str, ...],
    vault: Path | None,
    claims: int,
) -> None:
    """Make a throwaway wiki on one topic: one file to paste into an assistant, or a small vault.

    It uses the claims that are already there, and asks no model.
    """
    from ...query.focus import focus, write_vault
    from ...query.reader import Reader

    reader = Reader.open(workspace, audience)
    focused = focus(reader, " ".join(topic).encode(errors="replace").decode(), claims)
    if vault is None:
        print_json(focused) if as_json else say(focused.text.rstrip("\n"))
        return
    pages = write_vault(reader, focused, vault)
    if as_json:
        print_json({"topic": focused.topic, "vault": vault, "pages": pages, "claims": focused.claims})
    else:
        say(f"Wrote {len(pages)} pages from {len(focused.claims)} claims. Start at {vault / 'overview.md'}.")
