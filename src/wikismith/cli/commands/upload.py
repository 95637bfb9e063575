import click

from ...core.workspace import Workspace
from ..options import for_audience
from ..output import print_json, say


@click.command("upload")
@click.argument("repository")
@click.option(
    "--public", is_flag=True, help="Let anyone read it. Without this, the repository must be private."
)
@for_audience
def command(workspace: Workspace, audience: str, as_json: bool, repository: str, public: bool) -> None:
    """Upload the dataset to a Hugging Face repository, such as acme/handbook."""
    from ...stages.dataset.upload import upload

    url = upload(workspace, repository, audience, public=public)
    if as_json:
        print_json({"url": url})
    else:
        say(f"Uploaded to {url}")
