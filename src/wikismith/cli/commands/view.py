import click

from ...core.workspace import Workspace
from ..options import for_audience
from ..output import print_json, say


@click.command("view")
@click.option("--port", default=8000, show_default=True, help="The port to listen on, on loopback.")
@for_audience
def command(workspace: Workspace, audience: str, as_json: bool, port: int) -> None:
    """Serve the wiki for a browser: pages, search, citations, the graph and health."""
    import uvicorn

    from ..viewer import viewer_app

    app, url = viewer_app(workspace, audience), f"http://127.0.0.1:{port}/overview.html"
    if as_json:
        print_json({"url": url})
    else:
        say(f"The wiki is at {url}. Stop with Ctrl-C.")
    uvicorn.run(app, host="127.0.0.1", port=port, log_level="warning")
