"""CPU work spread over the cores, inside one Dagster step."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import loky

from .progress import report

Item = TypeVar("Item")
Result = TypeVar("Result")

_FEWEST_WORTH_A_POOL = 40  # starting the workers takes about half a second
_IDLE_SECONDS = 30


def parallel_map(
    function: Callable[[Item], Result], items: Sequence[Item], *, workers: int, activity: str
) -> list[Result]:
    """`function` of each item, in order. It must be importable by name."""
    workers = workers or loky.cpu_count()
    if workers == 1 or len(items) < _FEWEST_WORTH_A_POOL:
        computed = map(function, items)
    else:
        pool = loky.get_reusable_executor(max_workers=workers, timeout=_IDLE_SECONDS)
        computed = pool.map(function, items, chunksize=max(1, min(64, len(items) // (workers * 8))))
    results = []
    for result in computed:
        results.append(result)
        report(activity, len(results), len(items))
    return results
