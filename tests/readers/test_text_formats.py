import json

import pytest

from tests.readers.making import csv, document, items, texts

NOTE = """---
title: Fares: a review
date: 2 April 2025
author: ["[[Zoë Müller]]"]
aliases: [Fare review]
scope: public
---
- **Status:** Accepted

The **café** on [[Gannet Quay|the quay]] sells [tickets](https://example.org/t) for €5
and stores a `Vec<String>`, or Vec<String>.[^1] It was ~~free~~ cheap.

1. Queue.

| Route | Fare |
| --- | --- |
| Marrow | 5 |

![[chart.png]]
""".replace("Fares: a review", '"Fares: a review"')


def test_markdown():
    note = document("note.md", NOTE)
    assert (note.title, note.date, note.author) == ("Fares: a review", "2025-04-02", "Zoë Müller")
    assert note.aliases == ("Fare review",)
    kinds = [block.kind for block in note.blocks]
    assert kinds == ["field", "field", "field", "paragraph", "step", "row", "image"]
    paragraph = note.blocks[3]
    assert paragraph.text == (
        "The café on the quay sells tickets for €5 and stores a `Vec<String>`, or Vec<String>. It was cheap."
    )
    assert [link.target for link in paragraph.links] == ["Gannet Quay", "https://example.org/t"]
    assert [paragraph.line_at(paragraph.text.index(word)) for word in ("café", "stores")] == [10, 11]
    assert note.blocks[5].cells == (("Route", "Marrow"), ("Fare", "5"))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_how_a_note_was_saved_changes_nothing(encoding, line_end):
    assert document("NOTE.MD", NOTE.replace("\n", line_end).encode(encoding)) == document("note.md", NOTE)


def test_plain_text_has_headings_whether_or_not_it_is_wrapped():
    body = (
        "The ferry leaves the mainland at seven and reaches the island\nbefore eight, unless the tide is out."
    )
    wrapped = document("a.txt", f"Timetable\n\nDate: 2025-04-02\nFrom: Ansa\n\nWinter\n\n{body}\n")
    flat = document("a.txt", "Timetable\nDate: 2025-04-02\nFrom: Ansa\n\nWinter\n" + body.replace("\n", " "))
    assert [block.kind for block in wrapped.blocks] == ["heading", "field", "field", "heading", "paragraph"]
    assert (flat.text, flat.title, flat.date, flat.author) == (
        wrapped.text,
        "Timetable",
        "2025-04-02",
        "Ansa",
    )


def test_a_subtitle_with_a_colon_is_no_field():
    text = "Crossings\n\nAnsa Birkeland: Winter Sailing\n\nThe boat leaves at seven, whatever the weather is."
    assert [block.kind for block in document("a.txt", text).blocks] == ["heading", "heading", "paragraph"]


def test_labels_and_citations_read_as_words():
    assert texts("a.rst", "Wheels [whl]_ follow :ref:`spec:file-format`.") == [
        "Wheels [whl] follow file format."
    ]


def test_restructured_text(tmp_path):
    (tmp_path / "other.txt").write_text("Not part of it.")
    source = (
        "Title: Wheels\nCreated: 30-Sep-2015\n\nAim\n===\n\nSee :pep:`517`, :rfc:`822#a` and "
        ":func:`~os.open` [1]_.\n\n"
        f".. include:: {tmp_path / 'other.txt'}\n\n.. versionadded:: 2\n\n   Use ``pip``.\n"
    )
    assert texts("a.rst", source) == [
        *("Title: Wheels", "Created: 2015-09-30", "Aim"),
        *("See PEP 517, RFC 822 and `os.open`.", "Use `pip`."),
    ]


ROWS = [
    ["Name", "Joined", "Note"],
    ["Ansa", "2024-12-25", "Captain; senior"],
    ["Wren", "2024-02-01", "Says, hi"],
]
ROW_TEXTS = [
    "Name: Ansa; Joined: 2024-12-25; Note: Captain; senior",
    "Name: Wren; Joined: 2024-02-01; Note: Says, hi",
]


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize(
    "above", [[], [["Crew list"], []], [["Crew list", "", ""], ["Exported:", "today", ""]]]
)
def test_a_row_keeps_its_column_names(separator, above):
    sheet = document("crew.csv", csv([*above, *ROWS[:2], [], ["", "", ""], ROWS[2]], separator))
    assert [block.text for block in sheet.blocks if block.kind == "row"] == ROW_TEXTS


def test_a_sheet_shows_its_own_order_of_day_and_month():
    assert (
        texts("a.csv", csv(ROWS).replace("2024-12-25", "25/12/2024").replace("2024-02-01", "01/02/2024"))
        == ROW_TEXTS
    )


def test_an_ambiguous_date_is_named_and_settled_by_a_setting():
    [item] = items("a.md", "Date: 01/02/2024\n\nIt rained.").values()
    assert (item.status, item.document.date) == ("ok", "")
    assert "01/02/2024 (line 1)" in item.reason and "date_order" in item.reason
    assert document("a.md", "Date: 01/02/2024\n\nIt rained.", date_order="month-first").date == "2024-01-02"


@pytest.mark.parametrize(
    ("content", "row"),
    [
        ("Boat,Fuel,Range\n,l,km\nHeron,90,40\n", "Boat: Heron; Fuel (l): 90; Range (km): 40"),
        (
            "Boat,2024,,2025,\n,H1,H2,H1,H2\nHeron,1,2,3,4\n",
            "Boat: Heron; 2024 (H1): 1; 2024 (H2): 2; 2025 (H1): 3; 2025 (H2): 4",
        ),
        ("```csv\nBoat,Fuel\n\x1b[32mHeron\x1b[0m,90\n```\n", "Boat: Heron; Fuel: 90"),
    ],
)
def test_headers_of_two_rows_and_pasted_tables(content, row):
    assert texts("a.csv", content) == [row]


def test_a_version_is_not_a_date():
    assert texts("a.csv", "Version,Build\n2024.1.5,10.11.12\n") == ["Version: 2024.1.5; Build: 10.11.12"]


def test_figures_with_commas_do_not_make_text_a_table():
    assert document("a.txt", "About 1,000 came.\nThen 2,000 left.\n").blocks[0].kind == "paragraph"


def test_json_and_json_lines():
    records = [{"name": "Heron", "size": {"seats": 120}, "ports": ["Ellery", "Marrow"]}, {"name": "Tern"}]
    rows = ["name: Heron; size.seats: 120; ports: Ellery, Marrow", "name: Tern"]
    assert (
        texts("a.json", json.dumps(records))
        == texts("a.jsonl", "\n\n".join(map(json.dumps, records)))
        == rows
    )
    assert document("a.jsonl", "\n\n".join(map(json.dumps, records))).blocks[1].locator == "line 3"


def test_notebook():
    cells = [
        {"cell_type": "markdown", "source": ["# Tides\n", "They *turn* twice."]},
        {
            "cell_type": "code",
            "source": "1 + 1",
            "outputs": [{"data": {"text/plain": ["2"], "image/png": "AAAA"}}],
        },
    ]
    blocks = document("a.ipynb", json.dumps({"cells": cells})).blocks
    assert [(block.text, block.locator) for block in blocks] == [
        *(("Tides", "cell 1"), ("They turn twice.", "cell 1"), ("1 + 1", "cell 2"), ("2", "cell 2"))
    ]


def test_a_web_page_loses_its_navigation():
    menu = "".join(f"<li><a href='/{at}'>Section {at}</a></li>" for at in range(12))
    story = "".join(
        f"<p>On day {at} the boat crossed the sound in thick fog, and nobody minded.</p>" for at in range(6)
    )
    page = document(
        "a.html",
        f"<html><head><title>Fog | The Slipway</title></head><body><ul>{menu}</ul><div "
        f"class='cookie-banner'>Accept"
        f"</div><div><h1>Fog</h1>{story}</div><ul>{menu}</ul><footer>All rights reserved.</footer>"
        f"</body></html>",
    )
    assert page.title == "Fog"
    assert [block.text[:8] for block in page.blocks] == ["Fog", *(f"On day {at}" for at in range(6))]


def test_a_confluence_page():
    page = document(
        "1.html",
        "<html><head><title>Ops : Rota</title></head><body><ol id='breadcrumbs'><li>Ops</li></ol>"
        "<div class='page-metadata'>Created by <span class='author'>Ansa</span>, last modified on "
        "Apr 02, 2025</div>"
        "<div id='main-content' class='wiki-content'><p>Crews swap on Mondays.</p></div>"
        "<p>Generated by Confluence</p>",
    )
    assert (page.title, page.author, page.date, page.text) == (
        "Rota",
        "Ansa",
        "2025-04-02",
        "Crews swap on Mondays.",
    )


def test_code_gives_its_documentation_and_signatures():
    python = (
        'def fare(age: int = 30) -> int:\n    """Children ride free."""\n    return 5\n\ndef _inner(): pass\n'
    )
    assert texts("a.py", python) == ["`fare`", "def fare(age: int=30) -> int", "Children ride free."]
    go = (
        "// Copyright 2025\npackage a\n\n// Fare is what a rider pays.\nfunc Fare(age int) int {\n"
        "\t// hack\n\treturn 5\n}\n"
    )
    assert texts("a.go", go) == ["func Fare(age int) int", "Fare is what a rider pays."]
