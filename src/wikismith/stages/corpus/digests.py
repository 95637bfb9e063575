"""The hash of each file's content, without reading those whose size and times are as they were."""

import time
from contextlib import suppress

import msgspec

from ...core.files import write_atomically
from ...core.ids import file_digest
from ...core.workspace import Workspace
from ...readers.listing import Listed

# A file written twice within one tick of its clock looks unchanged, so recent ones are always read.
_SETTLED_AFTER_NS = 2_000_000_000
_FEWEST_WORTH_SAVING, _SMALLEST_WORTH_SAVING = 100, 10_000_000  # files, bytes


def file_digests(workspace: Workspace, files: dict[str, Listed]) -> dict[str, str]:
    """By path; "" for a file that cannot be opened."""
    store = workspace.derived / "cache" / "file-digests.json"
    known: dict[str, str] = {}
    with suppress(OSError, msgspec.DecodeError):
        known = msgspec.json.decode(store.read_bytes(), type=dict[str, str])
    settled_before = time.time_ns() - _SETTLED_AFTER_NS
    digests, remembered, newly_read = {}, {}, []
    for path, (file, status) in files.items():
        signature = (
            f"{status.st_dev} {status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
        )
        try:
            digests[path] = known.get(signature) or file_digest(file)
        except OSError:
            digests[path] = ""
            continue
        if status.st_ino and max(status.st_mtime_ns, status.st_ctime_ns) < settled_before:
            remembered[signature] = digests[path]
            newly_read += [] if signature in known else [status.st_size]
    if workspace.derived.is_dir() and (
        len(newly_read) >= _FEWEST_WORTH_SAVING or sum(newly_read) >= _SMALLEST_WORTH_SAVING
    ):
        with suppress(OSError):  # a workspace may be read-only to whoever asks for its status
            write_atomically(store, msgspec.json.encode(remembered))
    return digests
