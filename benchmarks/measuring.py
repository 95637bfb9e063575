"""Time and memory of a command and all its processes."""

import resource
import subprocess
import sys
import threading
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
    """Passes on each line of its standard error, with the peak of memory since the line before."""
    before, started, readings = _children_cpu(), time.monotonic(), [0]
    process = psutil.Popen(list(map(str, command)), stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
    echo = threading.Thread(target=_echo, args=(process.stderr, readings))
    echo.start()
    while process.poll() is None:
        with suppress(psutil.Error):
            readings.append(
                sum(each.memory_info().rss for each in (process, *process.children(recursive=True)))
            )
        time.sleep(0.1 if time.monotonic() - started < 600 else 0.5)  # looking costs CPU too
    cost = Cost(time.monotonic() - started, _children_cpu() - before, max(readings) / 1e9)
    said = process.stdout.read()
    echo.join()
    if process.returncode:
        raise SystemExit(f"{command} exited with {process.returncode} after {cost}\n{said}")
    return cost


def _echo(lines, readings):
    seen = 1
    for line in lines:
        peak, seen = max(readings[seen - 1 :]), len(readings)
        print(f"{line.rstrip()} [{peak / 1e9:.2f} GB]", file=sys.stderr, flush=True)


def measure_build(workspace, until="live_wiki"):
    return measure([sys.executable, "-m", "wikismith", "build", "--until", until, "-w", workspace])


def _children_cpu():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
