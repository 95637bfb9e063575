from pathlib import Path

import click

from ...core.workspace import Workspace
from ..options import for_audience
from ..output import print_json, print_table, progress_bars, say


@click.command("eval")
@click.option("--model", metavar="NAME", help="The base model, if none has been tuned yet.")
@click.option(
    "--questions",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help='Your own test, instead of the test splits: lines like {"question": "...", "answers": ["..."]}.',
)
@click.option("--limit", type=click.IntRange(min=1), default=200, help="The most questions from each split.")
@for_audience
def command(
    workspace: Workspace, audience: str, as_json: bool, model: str | None, questions: Path | None, limit: int
) -> None:
    """Score the base model, the tuned model and wiki search side by side. Needs the extra `train`."""
    from ...query.scores import score_models
    from ...stages.training import score_table

    with progress_bars():
        scores = score_models(workspace, audience, base_model=model, questions=questions, limit=limit)
    if as_json:
        print_json(scores)
        return
    print_table(score_table(scores))
    if scores[0].tuned_model is None:
        say("That base model has not been tuned here. Run `wikismith train`.")
