import pytest

from tests.dataset.exported import NOTHING_HELD_OUT, all_text, answers, export, rows
from wikismith.stages.dataset.sensitive import sensitive_reason

MILL = "# Brindle Mill\n\nBrindle Mill is a tide mill in Aldersey. It was built in 1788 by Tobias Orren.\n\n"


def reasons(sandbox):
    return {row["reason"] for row in rows(sandbox, config="dropped")}


@pytest.mark.parametrize(
    ("text", "what"),
    [
        ("Write to ada.orr+work@mail.example.org today.", "a mail address"),
        ("The desk is on +44 20 7946 0958.", "a phone number"),
        ("Reach the desk at (415) 555-0132.", "a phone number"),
        ("Her phone number is 555 0132.", "a phone number"),
        ("The card is 4111 1111 1111 1111.", "a card number"),
        ("Pay into GB82 WEST 1234 5698 7654 32 by Friday.", "an account number"),
        ("The key is AKIA" + "IOSFODNN7EXAMPLE.", "a key or password"),
        ("Billing uses sk-ant-" + "api03-x7Kq9ZpL2mVb8RtY4nWc6HdJ.", "a key or password"),
        ("Billing uses sk-" + "0f3a9c1e7b2d4865a0f3a9c1e7b2d486.", "a key or password"),
        ("The password for the router is hunter22.", "a key or password"),
        ("It connects to postgres://app:s3cret@db/main at start.", "a key or password"),
        ("The ferry carried 1,250,000 people between 1962 and 2025.", None),
        ("From 2025-01-14 to 2025-04-22 it used version 3.10.12.", None),
        ("A token is required, and the password is never stored.", None),
        ("The tag is manylinux_2_17_x86_64.manylinux2014_x86_64 on Linux.", None),
    ],
)
def test_sensitive_text_is_recognised(text, what):
    assert sensitive_reason(text) == (what and f"holds {what}")


def test_personal_data_is_in_no_file_unless_it_is_asked_for(sandbox):
    sandbox.add({"mill.md": MILL + "Brindle Mill takes orders at orders@brindle.example every day.\n"})
    export(sandbox.configure(NOTHING_HELD_OUT))
    assert "orders@" not in all_text(sandbox.root / "exports/sft")
    assert "holds a mail address" in reasons(sandbox)
    export(sandbox.configure(NOTHING_HELD_OUT + "keep_sensitive = true"))
    assert "orders@" in all_text(sandbox.root / "exports/sft/data")


def test_a_copy_of_a_source_adds_no_rows(sandbox):
    alone = answers(export(sandbox.configure(NOTHING_HELD_OUT).add({"a.md": MILL})))
    export(sandbox.add({"b.md": MILL + "\n"}))
    assert answers(sandbox).keys() == alone.keys() and len(rows(sandbox)) == len(
        {row["id"] for row in rows(sandbox)}
    )
    assert "duplicate" in reasons(sandbox)


def test_a_question_with_two_answers_is_dropped(sandbox):
    table = "| Depot | Manager |\n| --- | --- |\n| Harl | {} |\n| Wick | Owen Marsh |\n\n"
    text = "# Depots\n\n" + "".join(
        f"## {shift}\n\n### Rota\n\n{table.format(name)}"
        for shift, name in (("Day", "Ida Prynne"), ("Night", "Tam Ross"))
    )
    export(sandbox.configure(NOTHING_HELD_OUT).add({"a.md": text}))
    assert not [question for question in answers(sandbox) if "“Harl”" in question]
    assert [question for question in answers(sandbox) if "“Wick”" in question]
    assert "the same question has another answer" in reasons(sandbox)


def test_documents_with_one_title_are_told_apart(sandbox):
    export(
        sandbox.configure(NOTHING_HELD_OUT).add(
            {"north/a.md": MILL, "south/a.md": MILL.replace("built", "sold")}
        )
    )
    assert "sold" in answers(sandbox)["What does our document “Brindle Mill (south)” say?"]


def test_hubs_wordings_and_lengths_are_capped(sandbox):
    table = "".join(
        f"| {' | '.join([start] + [f'{cell} {n}' for n in range(9)])} |\n"
        for start, cell in (("Mill", "Part"), ("Brindle", "Oak"), ("Harl", "Elm"))
    )
    table = table.replace("\n", "\n" + "| --- " * 10 + "|\n", 1)
    long = "\n## Grain\n\nBrindle Mill grinds " + ", ".join(f"grain{n}" for n in range(22)) + " and rye.\n"
    limits = "max_questions_per_name = 5\nwordings = 1\nmax_tokens = 64"
    export(sandbox.configure(NOTHING_HELD_OUT + limits).add({"a.md": MILL + table + long}))
    assert (
        sum(row["task"] in ("direct", "reverse") and "Oak" in str(row["messages"]) for row in rows(sandbox))
        == 5
    )
    assert max(len(str([turn["content"] for turn in row["messages"]])) for row in rows(sandbox)) <= 3 * 64
    assert {"over the cap for one name", "longer than the token limit"} <= reasons(sandbox)


def test_a_key_on_the_line_after_its_label_is_found():
    text = "//packages.example/:_authToken=\n00000000-1111-2222-3333-444444444444"
    assert sensitive_reason(text) == "holds a key or password"
