from pathlib import Path

import click

from ...core.files import write_atomically
from ...core.workspace import Workspace
from ..options import in_workspace
from ..output import print_json, say

_REJECTS_LISTED = 10


@click.group("exchange")
def command() -> None:
    """Pass requests and replies as files, in OpenAI's batch format.

    Repeat `build --engine exchange`, export, answer and import until nothing is pending.
    """


@command.command("export")
@click.argument("file", required=False, type=click.Path(dir_okay=False, path_type=Path))
@click.option("--model", metavar="NAME", help="The model to name in each request.")
@click.option("--all", "everything", is_flag=True, help="Also requests that waiting sources may yet change.")
@in_workspace
def export(
    workspace: Workspace, as_json: bool, file: Path | None, model: str | None, everything: bool
) -> None:
    """Write the requests that the last build left waiting. Default FILE: exports/exchange/requests.jsonl."""
    from ...engines.exchange import export_requests
    from ...store.record import Record

    file = file or workspace.exports() / "exchange" / "requests.jsonl"
    with Record.open(workspace) as record:
        lines, exported = export_requests(record, model, everything)
    write_atomically(file, lines)
    if as_json:
        print_json(
            {
                "file": file,
                "requests": exported.requests,
                "by_task": exported.by_task,
                "held_back": exported.held_back,
            }
        )
    elif exported.requests:
        tasks = ", ".join(f"{count:,} {task}" for task, count in exported.by_task.items())
        say(f"Wrote {exported.requests:,} requests to {file} ({tasks}).")
        if exported.held_back:
            say(f"{exported.held_back:,} more are held back until these are answered.")
    else:
        say("No request is waiting. `wikismith build --engine exchange` finds the next ones, if any.")


@command.command("import")
@click.argument(
    "files", nargs=-1, required=True, type=click.Path(exists=True, dir_okay=False, path_type=Path)
)
@click.option("--model", metavar="NAME", help="Record this model, instead of the one that each reply names.")
@in_workspace
def import_(workspace: Workspace, as_json: bool, files: tuple[Path, ...], model: str | None) -> None:
    """Put replies in the record. The next build checks them as it checks any reply."""
    from ...engines.exchange import import_replies
    from ...store.record import Record

    with Record.open(workspace) as record:
        imported = import_replies(record, files, model)
    if as_json:
        print_json(imported)
    else:
        say(f"Imported {imported.replies:,} replies; {imported.already_there:,} were already there.")
        for problem in imported.rejected[:_REJECTS_LISTED]:
            say(f"Rejected {problem}")
        if (more := len(imported.rejected) - _REJECTS_LISTED) > 0:
            say(f"and {more:,} more; --json lists them")
        say("Next: `wikismith build --engine exchange`.")
    raise SystemExit(1 if imported.rejected else 0)
