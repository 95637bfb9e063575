import click

from ...core.workspace import Workspace
from ..options import in_workspace


@click.command("worker")
@click.option("--name", default="worker", show_default=True, help="Tells workers on one host apart.")
@click.option(
    "--concurrency", default=1, show_default=True, type=click.IntRange(min=1), help="Steps at once."
)
@in_workspace
def command(workspace: Workspace, as_json: bool, name: str, concurrency: int) -> None:
    """Run a Celery worker that takes steps and shards from Redis."""
    from ...pipelines.executors import run_worker

    run_worker(workspace, name, concurrency)
