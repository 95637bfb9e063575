"""Where steps run: in this process, or on Celery workers."""

import os
from importlib.util import find_spec

import dagster as dg

from wikismith.core.errors import Refused
from wikismith.core.workspace import WORKSPACE_VARIABLE, Workspace
from wikismith.store.record import POSTGRES_VARIABLE, postgres_url

from .instance import dagster_home

REDIS_VARIABLE = "WIKISMITH_REDIS_URL"


def executor_for(workspace: Workspace) -> dg.ExecutorDefinition:
    if workspace.settings.run.executor == "local":
        # A process for each step would cost three seconds a step. Heavy steps have a pool inside.
        return dg.in_process_executor
    _require_cluster()
    from .cluster import watched_celery_executor

    return watched_celery_executor(os.environ[REDIS_VARIABLE], workspace.settings.run.lost_worker_seconds)


def run_worker(workspace: Workspace, name: str, concurrency: int) -> None:
    _require_cluster()
    from .cluster import worker_app

    # Runs that the UI launches find their code, workspace and storage through the environment.
    os.environ |= {WORKSPACE_VARIABLE: str(workspace.root), "DAGSTER_HOME": str(dagster_home(workspace))}
    # Threads, since Celery's own child processes may not start the pools that heavy steps use.
    options = [
        "--pool=threads",
        f"--concurrency={concurrency}",
        f"--hostname={name}@%h",
        "--loglevel=WARNING",
    ]
    worker_app(os.environ[REDIS_VARIABLE]).worker_main(["worker", *options, "--without-mingle"])


def _require_cluster() -> None:
    if not find_spec("dagster_celery"):
        raise Refused(
            'The executor "celery" needs an extra: pip install ".[celery]" in a clone of wikismith.'
        )
    if not postgres_url() or not os.environ.get(REDIS_VARIABLE):
        raise Refused(f'The executor "celery" needs both {POSTGRES_VARIABLE} and {REDIS_VARIABLE}.')
