"""What is not read: the defaults, .wikismithignore and .gitignore."""

import fnmatch
import re
from collections.abc import Iterable
from typing import NamedTuple

from pathspec import GitIgnoreSpec

from .interface import MEGABYTE, decode

IGNORE_FILE = ".wikismithignore"
DEFAULT_IGNORES = (
    ".?*",  # .git, .obsidian, .env, .DS_Store and every other hidden name
    *(
        "~$*",
        "*~",
        "*.tmp",
        "*.swp",
        "*.part",
        "*.partial",
        "*.crdownload",
        "*.download",
        "Thumbs.db",
        "desktop.ini",
        "__MACOSX",
    ),
    *("node_modules", "__pycache__", "site-packages", "*.egg-info", "*.min.js", "*.min.css"),
    *("*.lock", "*.lockb", "*-lock.json", "*-lock.yaml", "*.lock.json", "npm-shrinkwrap.json", "go.sum"),
    *("*.pyc", "*.o", "*.so", "*.dll", "*.dylib", "*.class"),
    *("*.env", "*.pem", "*.p12", "*.pfx", "id_rsa*", "id_ecdsa*", "id_ed25519*"),
)
_DEFAULTS = re.compile("|".join(map(fnmatch.translate, DEFAULT_IGNORES)), re.IGNORECASE)


def is_ignored_by_default(path: str) -> bool:
    return any(_DEFAULTS.match(part) for part in path.replace("\\", "/").split("/") if part != "..")


class Rules(NamedTuple):
    folder: str  # relative to raw/, ending in "/" unless it is raw/ itself
    patterns: GitIgnoreSpec
    from_git: bool

    @classmethod
    def parse(cls, folder: str, lines: Iterable[str], *, from_git: bool = False) -> "Rules":
        return cls(folder, GitIgnoreSpec.from_lines(filter(_is_a_pattern, lines)), from_git)


def is_ignored(path: str, rules: Iterable[Rules]) -> bool:
    """A folder's path ends in "/". Only .wikismithignore can bring back what the defaults ignore."""
    verdicts: dict[bool, bool] = {}  # the last one from git, and the last one of ours
    for folder, patterns, from_git in rules:
        if (
            path.startswith(folder)
            and (verdict := patterns.check_file(path[len(folder) :]).include) is not None
        ):
            verdicts[from_git] = verdict
    if False in verdicts:
        return verdicts[False]
    return verdicts.get(True, False) or bool(_DEFAULTS.match(path.rstrip("/").rpartition("/")[2]))


def archive_rules(gitignores: dict[str, bytes]) -> list[Rules]:
    """The rules of an archive's .gitignore files, given by path, the outermost first."""
    return [
        Rules.parse(path.removesuffix(".gitignore"), lines, from_git=True)
        for path in sorted(gitignores, key=len)
        if not ignores_everything(lines := decode(gitignores[path]).split("\n"))
    ]


def is_ignored_in_archive(path: str, rules: list[Rules]) -> bool:
    return is_ignored_by_default(path) or (bool(rules) and is_ignored(path, rules))


def is_gitignore(path: str, size: int) -> bool:
    return path.rpartition("/")[2] == ".gitignore" and size < MEGABYTE


def ignores_everything(lines: list[str]) -> bool:
    """Such a .gitignore keeps the sources out of git, not out of the wiki."""
    return not {"*", "/*", "**"}.isdisjoint(map(str.strip, lines))


def _is_a_pattern(line: str) -> bool:
    try:
        GitIgnoreSpec.from_lines([line])
    except (ValueError, re.error):  # git passes over these too
        return False
    return True
