"""Stops a build at its Nth write."""

import errno
import os
import subprocess
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

from wikismith.store.record import Record


class Killed(BaseException):
    """Like a kill, nothing catches it."""


def disk_full():
    return OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


@contextmanager
def failing_at_write(number, error=Killed):
    """From that write on, nothing reaches the disk, not even clean-up. Yields the writes tried so far."""
    writes = []

    def guard(function):
        def guarded(*arguments, **options):
            writes.append(f"{function.__name__} {arguments[-1] if arguments else ''}")
            if len(writes) > number:
                raise error()
            return function(*arguments, **options)

        return guarded

    def unlink(path, missing_ok=False, real=Path.unlink):
        return guard(real)(path) if path.exists() else real(path, missing_ok)

    with (
        patch("os.replace", guard(os.replace)),
        patch("os.rename", guard(os.rename)),
        patch("os.link", guard(os.link)),
        patch("subprocess.run", guard(subprocess.run)),
        patch.object(Path, "unlink", unlink),
        patch.object(Record, "writing", guard(Record.writing)),
    ):
        yield writes
