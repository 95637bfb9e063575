import shutil

import pytest

from tests.promises.corpus import FILES, LATER_FILES

REMARK = "\nCheck this with the harbour master.\n"


def edit_by_hand(sandbox, title):
    page = sandbox.root / "wiki" / sandbox.table("pages").filter(title=title, kind="source")["path"].item()
    page.write_text(page.read_text() + REMARK)
    return page


def kept(sandbox):
    return [file for file in (sandbox.root / "wiki" / "notes").rglob("*.md") if REMARK in file.read_text()]


def test_a_hand_edit_is_saved_once_and_reported(wiki):
    page = edit_by_hand(wiki.build(), "Routing guide")
    wiki.build()
    assert REMARK not in page.read_text()
    assert len(kept(wiki)) == 1
    assert any(kept(wiki)[0].stem in message for message in wiki.table("findings")["message"])
    assert len(kept(wiki.add(LATER_FILES).build())) == 1


@pytest.mark.parametrize("loss", ["its source", "all derived state"])
def test_a_hand_edit_outlives(wiki, loss):
    edit_by_hand(wiki.build(), "Routing guide")
    if loss == "its source":
        wiki.remove("public/routing.md")
    else:
        shutil.rmtree(wiki.root / ".wikismith")
    assert len(kept(wiki.build())) == 1


def test_a_build_leaves_the_inputs_and_a_persons_own_files_alone(wiki):
    own = {
        "wiki/AGENTS.md": "# Style\n",
        "wiki/notes/todo.md": "Ask Mira.\n",
        "wiki/pages/mine.md": "Mine.\n",
    }
    for path, text in own.items():
        wiki.write(path, text)
    wiki.build().add(LATER_FILES).build()
    for path, text in (own | {f"raw/{path}": text for path, text in FILES.items()}).items():
        assert (wiki.root / path).read_text() == text
