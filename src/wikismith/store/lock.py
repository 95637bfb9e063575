"""One writer to a workspace at a time. The system frees the lock when its holder dies."""

from collections.abc import Iterator
from contextlib import contextmanager

from filelock import FileLock, Timeout

from ..core.errors import Refused
from ..core.workspace import Workspace

PATIENCE_SECONDS = 6 * 3600  # for those that wait their turn behind another build


@contextmanager
def workspace_lock(workspace: Workspace, wait_seconds: float = 0, name: str = "build") -> Iterator[None]:
    """The thread that holds it may take it again."""
    workspace.state.mkdir(exist_ok=True)
    lock = FileLock(workspace.state / f"{name}.lock", is_singleton=True)
    try:
        lock.acquire(timeout=wait_seconds)
    except Timeout:
        raise Refused(f"Another build of {workspace.root} is running. Try again when it ends.") from None
    try:
        yield
    finally:
        lock.release()
