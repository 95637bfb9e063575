import pytest

from tests.support import Sandbox

OLD = "Billing uses MySQL. Billing prints the invoices."
NEW = "Billing migrated from MySQL to PostgreSQL."


@pytest.fixture(scope="module")
def changed(tmp_path_factory):
    """Snapshot 1 has two sources, 2 adds a private one, and 3 renames one and removes a sentence."""
    sandbox = Sandbox(tmp_path_factory.mktemp("changes"))
    sandbox.configure('[scopes]\nopen = "public"\n[audiences]\nall = ["public"]\n')
    sandbox.add({"open/2025-01-10.md": OLD, "pier.md": "The north pier is closed in January."}).build()
    sandbox.add({"2025-04-02.md": NEW}).build()
    sandbox.remove("pier.md").add({"piers.md": "The north pier is closed in January."})
    return (
        sandbox.add({"open/2025-01-10.md": OLD.removesuffix(" Billing prints the invoices.")}).build().build()
    )


def claims(diff):
    return [(claim["statement"], claim["before"], claim["after"]) for claim in diff["claims"]]


def test_diff_gives_claims_and_pages(changed):
    diff = changed.json("diff", 1, 2, "--patch")
    assert claims(diff) == [
        ("Billing migrated from MySQL to PostgreSQL.", None, "current"),
        ("Billing uses MySQL.", "current", "superseded"),
    ]
    (page,) = [page for page in diff["pages"] if page["path"] == "sources/2025-04-02.md"]
    assert page["change"] == "added" and "+# 2025-04-02" in page["patch"]
    assert changed.json("diff", diff["old"], diff["new"])["claims"] == diff["claims"]
    assert "[current -> superseded] Billing uses MySQL." in changed.cli("diff", 1, 2).stdout


def test_a_rename_changes_no_claim(changed):
    assert claims(changed.json("diff")) == [("Billing prints the invoices.", "current", None)]


def test_an_audience_sees_only_its_own_changes(changed):
    assert changed.json("diff", "--audience", "all")["sources"] == [
        {"path": "open/2025-01-10.md", "change": "changed"}
    ]
    refused = changed.cli("diff", 1, "--audience", "all")
    assert refused.exit_code == 2 and "(1)" not in refused.stderr
    log = (changed.root / "exports/audiences/all/wiki/log.md").read_text()
    assert log.count("## [") == 2 and "2025-04" not in log


def test_the_log_says_what_is_new(changed):
    entries = (changed.root / "wiki/log.md").read_text().split("\n## [")[1:]
    assert len(entries) == 3
    assert "] build | 3 sources, 4 claims" in entries[1]
    assert "added `2025-04-02.md`" in entries[1] and "Claims: 1 added, 1 superseded" in entries[1]
    assert "1 stale-claim" in entries[1] and "stale-claim" not in entries[2]
