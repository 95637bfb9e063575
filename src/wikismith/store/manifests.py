"""Published snapshots. Creating manifest N+1 is the one commit point of a build."""

import os
from pathlib import Path

import msgspec

from ..core.errors import Refused
from ..core.files import flush_to_disk, temporary_beside
from ..core.workspace import OWNER, Workspace
from .format import FORMAT_VERSION, require_known_format
from .tables import TableStore, View


class Manifest(msgspec.Struct, frozen=True):
    number: int
    published_at: str
    read_at: float
    engine: str
    views: dict[str, dict[str, str]]  # audience -> table -> file
    scopes: dict[str, list[str]]  # what each audience was allowed to see
    format: int = FORMAT_VERSION

    def serves(self, workspace: Workspace, audience: str) -> bool:
        declared = workspace.settings.audiences.get(audience, [])
        return audience in self.views and set(self.scopes.get(audience, [])) <= set(declared)

    def served_audiences(self, workspace: Workspace) -> list[str]:
        """All of the workspace's, unless the snapshot that adds or narrows one is held."""
        return [audience for audience in workspace.audiences if self.serves(workspace, audience)]

    def view(self, workspace: Workspace, audience: str = OWNER) -> View:
        if not self.serves(workspace, audience):
            raise Refused(f"The audience {audience!r} is new or was narrowed. Run `wikismith build`.")
        return View(TableStore(workspace), self.views[audience], audience)

    def files(self) -> set[str]:
        return {file for tables in self.views.values() for file in tables.values()}


class _Versioned(msgspec.Struct):
    format: int


def snapshot_name(view: View) -> str:
    """An audience's snapshot is named by its content, since a shared counter would leak."""
    return view.fingerprint("sources", "claims", "pages")[:12]


def manifest_paths(workspace: Workspace) -> list[Path]:
    """Oldest first."""
    return sorted((workspace.derived / "snapshots").glob("[0-9]*.json"))


def read_manifest(path: Path) -> Manifest | None:
    """None for one that is damaged or has just been cleaned up."""
    try:
        content = path.read_bytes()
        require_known_format(msgspec.json.decode(content, type=_Versioned).format, path)
        return msgspec.json.decode(content, type=Manifest)
    except (FileNotFoundError, msgspec.DecodeError):
        return None


def all_manifests(workspace: Workspace) -> list[Manifest]:
    """Oldest first."""
    return [manifest for path in manifest_paths(workspace) if (manifest := read_manifest(path))]


def latest_manifest(workspace: Workspace) -> Manifest | None:
    return next(filter(None, map(read_manifest, reversed(manifest_paths(workspace)))), None)


def published_manifest(workspace: Workspace) -> Manifest:
    if manifest := latest_manifest(workspace):
        return manifest
    raise Refused(f"Nothing is published in {workspace.root} yet. Run `wikismith build`.")


def published_view(workspace: Workspace, audience: str = OWNER) -> View:
    return published_manifest(workspace).view(workspace, audience)


def next_number(workspace: Workspace) -> int:
    paths = manifest_paths(workspace)
    return int(paths[-1].stem) + 1 if paths else 1


def commit_manifest(workspace: Workspace, manifest: Manifest) -> None:
    path = workspace.derived / "snapshots" / f"{manifest.number:08}.json"
    temporary = temporary_beside(path)
    try:
        temporary.write_bytes(msgspec.json.format(msgspec.json.encode(manifest)))
        flush_to_disk(temporary)
        os.link(temporary, path)  # unlike a rename, this fails if the name is taken
    except FileExistsError:
        raise Refused(f"Another build published snapshot {manifest.number} first. Build again.") from None
    finally:
        temporary.unlink(missing_ok=True)
