"""Settings, guards and exit statuses, through the command line."""

import json
import shutil
import subprocess
import sys

import pytest

from tests.promises.corpus import FILES
from wikismith.core.settings import Settings
from wikismith.store.lock import workspace_lock
from wikismith.store.manifests import manifest_paths

MANY = {f"old/{number}.md": f"Depot {number} holds {number + 2} trucks." for number in range(20)}


@pytest.mark.parametrize(
    ("toml", "named"),
    [
        ('engin = "offline"', "unknown key `engin`"),
        ("[run]\nshard = 2", "unknown key `shard`"),
        ('engine = "gpt"', "gpt"),
        ('[trust]\nchat = "none"', "none"),
        ('[audiences]\n"../up" = ["public"]', "../up"),
        ("engine = ", "wikismith.toml"),
    ],
)
def test_a_mistake_in_the_settings_is_refused_by_name(sandbox, toml, named):
    result = sandbox.add(FILES).configure(toml).cli("build")
    assert (result.exit_code, named in result.stderr) == (2, True)
    assert not (sandbox.root / "wiki").exists()


def test_the_longest_folder_gives_the_scope():
    settings = Settings(scopes={"hr": "people", "hr/open/": "public"})
    paths = ["hr/pay.md", "hr/open/jobs.md", "hrm/x.md", "x.md"]
    assert [settings.scope_of(path) for path in paths] == ["people", "public", "private", "private"]


def test_an_unreadable_file_fails_alone(sandbox):
    result = sandbox.add(FILES | {"broken.pdf": b"%PDF-1.7\n1 0 obj"}).cli("build", "--json")
    status = json.loads(result.stdout)
    assert (result.exit_code, status["sources"]) == (1, {"failed": 1, "ok": 3})
    assert [(problem["item"], bool(problem["reason"])) for problem in status["problems"]] == [
        ("broken.pdf", True)
    ]


@pytest.mark.parametrize("files", [{}, {"broken.pdf": b"%PDF-1.7\n"}])
def test_a_build_with_nothing_readable_still_publishes(sandbox, files):
    assert sandbox.add(files).cli("build").exit_code == len(files)
    assert [row["path"] for row in sandbox.json("sql", "select path from sources")] == list(files)


@pytest.mark.parametrize("loss", ["missing", "empty", "most"])
def test_losing_raw_is_refused_unless_it_is_meant(sandbox, loss):
    sandbox.add(MANY).build()
    shutil.rmtree(sandbox.root / "raw")
    if loss != "missing":
        (sandbox.root / "raw").mkdir()
    left = dict(list(MANY.items())[:9]) if loss == "most" else {}
    result = sandbox.add(left).cli("build")
    assert (result.exit_code, "--allow-removals" in result.stderr) == (2, True)
    assert sandbox.table("sources").height == 20
    assert sandbox.build(allow_removals=True).table("sources").height == len(left)


def test_moving_a_folder_is_no_loss(sandbox):
    sandbox.add(MANY).build()
    (sandbox.root / "raw" / "old").rename(sandbox.root / "raw" / "new")
    assert sandbox.build().table("sources")["path"].str.starts_with("new/").all()


def test_a_second_build_is_refused(sandbox):
    with workspace_lock(sandbox.add(FILES).workspace):
        second = subprocess.run(sandbox.command("build"), capture_output=True, text=True)
    assert (second.returncode, "Another build" in second.stderr) == (2, True)


def test_old_snapshots_and_their_tables_are_cleaned_up(sandbox):
    sandbox.configure("[run]\nkeep_snapshots = 2\n")
    tables = []
    for number in range(4):
        sandbox.add({"a.md": f"Depot Four holds {number + 2} trucks."}).build()
        tables.append(set((sandbox.root / ".wikismith" / "tables").iterdir()))
    assert [int(path.stem) for path in manifest_paths(sandbox.workspace)] == [3, 4]
    assert tables[0] - tables[3]


def test_init_starts_a_workspace_and_overwrites_nothing(sandbox):
    sandbox.write("wiki/AGENTS.md", "Mine.")
    assert "wikismith.toml" in sandbox.json("init")["created"]
    assert (sandbox.root / "wiki" / "AGENTS.md").read_text() == "Mine."
    assert sandbox.workspace.settings == Settings()


WATCH_CONNECTIONS = """
import os, sys
def watch(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.gethostbyname", "socket.sendto"):
        target = arguments[1] if event in ("socket.connect", "socket.sendto") else arguments
        if isinstance(target, tuple) and target[0] not in ("127.0.0.1", "::1", "localhost"):
            with open(os.environ["CONNECTIONS"], "a") as log:
                print(target[0], file=log)
            raise OSError("not loopback")
sys.addaudithook(watch)
"""


def test_a_build_opens_no_connection_beyond_loopback(sandbox, tmp_path, monkeypatch):
    import docx

    document = docx.Document()
    document.add_paragraph("The Kestrel Bay depot opened in 2021. It holds nine trucks.")
    document.save(sandbox.root / "raw" / "depot.docx")
    page = (
        '<html><body><article><p>Kestrel Bay is a town.</p><img src="http://images.invalid/a.png"></article>'
    )
    sandbox.add_sample().add({"town.html": page})
    # As sitecustomize, the watch covers worker processes too, and stops a look-up before it is made.
    (tmp_path / "sitecustomize.py").write_text(WATCH_CONNECTIONS)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setenv("CONNECTIONS", str(tmp_path / "connections"))
    subprocess.run(
        [sys.executable, "-c", "import sys; sys.audit('socket.gethostbyname', 'watch.invalid')"],
        capture_output=True,
    )
    subprocess.run(sandbox.command("build"), check=True)
    assert (tmp_path / "connections").read_text().split() == ["watch.invalid"]
