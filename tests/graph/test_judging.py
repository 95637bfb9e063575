"""Conflicts that a model finds."""

import polars as pl

JUDGE_ONLY = '[models.tasks.judge]\nengine = "claude"\n'
EARLY = """Date: 2025-01-10

Gangway is the booking system.

Gangway drops a request after a timeout of 30 seconds.

Project Heron lasted 94 minutes at the ticket desk.

Gangway prints paper tickets and luggage labels.
"""
LATE = """Date: 2025-04-10

Gangway drops a request after a timeout of 60 seconds.

Project Heron lasted 49 minutes at the ticket desk.

Gangway prints luggage labels and paper tickets.
"""


def claim(sandbox, words):
    return sandbox.table("claims").filter(pl.col("quote").str.contains(words)).row(0, named=True)


def test_the_model_relates_statements_and_code_orders_them(sandbox, scripted):
    sandbox.configure(JUDGE_ONLY).add({"a.md": EARLY, "b.md": LATE}).build()
    old = claim(sandbox, "30 seconds")
    assert (old["status"], old["valid_to"]) == ("superseded", "2025-04-10")
    assert old["superseded_by"] == claim(sandbox, "60 seconds")["claim_id"]
    assert {claim(sandbox, f"{minutes} minutes")["status"] for minutes in (94, 49)} == {"disputed"}
    assert sandbox.table("disputes")["predicate"].to_list() == ["duration", "duration"]
    assert claim(sandbox, "prints luggage")["duplicate_of"] == claim(sandbox, "prints paper")["claim_id"]
    asked = scripted.asked("judge_claims")
    assert not any("2025" in each.content for each in asked)

    sandbox.remove("a.md").add({"z.md": EARLY}).build()
    assert len(scripted.asked("judge_claims")) == len(asked)


def test_a_failed_verdict_changes_nothing_and_is_reported(sandbox, scripted):
    scripted.fail("refusal", prompt="judge_claims", times=100)
    sandbox.configure(JUDGE_ONLY).add({"a.md": EARLY, "b.md": LATE}).build()
    assert set(sandbox.table("claims")["status"]) == {"current"}
    assert "Gangway" in sandbox.table("unfinished")["item"]


def test_a_hub_is_capped_and_what_was_skipped_is_reported(sandbox, scripted):
    hub = {
        f"{part}.md": "\n\n".join(
            f"Gangway holds berth {number} for the night boat." for number in range(part, 300, 2)
        )
        for part in (0, 1)
    }
    sandbox.configure(f"{JUDGE_ONLY}[graph]\nmax_judged = 5\n").add({**hub, "c.md": EARLY}).build()
    assert len(scripted.asked("judge_claims")) == 5
    ((name, skipped),) = sandbox.table("unjudged").select("name", "pairs").rows()
    assert name == "Gangway" and 100 < skipped < 1000
    assert any(str(skipped) in message for message in sandbox.table("findings")["message"])
