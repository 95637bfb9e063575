"""CPU work spread over the cores, inside one Dagster step.

A bug that one document or page sets off costs that item alone. It becomes a `failed` row.
"""

import atexit
import gc
import multiprocessing.util
import os
import signal
import sys
import traceback
import warnings
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import TypeVar

from .errors import WikismithError
from .progress import report

Item = TypeVar("Item")
Result = TypeVar("Result")

DEBUG_VARIABLE = "WIKISMITH_DEBUG"  # if it is set, the bug is raised, with its traceback
_PACKAGE = Path(__file__).parents[1]
_LONGEST_CAUSE = 200
# These are about the machine or the workspace, so the next item would fare no better.
_NOT_THE_ITEMS = (WikismithError, OSError, MemoryError)


@dataclass(frozen=True)
class Bug:
    reason: str


def attempt(function: Callable[[Item], Result], item: Item) -> Result | Bug:
    try:
        return function(item)
    except (KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:
        # A panic in a library that is written in Rust is no Exception.
        is_bug = isinstance(error, Exception) or type(error).__name__ == "PanicException"
        is_database = type(error).__module__.startswith("sqlalchemy")
        if not is_bug or is_database or isinstance(error, _NOT_THE_ITEMS) or os.environ.get(DEBUG_VARIABLE):
            raise
        return Bug(f"a bug in wikismith: {_described(error)}")


def _described(error: BaseException) -> str:
    cause = f"{type(error).__name__}: {error}".strip().splitlines()[0][:_LONGEST_CAUSE]
    frames = [(Path(frame.filename), frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
    file, line = [frame for frame in frames if frame[0].is_relative_to(_PACKAGE)][-1]
    return f"{cause} ({file.relative_to(_PACKAGE).as_posix()}, line {line})"


_FEWEST_WORTH_A_POOL = 40  # starting the workers takes about half a second
_IDLE_SECONDS = 300
# The workers are the parallelism, so their libraries need no threads of their own.
_WORKER_ENVIRONMENT = {"POLARS_MAX_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}

# loky replaces a worker that has grown large, and loses no work by it.
warnings.filterwarnings("ignore", "A worker was restarted while some jobs")


def collect_garbage_rarely() -> None:
    """A build makes millions of short-lived objects and few cycles. For processes that are our own."""
    gc.set_threshold(100_000, 20, 100)
    atexit.register(gc.freeze)  # or the collections at exit take most of a second


def return_memory_promptly() -> None:
    """Or Polars keeps what one step has freed all through the next. It reads this when it is imported."""
    if sys.platform == "linux":  # elsewhere it has no such thread, and would print a warning
        os.environ.setdefault("_RJEM_MALLOC_CONF", "background_thread:true,muzzy_decay_ms:0")


def _start_worker() -> None:
    signal.signal(
        signal.SIGINT, signal.SIG_IGN
    )  # Ctrl-C reaches the whole group, and is the parent's to handle
    collect_garbage_rarely()


@cache
def _close_at_exit(pool: Executor) -> None:
    """A run that Dagster launches is a child process, which would wait for idle workers before it ends."""
    multiprocessing.util.Finalize(None, pool.shutdown, exitpriority=100)


def attempt_each(
    function: Callable[[Item], Result], items: Sequence[Item], *, workers: int, activity: str
) -> list[Result | Bug]:
    """Like `parallel_map`, but an item that sets off a bug does not stop the others."""
    return parallel_map(partial(attempt, function), items, workers=workers, activity=activity)


def parallel_map(
    function: Callable[[Item], Result], items: Sequence[Item], *, workers: int, activity: str
) -> list[Result]:
    """`function` of each item, in order. It must be importable by name. Stages use `Context.map`."""
    import loky

    workers = workers or loky.cpu_count()
    pool = None
    if workers == 1 or len(items) < _FEWEST_WORTH_A_POOL:
        computed = map(function, items)
    else:
        pool = loky.get_reusable_executor(
            max_workers=workers,
            timeout=_IDLE_SECONDS,
            initializer=_start_worker,
            env=_WORKER_ENVIRONMENT,
        )
        _close_at_exit(pool)
        computed = pool.map(function, items, chunksize=max(1, min(64, len(items) // (workers * 8))))
    results = []
    try:
        for result in computed:
            results.append(result)
            report(activity, len(results), len(items))
    except BaseException:
        if pool:
            pool.shutdown(wait=False, kill_workers=True)
        raise
    return results
