"""The sample's pages, read as a user would."""

import pytest

from tests.pages.reading import assert_links_resolve, lead, plain, properties, section
from tests.support import Sandbox


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    return Sandbox(tmp_path_factory.mktemp("sample")).add_sample().build()


@pytest.fixture(scope="module")
def pages(sample):
    return sample.pages()


def test_links_anchors_and_footnotes_resolve(sample):
    assert_links_resolve(sample.table("pages"))


def test_every_claim_has_an_anchor_with_its_line(sample, pages):
    homes = dict(sample.table("pages").filter(kind="source").select("about", "path").iter_rows())
    for claim in sample.table("claims").iter_rows(named=True):
        assert f"{claim['locator']})* ^{claim['claim_id']}\n" in pages[homes[claim["source_id"]]]


def test_a_lead_defines_and_states_what_is_current(pages):
    billing = lead(pages["pages/Billing.md"])
    assert billing.startswith("Billing is the service that")
    assert "PostgreSQL" in billing
    assert "MySQL" not in billing
    assert (
        lead(pages["pages/Morag Tulliver.md"])
        == "Morag Tulliver was formerly chief executive of Tern Sound Ferries."
    )


def test_the_infobox_has_only_current_facts(pages):
    infobox = plain(pages["pages/Tern Sound Ferries.md"]).split("[!info]")[1].split("\n\n")[0]
    assert "Chief executive: Idris Penhallow" in infobox
    assert "Morag" not in infobox
    assert "Port Ellery" not in infobox


def test_what_changed_is_only_in_the_timeline(pages):
    timeline = section(pages["pages/Billing.md"], "Timeline")
    assert "14 January 2025: Billing uses MySQL. *(superseded 13 April 2025)*" in timeline
    assert timeline.index("uses MySQL") < timeline.index("migrated")
    assert "Billing uses MySQL" not in plain(pages["pages/Billing.md"]).split("## Timeline")[0]


@pytest.mark.parametrize("path", ["pages/Tern Sound Ferries.md", "overview.md"])
def test_a_dispute_shows_both_sides_with_their_sources(pages, path):
    callout = plain(pages[path]).split("[!warning]")[1].split("\n\n")[0]
    assert "About Tern Sound Ferries (3 February 2025): Tern Sound Ferries was founded in 1962." in callout
    assert "its own software (16 October 2025): Tern Sound Ferries was founded in 1964." in callout


def test_a_procedure_is_whole_and_in_order(pages):
    steps = [
        line for line in plain(pages["pages/Gangway.md"]).splitlines() if line.lstrip("> ")[:1].isdigit()
    ]
    assert [step.lstrip("> ").split()[:2] for step in steps] == [
        [f"{number}.", verb]
        for number, verb in enumerate(
            ["Open", "Radio", "Mark", "Close", "Start", "Telephone", "Chalk", "Email"], 1
        )
    ]


def test_opinions_and_plans_stand_apart_from_facts(pages):
    assert "Ansa Birkeland thinks that Tidewatch" in section(pages["pages/Tidewatch.md"], "Views")
    assert "Friday evening" in section(pages["pages/Tern Sound Ferries.md"], "Plans and proposals")


def test_declared_topics_and_comparisons(pages):
    assert "renewal job updated every pass" in pages["pages/The Billing outage.md"]
    assert "bollard" not in pages["pages/The Billing outage.md"]
    assert "| Used by | – | Billing, Tidewatch |" in plain(pages["pages/MySQL vs PostgreSQL.md"])


def test_front_matter_and_backlinks(pages):
    register = pages["pages/Vessel Manifest Register.md"]
    assert "VMR" in properties(register)["aliases"]
    assert properties(register)["newest_source"].year == 2025
    assert "Gangway" in section(register, "Linked from")


def test_the_index_lists_every_page_with_a_summary(sample, pages):
    listed = set(sample.table("pages").filter(path="index.md")["links"].item())
    assert listed == set(pages) - {"index.md", "lint.md"}
    assert "Priya Vantor — " in section(pages["index.md"], "People")


def test_a_document_resolves_to_a_page_that_says_what_it_is(sample, pages):
    page = pages[sample.table("entities").filter(name="ADR-001")["page"].item()]
    assert "Use MySQL for Billing" in page
    assert "Superseded by: ADR-003" in plain(page)
    assert "we accepted the risk" in plain(page)
