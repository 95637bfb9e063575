import click

from ...core.workspace import Workspace
from ..options import for_audience
from ..output import print_json, say

_SHOWN = 40


@click.command("trace")
@click.argument("name", metavar="ID")
@for_audience
def command(workspace: Workspace, audience: str, as_json: bool, name: str) -> None:
    """Lead from a page, edge, training row or claim down to its quotes, files and models.

    From a source or a claim, also list the pages, edges and training rows that rest on it.
    """
    from ...query.reader import Reader

    trace = Reader.open(workspace, audience).trace(name, None if as_json else _SHOWN)
    if as_json:
        print_json(trace)
        return
    say(f"{trace.kind}: {trace.label}" + (f" (written by {trace.model})" if trace.model else ""))
    for claim in trace.claims:
        say(f"\n{claim.claim_id}  {claim.status}" + (f": {claim.reason}" if claim.reason else ""))
        quote = " ".join(claim.quote.split())
        if claim.statement != quote:
            say(f"  {claim.statement}")
        say(f'  "{quote}"')
        say(f"  {claim.place}; characters {claim.char_start} to {claim.char_end}; extracted by {claim.model}")
    edges = [f"{edge.edge_id}  {edge.subject} {edge.predicate} {edge.object}" for edge in trace.edges]
    for heading, lines in (("Pages", trace.pages), ("Edges", edges), ("Training rows", trace.rows)):
        if lines:
            say("\n  ".join([f"\n{heading}:", *lines]))
    if trace.more:
        say(f"\nOnly {_SHOWN} of each are shown. --json prints them all.")
