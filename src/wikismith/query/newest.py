"""Following the newest snapshot, for those who read for a long time."""

from ..core.workspace import Workspace
from ..store.manifests import published_view
from .reader import Reader


def newest_reader(workspace: Workspace, audience: str, last: Reader | None) -> Reader:
    """`last`, with all that it has loaded, unless the snapshot or the settings have changed."""
    view = published_view(workspace, audience)
    return (
        last
        if last and (last.view.files, last.workspace) == (view.files, workspace)
        else Reader(workspace, view)
    )
