import polars as pl
import pytest
from markdown_it import MarkdownIt

from tests.pages.reading import assert_links_resolve, lead, plain, properties, section
from wikismith.stages.pages import drafting, index


def about(name, *more):
    sentences = [f"{name} is a harbour on the north coast.", f"{name} has 4 berths.", *more]
    return f"The board visited {name} in spring. {' '.join(sentences)}\n"


def test_markup_in_a_source_stays_text(sandbox):
    text = (
        "Gull Point has [[Secret]] and ![[x.png]] and [a](http://evil.example) in it.\n\n"
        "Gull Point shows <script>alert(1)</script> and #tag and %%hidden%% and ^c-1 on signs.\n\n"
        "Gull Point keeps `= this.file` and key:: value and [^1] and $x$ in a drawer.\n"
    )
    sandbox.add({"a [1] #x.txt": about("Gull Point") + "\n" + text}).build()
    assert_links_resolve(sandbox.table("pages"))
    assert "on signs" in sandbox.pages()["pages/Gull Point.md"]
    for path, markdown in sandbox.pages().items():
        body = markdown.split("\n---\n", 1)[1].split("\n## References")[0]
        html = MarkdownIt().render(body)
        assert not any(tag in html for tag in ("<script", "<a ", "<img", "<code>=")), path
        assert not any(markup in body for markup in ("[[Secret", "![[", " #tag", "%%", " ^c-1 ", "key::")), (
            path
        )


def test_equal_base_names_do_not_collide(sandbox):
    paths = ["a/notes.md", "b/notes.md", "a/notes.txt", "a/Notes.rst", "CON.md", "東京.md", "index.md"]
    sandbox.add({path: f"The pier has {number + 2} cranes today.\n" for number, path in enumerate(paths)})
    made = sandbox.build().table("pages").filter(kind="source")["path"]
    assert made.str.to_lowercase().n_unique() == len(paths)
    assert {"sources/b/notes.md", "sources/CON_.md", "sources/東京.md"} <= set(made)


def test_a_failed_source_shows_in_the_index(sandbox):
    pages = sandbox.add({"broken.pdf": b"%PDF-1.7 nothing"}).build().pages()
    assert "`raw/broken.pdf` — failed" in section(pages["index.md"], "Not compiled")
    assert sorted(pages) == ["index.md", "lint.md", "overview.md"]


@pytest.mark.slow
def test_a_hub_stays_short_and_an_edit_changes_few_pages(sandbox, monkeypatch):
    def log(number):
        lines = (
            f"Crane {number} lifted {at + 2} crates at Gull Point on shift {number}." for at in range(250)
        )
        return f"# Log {number}\n\n" + "\n\n".join(lines)

    sandbox.configure("[run]\nworkers = 1").add({f"{number}.md": log(number) for number in range(40)})
    before = sandbox.add({"about.md": about("Gull Point")}).build().pages()
    hub = before["pages/Gull Point.md"]
    assert sandbox.table("claims").height > 10_000
    assert lead(hub).startswith("Gull Point is a harbour")
    assert len(plain(hub).split()) < 2000
    assert properties(hub)["sources"] > 20

    composed = []
    compose = drafting.compose_page
    monkeypatch.setattr(drafting, "compose_page", lambda job: composed.append(job) or compose(job))
    after = sandbox.add({"7.md": f"{log(7)}\n\nThe canteen at Gull Point closes at 5.\n"}).build().pages()
    changed = {path for path in after if after[path] != before.get(path)}
    assert "sources/7.md" in changed
    assert changed <= {"sources/7.md", "pages/Gull Point.md", "lint.md"}
    assert len(composed) <= 4


def test_a_large_index_is_split_and_a_new_page_changes_one_part():
    def split(numbers):
        paths = [f"sources/{number}.md" for number in numbers]
        entries = [f"- [[sources/{number}|Report {number}]]" for number in numbers]
        listed = pl.DataFrame({"path": paths, "entry": entries}).with_columns(
            kind=pl.lit("source"), category=pl.lit("")
        )
        return index.index_pages(listed, pl.DataFrame(schema=["path", "status", "reason"]))

    before, after = split(range(0, 6000, 2)), split([*range(0, 6000, 2), 11])
    assert max(len(page["links"]) for page in before) <= 801
    assert sum(link.startswith("sources/") for page in before for link in page["links"]) == 3000
    assert before[1]["markdown"].index("Report 8]") < before[1]["markdown"].index("Report 10]")
    assert len([page for page in after if page not in before]) == 1


def test_an_opinion_is_attributed_and_its_argument_kept_whole(sandbox):
    essay = (
        "---\ntitle: On berths\nauthor: Edda Marsh\n---\n\n"
        "I think Gull Point is too shallow. However, dredging would cost a fortune. "
        "Therefore small boats suit it.\n"
    )
    page = (
        sandbox.add({"about.md": about("Gull Point"), "essay.md": essay})
        .build()
        .pages()["pages/Gull Point.md"]
    )
    views = section(page, "Views")
    assert "Edda Marsh" in views
    assert "too shallow. However, dredging would cost a fortune. Therefore small boats suit it." in views
    assert "shallow" not in lead(page)


def test_an_opinion_under_the_subjects_heading_reaches_its_page(sandbox):
    essay = (
        "# Harbours\n\n## Against Gull Point\n\nThe ferry avoids Gull Point in winter.\n\n"
        "I think the channel is too narrow.\n\n## Lunch\n\nI think the soup is too salty.\n"
    )
    page = (
        sandbox.add({"about.md": about("Gull Point"), "essay.md": essay})
        .build()
        .pages()["pages/Gull Point.md"]
    )
    assert "too narrow" in section(page, "Views")
    assert "soup" not in page


def test_a_passing_remark_does_not_introduce_a_name_that_many_sources_have(sandbox):
    news = {
        f"{n}.txt": f"Skua Lines carries {n + 2}00 passengers on route {n} every day.\n" for n in range(9)
    }
    news["quote.txt"] = "“Skua Lines is a tough nut to crack,” said Ines Varga of the rival firm.\n"
    page = sandbox.add(news).build().pages()["pages/Skua Lines.md"]
    assert plain(lead(page)).startswith("Skua Lines comes up in")
