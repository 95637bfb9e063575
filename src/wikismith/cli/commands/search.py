import sys
from typing import TYPE_CHECKING, Any

import click

from ...core.errors import Refused
from ...core.workspace import Workspace
from ..options import for_audience
from ..output import print_json, say

if TYPE_CHECKING:
    from ...query.search import Hit


@click.command("search")
@click.argument("query", nargs=-1, required=True)
@click.option("-k", type=click.IntRange(1, 1000), default=10, metavar="N", help="How many hits. Default: 10.")
@click.option(
    "--by", type=click.Choice(["claim", "source", "page"]), default="claim", help="One hit for each."
)
@click.option("--as-of", metavar="DATE", help="Only what held on that day.")
@for_audience
def command(
    workspace: Workspace, audience: str, as_json: bool, query: tuple[str, ...], **options: Any
) -> None:
    """Find claims, sources or pages, following links between them. No model is asked.

    With - for QUERY, each line of standard input is a query.
    """
    from ...query.reader import Reader

    reader = Reader.open(workspace, audience)
    many = query == ("-",)
    if not many and not "".join(query).strip():
        raise Refused("The query is empty. Give some words to search for.")
    lines = (line.decode("utf-8-sig", "replace").rstrip("\r\n") for line in sys.stdin.buffer)
    failed = False
    for text in lines if many else [" ".join(query).encode(errors="replace").decode()]:
        result: dict[str, Any] = {"query": text, "hits": []}
        try:
            result["hits"] = reader.search(text, **options)
            if answers := reader.saved_answers(text):
                result["answers"] = answers
        except Refused as error:
            if not many or not _is_about_the_query(text):
                raise
            click.echo(f"wikismith: {error}", err=True)
            result["error"], failed = str(error), True
        if as_json:
            print_json(result)
            continue
        if many:
            say(f"# {text[:200]}")
        _print_hits(result["hits"], options["by"])
        for page in result.get("answers", []):
            say(f"Saved answer: {page}")
    raise SystemExit(1 if failed else 0)


def _is_about_the_query(text: str) -> bool:
    from ...query.search.question import LONGEST_QUERY

    return len(text) > LONGEST_QUERY


def _print_hits(hits: "list[Hit]", by: str) -> None:
    if not hits:
        say("Nothing was found.")
    for number, hit in enumerate(hits, 1):
        caveats = f" ({'; '.join(hit.caveats)})" if hit.caveats else ""
        heading = {"source": f"{hit.title}: ", "page": f"{hit.page}: "}.get(by, "")
        say(f"{number:>2}. {heading}{' '.join(hit.quote.split())}{caveats}")
        say(f"    {hit.place}  {hit.claim_id or ''}".rstrip())
        if len(hit.via) > 1:
            say(f"    via {' > '.join(hit.via[:-1])}")
