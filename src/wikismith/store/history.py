"""A wiki's git history. It is kept under .wikismith/, so the vault may sit in another repository."""

import os
import shutil
import subprocess

from ..core.errors import WikismithError
from ..core.workspace import Workspace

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
