"""The task teach, served by the scripted model."""

from tests.dataset.exported import NOTHING_HELD_OUT, all_text, answers, export, rows

TEACHER = '[models.tasks.teach]\nengine = "claude"\n' + NOTHING_HELD_OUT
MILL = (
    "# Brindle Mill\n\nBrindle Mill was built by Tobias Orren.\n\nBrindle Mill grinds spelt for Aldersey.\n"
)


def test_a_model_engine_alone_does_not_teach(sandbox, scripted):
    export(sandbox.configure('engine = "claude"\n' + NOTHING_HELD_OUT).add({"mill.md": MILL}))
    assert not scripted.asked("teach")
    claim = sandbox.table("claims").row(0, named=True)
    assert {row["model"] for row in rows(sandbox)} == {
        ", ".join(sorted({claim["model"], claim["checked_by"]}))
    }


def test_an_edit_asks_only_about_its_paragraph_and_a_rename_about_nothing(sandbox, scripted):
    sandbox.configure(TEACHER).add({"mill.md": MILL})
    export(sandbox)
    assert len(scripted.asked("teach")) == 2
    assert any(row["model"].startswith("claude") for row in rows(sandbox))
    export(sandbox.remove("mill.md").add({"moved.md": MILL}))
    assert len(scripted.asked("teach")) == 2
    export(sandbox.add({"moved.md": MILL.replace("spelt", "rye")}))
    assert len(scripted.asked("teach")) == 3


def test_plan_prices_teaching(sandbox, scripted):
    assert "teach" in sandbox.configure(TEACHER).add({"mill.md": MILL}).cli("plan").stdout
    assert not scripted.requests


def test_an_answer_that_fails_the_gate_is_dropped(sandbox, scripted):
    export(
        sandbox.configure(TEACHER).add({"mill.md": MILL + "\nA rumour says that Brindle Mill is haunted.\n"})
    )
    assert "987 times" not in all_text(sandbox.root / "exports/sft/data")
    assert any(
        "987 times" in (row["answer"] or "") and "gate" in row["reason"]
        for row in rows(sandbox, config="dropped")
    )


def test_a_failed_request_falls_back_to_the_rules_and_is_tried_again(sandbox, scripted):
    scripted.fail("refusal", times=99, prompt="teach", containing="spelt")
    assert sandbox.configure(TEACHER).add({"mill.md": MILL}).cli("build").exit_code == 1
    assert {row["model"] for row in rows(sandbox)} == {"offline"}
    scripted.recover()
    assert any("wording" in question for question in answers(export(sandbox)))


def test_rows_touched_by_a_named_model_are_left_out(sandbox, scripted):
    export(sandbox.configure(TEACHER + 'exclude_models = ["Claude"]').add({"mill.md": MILL}))
    assert "wording 1" not in all_text(sandbox.root / "exports/sft")
    assert {row["model"] for row in rows(sandbox)} == {"offline"}
    assert "touched by an excluded model" in {row["reason"] for row in rows(sandbox, config="dropped")}
