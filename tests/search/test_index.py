import pytest

from wikismith.query.reader import Reader
from wikismith.store.index import ensure_index, index_path, writing
from wikismith.store.manifests import published_view

QUERIES = [
    "Where was the director of The Salt Lantern born?",
    "Billing MySQL",
    "founded",
    "Nightjar",
    "北京 film",
]


def results(sandbox):
    reader = Reader.open(sandbox.workspace)
    return [reader.search(query, 20, by) for query in QUERIES for by in ("claim", "source", "page")]


def test_a_derived_index_redoes_only_what_changed_and_equals_a_clean_one(own_wiki, monkeypatch):
    redone, source_units = [], writing.source_units
    monkeypatch.setattr(
        writing, "source_units", lambda view, slots: redone.append(slots.height) or source_units(view, slots)
    )
    own_wiki.configure("").remove("open/april.md").remove("open/chinese.md").remove("secret/deal.md")
    own_wiki.add({"a.md": "# Tressik\n\nTressik is a town where a film director was born.\n"}).build()
    assert 2 <= sum(redone) <= 4  # the new one, and those whose claims it or a removal touched
    derived = results(own_wiki)
    assert [hit.status for hit in derived[3] if hit.quote == "Billing uses MySQL."] == ["current"]

    index_path(published_view(own_wiki.workspace)).unlink()
    assert results(own_wiki) == derived
    assert b"nightjar" not in index_path(published_view(own_wiki.workspace)).read_bytes().lower()


@pytest.mark.parametrize(
    "damage", [lambda content: content[:5000], lambda content: content.replace(b"Orla", b"Alro")]
)
def test_a_damaged_index_is_built_again(wiki, own_wiki, damage):
    path = index_path(published_view(own_wiki.workspace))
    path.write_bytes(damage(path.read_bytes()))
    assert results(own_wiki) == results(wiki)


def test_a_whole_index_is_left_alone(wiki):
    view = published_view(wiki.workspace)
    before = index_path(view).stat().st_mtime_ns
    assert ensure_index(view).stat().st_mtime_ns == before


def test_a_reader_outlives_its_index_file(own_wiki):
    reader = Reader.open(own_wiki.workspace)
    reader.search("Billing")
    index_path(published_view(own_wiki.workspace)).unlink()
    assert reader.search("Tressik")[0].source == "open/director.md"


def test_a_wiki_with_no_claim_can_be_asked(sandbox):
    sandbox.add({"empty.md": "", "broken.pdf": b"%PDF-1.4 nothing"}).build()
    assert sandbox.json("search", "anything")["hits"] == []
    assert sandbox.json("ask", "anything")["known"] is False
    assert sandbox.json("brief", "anything")["claims"] == []
