"""The files in raw/, and why some cannot be read."""

import os
import re
import stat
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ..core.errors import Refused
from ..core.workspace import Workspace
from .ignoring import IGNORE_FILE, Rules, ignores_everything, is_ignored
from .interface import MEGABYTE, Skipped, Unreadable, decode, over_limit


class Listed(NamedTuple):
    path: Path
    status: os.stat_result


@dataclass
class Listing:
    files: dict[str, Listed] = field(default_factory=dict)  # by path relative to raw/, sorted
    refused: dict[str, Exception] = field(default_factory=dict)
    rules: list[Rules] = field(default_factory=list)  # of every .wikismithignore; they reach into archives


def list_raw(workspace: Workspace) -> Listing:
    listing = Listing()
    if not workspace.raw.is_dir():
        return listing
    # The workspace's own file may name things from the workspace or from raw/.
    lines = [re.sub(r"^(!?)/?raw/", r"\1/", line) for line in _lines(workspace.root / IGNORE_FILE)]
    if lines:
        listing.rules.append(Rules.parse("", lines))
    links: dict[str, Path] = {}
    folders = [("", workspace.raw, listing.rules.copy())]
    while folders:
        prefix, folder, rules = folders.pop()
        try:
            entries = list(os.scandir(folder))
        except OSError as error:
            listing.refused[prefix.rstrip("/") or "."] = error
            continue
        rules = _with_rules_of(prefix, {entry.name for entry in entries}, folder, rules, listing)
        for entry in entries:
            path = prefix + entry.name.encode(errors="surrogateescape").decode(errors="backslashreplace")
            is_folder = entry.is_dir(follow_symlinks=False)
            if is_ignored(path + "/" * is_folder, rules):
                continue
            if is_folder:
                folders.append((f"{path}/", folder / entry.name, rules))
            elif entry.is_symlink():
                links[path] = folder / entry.name
            else:
                _add_file(listing, path, folder / entry.name, workspace)
    targets = set(listing.files)
    for path, link in links.items():
        _add_link(listing, path, link, targets, workspace)
    listing.files = dict(sorted(listing.files.items()))
    listing.rules.sort(key=lambda rules: rules.folder)
    return listing


def _lines(file: Path) -> list[str]:
    try:
        return decode(file.read_bytes()).split("\n") if file.is_file() else []
    except OSError as error:
        raise Refused(f"{file} cannot be read ({error.strerror}), so what it hides is unknown.") from error


def _with_rules_of(
    prefix: str, names: set[str], folder: Path, rules: list[Rules], listing: Listing
) -> list[Rules]:
    if ".gitignore" in names:
        lines = _lines(folder / ".gitignore")
        if prefix or not ignores_everything(lines):
            rules = [*rules, Rules.parse(prefix, lines, from_git=True)]
    if IGNORE_FILE in names:
        listing.rules.append(Rules.parse(prefix, _lines(folder / IGNORE_FILE)))
        rules = [*rules, listing.rules[-1]]
    return rules


def _add_file(listing: Listing, path: str, file: Path, workspace: Workspace) -> None:
    limits = workspace.settings.reading
    try:
        status = file.stat()
    except OSError as error:
        listing.refused[path] = error
        return
    if not stat.S_ISREG(status.st_mode):
        listing.refused[path] = Skipped("unsupported: a pipe, socket or device is not a document.")
    elif status.st_size > limits.max_file_mb * MEGABYTE:
        listing.refused[path] = over_limit(
            f"too large: {status.st_size / MEGABYTE:,.0f} MB", limits, "max_file_mb"
        )
    else:
        listing.files[path] = Listed(file, status)


def _add_link(listing: Listing, path: str, link: Path, targets: set[str], workspace: Workspace) -> None:
    target, raw = Path(os.path.realpath(link)), workspace.raw.resolve()
    problem: Unreadable
    if not target.is_relative_to(raw):
        problem = Skipped(
            "link: it leads outside raw/, so it is not followed. Use `wikismith add` to copy the target."
        )
    elif (inner := target.relative_to(raw).as_posix()) not in targets:
        problem = Skipped("link: it leads to a folder, an ignored file or nothing, so it is not followed.")
    elif workspace.settings.scope_of(inner) != workspace.settings.scope_of(path):
        problem = Skipped(
            "link: it leads into another scope, so it is not followed. Copy the file to share it."
        )
    else:
        listing.files[path] = listing.files[inner]
        return
    listing.refused[path] = problem
