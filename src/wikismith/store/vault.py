"""A wiki's files on disk, which of them a person has changed, and their git history.

What a build wrote is listed twice: under .wikismith/, with stamps that spare reading each page, and in the
wiki itself, so that a copy without .wikismith/ still knows its own pages.
"""

import os
import re
import shutil
import subprocess
from collections.abc import Iterable, Mapping
from pathlib import Path

import msgspec

from ..core.errors import WikismithError
from ..core.files import write_atomically, write_if_changed
from ..core.ids import content_digest as content_hash
from ..core.workspace import OWNER, Workspace
from .written import (
    file_state,
    read_ledger,
    remove_files,
    remove_if_empty,
    start_of,
    visible_files,
    write_ledger,
)

__all__ = ["EDITS_FOLDER", "LOG_PAGE", "Vault", "content_hash"]

EDITS_FOLDER = "edits"
LOG_PAGE = "log.md"
_GENERATED = re.compile(rb'---\ntitle: ".*"\n(?:.+\n)*?kind: "\w+"\n')
_LOG_LINE = re.compile(
    r"|# Log|## \[[\d-]{10}\] \w+ \| .*|  - .*"
    r"|- (Sources|Claims|Pages|New findings|Resolved): .*|- Snapshot `\w+`"
)


class _Written(msgspec.Struct, array_like=True):
    hashes: list[str]  # of contents that a build wrote there; several while a write is under way
    stamp: tuple[int, int] = (0, 0)  # size and mtime, which spare reading an untouched file


class Vault:
    def __init__(self, workspace: Workspace, audience: str) -> None:
        self._folder = workspace.wiki(audience)
        self._edits = workspace.notes / EDITS_FOLDER / ("" if audience == OWNER else f"audiences/{audience}")
        self._ledger = workspace.history(audience).with_name("wiki-files.json")
        try:
            self._written = msgspec.json.decode(self._ledger.read_bytes(), type=dict[str, _Written])
        except (FileNotFoundError, msgspec.DecodeError):
            self._written = {}
        self._unlisted: list[str] = []
        listed = read_ledger(self._folder)
        if listed is None and not self._written:
            # With neither list, a page that looks generated is ours, and is kept as if it had been edited.
            self._unlisted = self._lookalikes()
        for path, hashes in (listed or {}).items():
            known = self._written.setdefault(path, _Written([]))
            known.hashes += [each for each in hashes if each not in known.hashes]

    def leftovers(self, pages: Iterable[str]) -> list[str]:
        """Pages that a build wrote, that are still there, and that are not among `pages`."""
        others = {*self._written, *self._unlisted} - {*pages, LOG_PAGE}
        return sorted(path for path in others if (self._folder / path).is_file())

    def remove_all(self) -> None:
        self.update({}, ())
        remove_if_empty(self._folder)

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
        for path in sorted({*hashes, *self._unlisted, LOG_PAGE} - self._written.keys()):
            self._written[path] = _Written([])
            if (found := self._on_disk(path)) and path == LOG_PAGE and self._is_untouched_log():
                self._written[path].hashes.append(found)
            elif found not in (None, hashes.get(path)):
                kept.append(self._keep(path))
        # Announce the new contents first, so that after a crash neither version looks like a hand edit.
        for path, wanted in hashes.items():
            known = self._written.setdefault(path, _Written([]))
            if wanted not in known.hashes:
                known.hashes.append(wanted)
        self._save()
        remove_files(self._folder, self._written.keys() - hashes.keys())
        for path, content in contents:
            write_atomically(self._folder / path, content)
        self._written = {
            path: _Written([wanted], file_state(self._folder, path) or (0, 0))
            for path, wanted in hashes.items()
        }
        self._save()
        return kept

    def _on_disk(self, path: str) -> str | None:
        known = self._written.get(path)
        if known and len(known.hashes) == 1 and known.stamp == file_state(self._folder, path):
            return known.hashes[0]
        try:
            return content_hash((self._folder / path).read_bytes())
        except FileNotFoundError:
            return None

    def _keep(self, path: str) -> Path:
        content = (self._folder / path).read_bytes()
        stem, _, suffix = path.rpartition(".")
        copy = self._edits / f"{stem}.{content_hash(content)[:8]}.{suffix}"
        write_if_changed(copy, content)
        return copy

    def _lookalikes(self) -> list[str]:
        files = ((path, file) for path, file in visible_files(self._folder) if not path.startswith("notes/"))
        return [path for path, file in files if path.endswith(".md") and _GENERATED.match(start_of(file))]

    def _is_untouched_log(self) -> bool:
        lines = (self._folder / LOG_PAGE).read_text(encoding="utf-8", errors="replace").split("\n")
        return all(map(_LOG_LINE.fullmatch, lines))

    def _save(self) -> None:
        write_if_changed(self._ledger, msgspec.json.encode(self._written, order="sorted"))
        # Without the log, which is the one page that depends on what came before.
        write_ledger(
            self._folder, {path: each.hashes for path, each in self._written.items() if path != LOG_PAGE}
        )


# A wiki's git history. It is kept under .wikismith/, so the vault may sit in another repository.


_IDENTITY = {"NAME": "wikismith", "EMAIL": "wikismith@localhost"}
# No clean-up in the background: it would outlive the build that holds the lock.
_CONFIG = ("gc.autoDetach=false", "maintenance.autoDetach=false", "core.autocrlf=false", "safe.directory=*")
# Straight into one pack. A loose object for each page, and the repack that follows, take ten times as long.
_AS_A_PACK = ("core.bigFileThreshold=1", "core.compression=1")


class History:
    def __init__(self, workspace: Workspace, audience: str) -> None:
        self.git_directory = workspace.history(audience)
        self.wiki = workspace.wiki(audience)

    def git(self, *arguments: str, stdin: bytes | None = None, config: tuple[str, ...] = ()) -> bytes:
        environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
        environment |= {
            f"GIT_{who}_{key}": _IDENTITY[key] for who in ("AUTHOR", "COMMITTER") for key in _IDENTITY
        }
        environment |= {"GIT_DIR": str(self.git_directory), "GIT_WORK_TREE": str(self.wiki)}
        environment |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
        if not shutil.which("git"):
            raise WikismithError("git is not installed, and the wiki's history needs it. Install git.")
        command = ["git", *(part for setting in _CONFIG + config for part in ("-c", setting)), *arguments]
        done = subprocess.run(command, env=environment, cwd=self.wiki, input=stdin, capture_output=True)
        if done.returncode:
            cause = done.stderr.decode(errors="replace").strip()
            raise WikismithError(f"git {arguments[0]} failed in {self.git_directory}: {cause}")
        return done.stdout

    def commit(self, message: str) -> None:
        """Commit the vault as it stands, if it changed. The caller holds the workspace's lock."""
        for stale in (*self.git_directory.glob("*.lock"), *self.git_directory.glob("refs/heads/*.lock")):
            stale.unlink()
        if not (self.git_directory / "refs" / "heads" / "main").exists():
            self.git_directory.mkdir(parents=True, exist_ok=True)
            self.git("init", "--quiet", "--initial-branch=main", "--template=")
            self.git("config", "--unset-all", "core.worktree")  # so that the workspace can be moved
        not_hidden = (".", ":(exclude,glob)**/.*", ":(exclude,glob)**/.*/**")
        self.git("add", "--all", "--force", "--", *not_hidden, config=_AS_A_PACK)
        if self.git("diff", "--cached", "--name-only"):
            self.git("commit", "--quiet", "--message", message)
