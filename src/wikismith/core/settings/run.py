"""[run]: how a build is carried out. Nothing here changes its output."""

from typing import Annotated, Literal

from .section import Section, about


class RunSettings(Section, frozen=True):
    executor: Annotated[Literal["local", "celery"], about("Where steps run.")] = "local"
    shards: Annotated[int, about("Parts that reading and extraction are split into.", ge=1, le=256)] = 2
    workers: Annotated[int, about("Processes inside one step; 0 is one for each core.", ge=0)] = 0
    lost_worker_seconds: Annotated[
        float, about("A run fails once a Celery worker is silent for this long.", gt=0)
    ] = 120
    on_failure: Annotated[
        tuple[str, ...],
        about("A command, as a list of words, to run when a run fails. It gets JSON on standard input."),
    ] = ()
    keep_snapshots: Annotated[int, about("Snapshots that clean-up leaves.", ge=2)] = 5
    schedule: Annotated[str, about("When the nightly job runs, as a cron expression.")] = "0 2 * * *"
    timezone: Annotated[str, about("The schedule's time zone.")] = "UTC"
