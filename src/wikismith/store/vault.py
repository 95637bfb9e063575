"""A wiki's files on disk, and which of them a person has changed."""

from collections.abc import Iterable, Mapping
from pathlib import Path

import msgspec
import xxhash

from ..core.files import write_atomically, write_if_changed
from ..core.workspace import OWNER, Workspace

EDITS_FOLDER = "edits"


class _Written(msgspec.Struct, array_like=True):
    hashes: list[str]  # of contents that a build wrote there; several while a write is under way
    stamp: tuple[int, int] = (0, 0)  # size and mtime, which spare reading an untouched file


def content_hash(content: bytes) -> str:
    return xxhash.xxh3_128_hexdigest(content)


class Vault:
    def __init__(self, workspace: Workspace, audience: str) -> None:
        self._folder = workspace.wiki(audience)
        self._edits = workspace.notes / EDITS_FOLDER / ("" if audience == OWNER else f"audiences/{audience}")
        self._ledger = workspace.history(audience).with_name("wiki-files.json")
        try:
            self._written = msgspec.json.decode(self._ledger.read_bytes(), type=dict[str, _Written])
        except (FileNotFoundError, msgspec.DecodeError):
            self._written = {}

    def keep_hand_edits(self) -> list[Path]:
        """Copy each generated page that a person has changed to wiki/notes/edits/."""
        edited = (
            path for path, known in self._written.items() if self._on_disk(path) not in (None, *known.hashes)
        )
        return [self._keep(path) for path in edited]

    def stale(self, hashes: Mapping[str, str]) -> list[str]:
        """The pages whose files do not hold this content."""
        return [path for path, wanted in hashes.items() if self._on_disk(path) != wanted]

    def update(self, hashes: Mapping[str, str], contents: Iterable[tuple[str, bytes]]) -> list[Path]:
        """Make the vault hold the pages in `hashes`, given the stale ones' contents. Returns kept edits."""
        kept = self.keep_hand_edits()
        unknown = (path for path in hashes if path not in self._written)
        kept += [self._keep(path) for path in unknown if self._on_disk(path) not in (None, hashes[path])]
        # Announce the new contents first, so that after a crash neither version looks like a hand edit.
        for path, wanted in hashes.items():
            known = self._written.setdefault(path, _Written([]))
            if wanted not in known.hashes:
                known.hashes.append(wanted)
        self._save()
        for path in self._written.keys() - hashes.keys():
            self._remove(path)
        for path, content in contents:
            write_atomically(self._folder / path, content)
        self._written = {path: _Written([wanted], self._stamp(path)) for path, wanted in hashes.items()}
        self._save()
        return kept

    def _stamp(self, path: str) -> tuple[int, int]:
        status = (self._folder / path).stat()
        return status.st_size, status.st_mtime_ns

    def _on_disk(self, path: str) -> str | None:
        known = self._written.get(path)
        try:
            if known and len(known.hashes) == 1 and known.stamp == self._stamp(path):
                return known.hashes[0]
            return content_hash((self._folder / path).read_bytes())
        except FileNotFoundError:
            return None

    def _keep(self, path: str) -> Path:
        content = (self._folder / path).read_bytes()
        copy = self._edits / f"{path.removesuffix('.md')}.{content_hash(content)[:8]}.md"
        write_if_changed(copy, content)
        return copy

    def _remove(self, path: str) -> None:
        file = self._folder / path
        file.unlink(missing_ok=True)
        for folder in file.parents:
            if folder == self._folder or not folder.is_dir() or next(folder.iterdir(), None):
                break
            folder.rmdir()

    def _save(self) -> None:
        write_if_changed(self._ledger, msgspec.json.encode(self._written, order="sorted"))
