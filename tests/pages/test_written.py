"""Pages that a model writes, through the real SDK against the scripted model."""

import pytest

from tests.pages.reading import assert_links_resolve, lead, plain
from tests.pages.test_awkward_wikis import about
from tests.scripted.replies.write import claims_in

PAGE = "pages/Gull Point.md"
WRITER = '[models.tasks.write]\nengine = "claude"\n[models.tasks.supervise]\nengine = "claude"\n'
GOOD = "Gull Point is a harbour that lies on the north coast."


@pytest.fixture
def harbour(sandbox, scripted):
    mill = "Tide Mill is a mill. Tide Mill grinds oats daily. The road from Tide Mill ends at Gull Point."
    return sandbox.configure(WRITER).add({"harbour.txt": about("Gull Point"), "mill.txt": mill})


def script(scripted, *sentences, heading="Roads"):
    """Gull Point's article: a good lead, then each (text, words of the claim that it cites)."""

    def reply(asked):
        claims = claims_in(asked.content)

        def cited(text, words):
            return {
                "text": text,
                "claims": [number for number, _, claim in claims if words and words in claim],
            }

        if "Title: Gull Point" not in asked.content:
            return {"lead": [{"text": claims[0][2], "claims": [claims[0][0]]}], "sections": []}
        paragraph = {"sentences": [cited(*sentence) for sentence in sentences], "steps": False}
        return {
            "lead": [cited(GOOD, "north coast")],
            "sections": [{"heading": heading, "paragraphs": [paragraph]}],
        }

    scripted.replies["write"] = reply


def model_of(sandbox):
    return sandbox.table("pages").filter(path=PAGE)["model"].item()


def test_code_links_and_cites_the_prose_and_adds_what_it_left_out(harbour, scripted):
    script(scripted, ("A [[road]] from Tide Mill ends <b>there</b>.", "road"), heading="Roads since 1999")
    page = harbour.build().pages()[PAGE]
    assert lead(page) == GOOD
    assert r"A \[\[road\]\] from [[pages/Tide Mill|Tide Mill]] ends &lt;b>there&lt;/b>.[^" in page
    assert "1999" not in page
    assert "4 berths" in plain(page).split("More from the sources")[1]
    assert model_of(harbour) != "offline"
    assert_links_resolve(harbour.table("pages"))


def test_bad_sentences_are_repaired_in_one_request(harbour, scripted):
    wrong_number, uncited = ("Gull Point has 40 berths.", "berths"), ("It is lovely.", "")
    refused_by_the_supervisor = ("It is an unfounded harbour.", "berths")
    script(scripted, wrong_number, uncited, refused_by_the_supervisor)
    page = harbour.build().pages()[PAGE]
    assert not any(words in plain(page) for words in ("40", "lovely", "unfounded"))
    assert lead(page) == GOOD
    assert [asked.content.count("Refused:") for asked in scripted.asked("write_repair")] == [3]


def test_after_a_failed_repair_the_page_is_rendered_from_its_claims(harbour, scripted):
    script(scripted, ("Gull Point has 40 berths.", "berths"))
    still_wrong = [{"text": "Gull Point has 41 berths.", "claims": [1]}]
    scripted.replies["write_repair"] = lambda _: {"repairs": [{"number": 1, "sentences": still_wrong}]}
    page = harbour.build().pages()[PAGE]
    assert lead(page).startswith("Gull Point is a harbour on the north coast.")
    assert model_of(harbour) == "offline"
    assert harbour.table("rejected_prose")["page"].to_list() == [PAGE]
    assert harbour.table("unfinished").is_empty()


def test_a_failed_request_leaves_a_page_of_claims_and_is_asked_again(harbour, scripted):
    scripted.fail("malformed", times=2, prompt="write", containing="Title: Gull Point")
    assert "north coast" in harbour.build().pages()[PAGE]
    assert harbour.table("unfinished").select("item", "status").rows() == [(PAGE, "failed")]
    asked = len(scripted.asked("write"))
    assert model_of(harbour.build()) != "offline"
    assert len(scripted.asked("write")) == asked + 1


def test_renaming_the_sample_asks_nothing_and_no_path_is_sent(sandbox, scripted):
    sandbox.configure(WRITER).add_sample().add(
        {"zq-untitled.txt": "Gangway prints 9 labels a minute."}
    ).build()
    assert set(sandbox.table("pages").filter(model="offline")["kind"]) <= {"index", "lint"}
    assert_links_resolve(sandbox.table("pages"))
    assert not any("zq-untitled" in asked.content for asked in scripted.requests)
    assert "British English" in scripted.asked("write")[0].system
    count = len(scripted.requests)
    raw = sandbox.root / "raw"
    for old, new in [("people", "a"), ("handbook", "z"), ("decisions", "y"), ("zq-untitled.txt", "0.txt")]:
        (raw / old).rename(raw / new)
    sandbox.build()
    assert [asked.content for asked in scripted.requests[count:]] == []


def test_a_prompt_does_not_grow_with_the_subject(sandbox, scripted):
    lines = (f"Crane {number} lifted {number + 2} crates at Gull Point." for number in range(300))
    sandbox.configure('[models.tasks.write]\nengine = "claude"\n')
    sandbox.add({"log.md": "\n\n".join(lines), "about.md": about("Gull Point")}).build()
    assert 40 < max(len(claims_in(asked.content)) for asked in scripted.asked("write")) <= 60


def test_a_rename_among_sources_that_say_the_same_asks_nothing(sandbox, scripted):
    def survey(number):
        return (
            f"# Survey {number}\n\n- **Site:** Gull Point\n- **Status:** Final\n\nGull Point is a harbour.\n"
        )

    sandbox.configure('[models.tasks.write]\nengine = "claude"\n')
    sandbox.add({f"{number}.md": survey(number) for number in range(10)}).build()
    count = len(scripted.requests)
    sandbox.remove("0.md").add({"zz.md": survey(0)}).build()
    assert any("Title: Gull Point" in asked.content for asked in scripted.requests)
    assert len(scripted.requests) == count


def test_the_supervisor_is_shown_a_source_that_a_sentence_names(harbour, scripted):
    harbour.add({"about.md": "# About Gull Point\n\nGull Point was founded in 1962."})
    script(scripted, ("According to About Gull Point, Gull Point was founded in 1962.", "1962"))
    harbour.build()
    (asked,) = [each for each in scripted.asked("supervise_prose") if "According to" in each.content]
    assert "1962. (from “About Gull Point”)" in asked.content
