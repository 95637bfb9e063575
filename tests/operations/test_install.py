"""Installed outside the checkout, with the newest dependencies that are allowed."""

import subprocess
import sys

import pytest

from tests.promises.corpus import FILES
from tests.support import REPOSITORY

UV = REPOSITORY / ".tools" / "bin" / "uv"


@pytest.mark.slow
@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_a_folder_with_only_raw_builds(sandbox, tmp_path, origin):
    def run(*command):
        subprocess.run(list(map(str, command)), cwd=sandbox.root, check=True)

    package = f"git+{REPOSITORY.as_uri()}"
    if origin == "wheel":
        run(UV, "build", "--wheel", "--out-dir", tmp_path / "dist", REPOSITORY)
        (package,) = (tmp_path / "dist").glob("*.whl")
    run(UV, "venv", "--python", sys.executable, tmp_path / "venv")
    run(UV, "pip", "install", "--python", tmp_path / "venv/bin/python", package)
    sandbox.add(FILES)
    run(tmp_path / "venv/bin/wikismith", "build")
    assert not list((tmp_path / "venv").glob("lib/*/site-packages/torch"))
    assert {
        "wiki/index.md",
        "sft/README.md",
        "graph/edges.parquet",
        "site/static/site.css",
    } <= sandbox.outputs().keys()
