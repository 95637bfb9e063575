import re
from dataclasses import replace

import polars as pl
import pytest

from tests.support import Sandbox
from wikismith.core.options import BuildOptions
from wikismith.core.workspace import OWNER
from wikismith.operations.steps import newest_output, open_context
from wikismith.stages import lint
from wikismith.stages.lint import knowledge, rules
from wikismith.stages.lint.drafts import Drafts
from wikismith.text.markdown import WIKILINK

CODE = "\n".join(f"value_{number} = compute({number})" for number in range(40))
SOURCES = {
    "open/a.md": "---\ndate: 2025-01-10\n---\nHarbour Trust was founded in 1987. Billing uses MySQL. "
    "Harbour Trust follows RFC 3986. The pilots trust Kittiwake Point. The tugs wait at Kittiwake Point. "
    "The ferry rounds Kittiwake Point. The price of a berth is not yet decided.",
    "open/b.md": "---\ndate: 2025-04-02\n---\nHarbour Trust was founded in 1989. "
    "Billing migrated from MySQL to PostgreSQL. The portal follows RFC 3986. "
    "Fog often hides Kittiwake Point. The seals sleep below Kittiwake Point.",
    "open/c.md": "# Tools\n\nSounder is a depth logger. Sounder stores a reading each second. "
    "Sounder runs on the tugs. Sounder needs a battery. Sounder uploads its readings at night. "
    "The flag `--mode=TBD` is an example.",
    "struck.md": "The fare is ~~six~~ nine euros.",
    "code.md": f"The script computes forty values.\n\n```\n{CODE}\n```",
    "copy.md": f"The script computes forty values.\n\n```\n{CODE}\n```",
}
NOTE = (
    "See [[harbour trust]], [[Nowhere]], `[[code]]`, [[c#Tools]], [[c#Toys]], ![[chart.png]], ![[map.png]]."
)
DECISIONS = """## retract
- quote: Billing uses Oracle.
## standing
- document: lost.md
- is: withdrawn
## exclude
- document: open
## topic
- title: Lighthouses
- rename: Lights
"""


@pytest.fixture(scope="module")
def linted(tmp_path_factory):
    sandbox = Sandbox(tmp_path_factory.mktemp("lint")).add(SOURCES)
    sandbox.configure('[scopes]\nopen = "public"\n[audiences]\nall = ["public"]\n')
    sandbox.write("wiki/AGENTS.md", "## Topics\n\n- Volcanoes\n- Sounder\n- Harbour Trust\n")
    sandbox.write("wiki/notes/Sounder.md", NOTE).write("wiki/pasted/chart.png", b"")
    sandbox.write("wiki/notes/Elsewhere.md", "A note on nothing.")
    sandbox.write("wiki/notes/decisions.md", DECISIONS).build()
    page = sandbox.root / "wiki/pages/Sounder.md"
    page.write_text(page.read_text() + "\nMy own words.\n")
    return sandbox.build()


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ("contradiction", "1987 in open/a.md, but 1989 in open/b.md"),
        ("stale-claim", "open/a.md has 1 claim that open/b.md overtakes"),
        ("left-out", "struck.md: left out: struck-out text."),
        ("open-question", "not yet decided"),
        ("missing-source", "RFC 3986"),
        ("copied-source", "copy.md has the same text as code.md"),
        ("empty-topic", "Volcanoes"),
        ("stray-wish", "no topic “Lighthouses” to rename"),
        ("stray-note", "Elsewhere.md"),
        ("hand-edit", "pages/Sounder.md is kept in wiki/notes/edits/"),
    ],
)
def test_each_rule_finds_its_case_and_no_other(linted, rule, words):
    (finding,) = linted.json("lint", "--rule", rule)
    assert words in finding["message"]


def messages(sandbox, rule):
    return [finding["message"] for finding in sandbox.json("lint", "--rule", rule)]


def test_a_notes_links_to_pages_headings_and_pictures_are_checked(linted):
    assert messages(linted, "broken-note-link") == [
        "wiki/notes/Sounder.md links to Nowhere, which is no page.",
        "wiki/notes/Sounder.md links to “Toys” in c, which has no such place.",
        "wiki/notes/Sounder.md shows map.png, which is not in wiki/.",
    ]


def test_a_decision_on_a_quote_or_document_that_is_not_there(linted):
    quote, document = messages(linted, "unused-decision")
    assert "line 1" in quote and "line 3" in document and "lost.md" in document


def test_a_rule_that_has_been_retired_can_still_be_named(linted):
    assert messages(linted, "single-source") == []


def test_an_article_on_nothing_but_a_withdrawn_document(sandbox):
    sandbox.add(
        {"a.md": "# Tools\n\nStatus: withdrawn\n\nSounder is a depth logger.", "b.md": "Tugs tow ships."}
    )
    sandbox.write("wiki/AGENTS.md", "## Topics\n\n- Sounder\n- Tugs\n").build()
    found = messages(sandbox, "stale-page")
    assert "Sounder rests only on documents that are no longer in force." in found and "Tugs" not in str(
        found
    )


def test_the_share_that_no_claim_covers(linted):
    assert linted.table("coverage").filter(path="code.md")["covered"].item() == 33
    assert messages(linted, "uncovered-source") == [
        "No claim covers 96% of code.md.",
        "No claim covers 96% of copy.md.",
    ]


def test_the_page_is_ranked_and_its_links_resolve(linted):
    pages = linted.pages()
    headings = [line for line in pages["lint.md"].splitlines() if line.startswith("## ")]
    assert headings.index("## Contradictions") < headings.index("## Copies") < headings.index("## Healed")
    for path, anchor, _ in WIKILINK.findall(pages["lint.md"]):
        assert anchor in pages[f"{path}.md"]
    assert linted.cli("lint").exit_code == 0 and linted.cli("lint", "--rule", "gaps").exit_code == 2


def test_the_owners_files_are_reported_to_the_owner_alone(linted):
    assert "Your edit to pages/Sounder.md" in (linted.root / "wiki/log.md").read_text()
    assert "notes/" not in linted.pages("all")["lint.md"]


def test_only_a_name_that_several_sources_speak_about_is_missed(linted):
    drafts = Drafts(newest_output(linted.workspace, "wiki_pages").view(linted.workspace, OWNER), None)
    drafts.entities = pl.DataFrame(
        {"name": ["Delta", "Gamma", "Volcanoes", "Kittiwake"], "describing_sources": [4, 1, 9, 0]}
    ).with_columns(
        page=pl.when(name="Kittiwake").then(pl.lit("pages/Kittiwake.md")),
        page_kind=pl.when(name="Kittiwake").then(pl.lit("entity")),
        described=pl.col("describing_sources") > 0,
        source_id=None,
        is_document=False,
        claims=9,
        prose_sources=9,
        claim_ids=pl.lit(["c0"]),
    )
    assert "about Delta, which has no page" in rules.missing_pages(drafts)["message"].item()
    assert "Kittiwake, but none describes it" in knowledge.gaps(drafts)["message"].item()


def test_what_a_cap_skipped_is_reported(linted):
    view = newest_output(linted.workspace, "wiki_pages").view(linted.workspace, OWNER)
    unjudged = view.store.write(pl.DataFrame({"entity_id": "e", "name": "Billing", "pairs": [90]}))
    drafts = Drafts(replace(view, files={**view.files, "unjudged": unjudged}), None)
    assert (
        knowledge.skipped_candidates(drafts)["message"].item()
        == "Billing: no model compared 90 passages with the rest."
    )


def test_faults_in_the_drafts_are_found(linted):
    view = newest_output(linted.workspace, "wiki_pages").view(linted.workspace, OWNER)
    pages = view.read("draft_pages").with_columns(links=pl.lit(["pages/Gone.md"]), claim_ids=pl.lit(["c-0"]))
    spoiled = {
        "draft_pages": view.store.write(pages),
        "topics": view.store.write(view.read("topics").clear()),
    }
    with open_context(linted.workspace, BuildOptions()) as context:
        tables = lint.run(replace(view, files={**view.files, **spoiled}), context)
    assert tables["findings"]["rule"][0] == "broken-link"
    assert {"broken-citation", "orphan"} <= set(tables["findings"]["rule"])
    page = tables["pages"].collect().filter(kind="lint")["markdown"].item()
    assert page.partition("## Orphans")[2].partition("##")[0].count("\n- ") == 4


def test_a_document_that_is_there_is_not_asked_for(sandbox, scripted):
    names = [{"name": name, "category": "document"} for name in ("10. Boat rules", "Harbour Act")]
    scripted.replies["extract"] = lambda _: {"names": names, "claims": []}
    files = {
        f"{n}.md": f"# Note {n}\n\nCrew {n} keeps to `10. Boat rules`, under the Harbour Act.\n"
        for n in (1, 2)
    }
    files |= {
        f"{folder}/rules.md": f"# 10. Boat rules\n\nWear a vest in {folder}.\n" for folder in ("old", "new")
    }
    page = sandbox.configure('engine = "claude"').add(files).build().pages()["lint.md"]
    assert re.findall("refer to (.*), which is not among them", page) == ["Harbour Act"]
