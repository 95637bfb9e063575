"""The command line. Whatever a module in commands/ names `*_command` is a command."""

from typing import Any

import click

from ..core.errors import Refused, WikismithError
from ..core.parallel import collect_garbage_rarely, return_memory_promptly
from .commands import asking, building, exchange, reviewing, serving, training, upkeep


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except KeyboardInterrupt:
            click.echo("wikismith: interrupted. Run the command again to go on.", err=True)
            ctx.exit(130)
        except (WikismithError, OSError) as error:
            click.echo(f"wikismith: {error}", err=True)
            ctx.exit(2 if isinstance(error, Refused) else 1)


@click.group("wikismith", cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="wikismith")
def main() -> None:
    """Compile a folder of documents into a cited wiki, a knowledge graph and a fine-tuning dataset.

    Exit status: 0, done; 1, done, but something failed or is pending; 2, refused, with nothing changed.
    """
    collect_garbage_rarely()
    return_memory_promptly()


for _module in (asking, building, exchange, reviewing, serving, training, upkeep):
    for _name, _command in vars(_module).items():
        if _name.endswith("_command"):
            main.add_command(_command)
