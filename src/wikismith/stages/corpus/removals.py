"""An unmounted drive looks just like an owner who deleted everything, so the owner has to say which."""

from collections.abc import Container
from pathlib import PurePosixPath

from ...core.errors import Refused
from ...core.workspace import Workspace
from ...store.manifests import latest_manifest
from .files import list_files

_FEWEST_TO_GUARD = 20
_IF_MEANT = "If this is meant, build with --allow-removals."


def refuse_mass_removal(workspace: Workspace) -> None:
    if not workspace.raw.is_dir():
        raise Refused(
            f"{workspace.raw} is missing. Name the workspace with -w, or run `wikismith init`. {_IF_MEANT}"
        )
    manifest = latest_manifest(workspace)
    if not manifest or not (view := manifest.view(workspace)).store.is_whole(view.files["sources"]):
        return
    before = view.read("sources", "path", "format").remove(format="note")["path"].to_list()
    files = list_files(workspace)
    if before and not files:
        raise Refused(f"{workspace.raw} is empty, but it had {len(before)} sources. {_IF_MEANT}")
    present = {str(place) for path in files for place in (path, *PurePosixPath(path).parents)} - {"."}
    holders = [_holder(path, files, present) for path in before]
    vanished = holders.count(None)
    # Files under new names count against those that vanished, so that moving a folder is no loss.
    arrived = len(files.keys() - set(holders))
    if len(before) >= _FEWEST_TO_GUARD and vanished - arrived > len(before) / 2:
        raise Refused(f"{vanished} of {len(before)} sources have vanished from {workspace.raw}. {_IF_MEANT}")


def _holder(path: str, files: Container[str], present: Container[str]) -> str | None:
    """The file or folder that a source was read from, if it is still there."""
    if path in present:
        return path
    return next((str(parent) for parent in PurePosixPath(path).parents if str(parent) in files), None)
