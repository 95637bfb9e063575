"""Time and memory of a command and all its processes."""

import resource
import subprocess
import sys
import time
from contextlib import suppress
from typing import NamedTuple

import psutil


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    gigabytes: float  # the peak of all processes' resident memory together

    def __str__(self):
        return f"{self.seconds:.1f} s, {self.cpu_seconds:.0f} CPU-s, {self.gigabytes:.2f} GB"


def measure(command):
    before, started, peak = _children_cpu(), time.monotonic(), 0
    process = psutil.Popen(list(map(str, command)), stdout=subprocess.PIPE, text=True)
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(
                peak, sum(each.memory_info().rss for each in (process, *process.children(recursive=True)))
            )
        time.sleep(0.1 if time.monotonic() - started < 600 else 0.5)  # looking costs CPU too
    cost = Cost(time.monotonic() - started, _children_cpu() - before, peak / 1e9)
    said, _ = process.communicate()
    if process.returncode:
        raise SystemExit(f"{command} exited with {process.returncode} after {cost}\n{said}")
    return cost


def measure_build(workspace, until="live_wiki"):
    return measure([sys.executable, "-m", "wikismith", "build", "--until", until, "-w", workspace])


def _children_cpu():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
