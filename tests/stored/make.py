"""Stores a workspace in today's format: `python -m tests.stored.make`. Never replace a released one."""

import tarfile
import tempfile
from pathlib import Path

from tests.promises.corpus import FILES, LATER_FILES
from tests.scripted import ScriptedModel
from tests.support import Sandbox
from wikismith.store.format import FORMAT_VERSION

NOTE = "The night ferry to Kestrel Bay needs a second deckhand."
QUESTION = "Who designed the Cargo Routing Service?"
# Dagster's logs hold the paths of the machine that ran it, and caches are not kept across versions.
LEFT_OUT = ("dagster", "cache", "site")


def fill(sandbox):
    sandbox.configure('scopes = {public = "public"}\naudiences = {crew = ["public"]}\n').add(FILES)
    with ScriptedModel() as model, model.in_environment():
        sandbox.build(engine="claude")
    sandbox.add(LATER_FILES | {"public/ports.txt": FILES["public/ports.txt"].replace("90", "95")}).build()
    for command in (
        ("remember", NOTE, "--agent", "scout"),
        ("token", "create", "scout"),
        ("review", "--different", "Mira Castell", "Tomas Reyl"),
        ("ask", QUESTION, "--save"),
        ("consolidate",),
    ):
        assert sandbox.cli(*command).exit_code == 0, command


if __name__ == "__main__":
    archive = Path(__file__).with_name(f"format-{FORMAT_VERSION}.tar.xz")
    with tempfile.TemporaryDirectory() as folder, tarfile.open(archive, "x:xz") as stored:
        fill(Sandbox(folder))
        stored.add(folder, ".", filter=lambda member: None if Path(member.name).name in LEFT_OUT else member)
