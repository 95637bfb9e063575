"""Concurrency that backs off: halved when a server is busy, and regained as calls succeed."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager


class Throttle:
    def __init__(self, most: int) -> None:
        self._most = most
        self._allowed = float(most)
        self._in_flight = 0
        self._resume_at = 0.0
        self._changed = threading.Condition()

    @contextmanager
    def slot(self, stopped: threading.Event) -> Iterator[None]:
        with self._changed:
            self._changed.wait_for(lambda: self._in_flight < int(self._allowed))
            self._in_flight += 1
        try:
            stopped.wait(max(0.0, self._resume_at - time.monotonic()))
            yield
        finally:
            with self._changed:
                self._in_flight -= 1
                self._changed.notify_all()

    def back_off(self, seconds: float) -> None:
        with self._changed:
            # The calls that were in flight together are one sign of overload, not many.
            if time.monotonic() >= self._resume_at:
                self._allowed = max(1.0, self._allowed / 2)
            self._resume_at = max(self._resume_at, time.monotonic() + seconds)

    def succeed(self) -> None:
        with self._changed:
            self._allowed = min(self._most, self._allowed + 1 / self._allowed)
            self._changed.notify_all()
