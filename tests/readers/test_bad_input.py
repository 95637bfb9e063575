import gzip
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.readers import making
from tests.readers.making import document, items, tarred, zipped
from wikismith.core.documents import decode_document, encode_document

PDF = making.pdf([[(72, 700, 11, "The hull is sound.")]])
SHEET = making.xlsx({"Sheet1": [["Boat", "Seats"], ["Heron", 120]]})
seeded = settings(derandomize=True, max_examples=40, deadline=None, database=None)


def locked_pdf():
    from pypdf import PdfWriter

    writer = PdfWriter(clone_from=io.BytesIO(PDF))
    writer.encrypt("secret")
    return making.saved(writer.write)


def locked_sheet():
    from msoffcrypto.format.ooxml import OOXMLFile

    return making.saved(lambda stream: OOXMLFile(io.BytesIO(SHEET)).encrypt("secret", stream))


@pytest.mark.parametrize(
    ("name", "content", "status", "cause"),
    [
        ("a.md", b"", "skipped", "empty"),
        ("a.txt", b" \n\n", "skipped", "empty"),
        ("a.zip", zipped({}), "skipped", "empty"),
        ("a.bin", bytes(range(256)), "skipped", "unsupported"),
        ("a.docx", bytes(range(256)), "failed", "damaged"),
        ("a.pdf", b"not a pdf", "failed", "damaged"),
        ("a.pdf", PDF[:200], "failed", "truncated"),
        ("a.xlsx", SHEET[:900], "failed", "truncated"),
        ("a.png", making.picture("Cut")[:300], "failed", "truncated"),
        ("a.gz", gzip.compress(b"word " * 999)[:25], "failed", "truncated"),
        ("a.json", b'[{"a": 1}, {"a"', "failed", "truncated"),
        ("a.csv", b'a,b\n1,"two\n3,4\n', "failed", "truncated"),
        ("a.json", b"[" * 5000, "failed", "too deep"),
        ("a.pdf", locked_pdf, "failed", "encrypted"),
        ("a.xlsx", locked_sheet, "failed", "encrypted"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_reason_names_the_cause(name, content, status, cause):
    [item] = items(name, content() if callable(content) else content).values()
    assert (item.status, item.reason.partition(":")[0]) == (status, cause)


@pytest.mark.parametrize(
    ("name", "content", "text"),
    [
        ("report.txt", PDF, "The hull is sound."),
        ("export", SHEET, "Boat: Heron; Seats: 120"),
        ("export.xls", "Boat\tSeats\nHeron\t120\n", "Boat: Heron; Seats: 120"),
        ("page.doc", "<html><p>The hull is sound.</p></html>", "The hull is sound."),
        ("README", "# Hull\n\nIt is **sound**.", "Hull\n\nIt is sound."),
        ("note.md.gz", gzip.compress(b"It is *sound*."), "It is sound."),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "",
)
def test_content_decides_the_reader(name, content, text):
    assert document(name, content).text == text


@pytest.mark.parametrize("text", ["A" * 255 + " Gustar sails at noon.", "GIF89a is an image format."])
def test_prose_that_spells_a_signature_is_prose(text):
    assert document("a.md", text).text == text


def test_archive_paths_stay_under_the_archive():
    files = {
        "../../up.md": b"Up.",
        "/top.md": b"Top.",
        "./top.md": b"Again.",
        ".git/config": b"x",
        "bad.pdf": PDF[:99],
    }
    read = items("a.tgz", tarred(files, links=[("link.md", "../outside.md")]))
    assert {path: item.status for path, item in read.items()} == {
        **{"a.tgz/up.md": "ok", "a.tgz/top.md": "ok", "a.tgz/top (2).md": "ok"},
        **{"a.tgz/bad.pdf": "failed", "a.tgz/link.md": "skipped"},
    }


@pytest.mark.parametrize(
    ("content", "limit"),
    [
        (zipped({"a.txt": "a" * 2_000_000}), "max_unpacked_mb"),
        (tarred({"a.txt": b"a" * 2_000_000}), "max_unpacked_mb"),
        (zipped({f"{at}.zip": zipped({"a.bin": bytes(600_000)}) for at in range(3)}), "max_unpacked_mb"),
        (gzip.compress(b"a" * 2_000_000), "max_file_mb"),
        (zipped({"a.md": "One.", "b.md": "Two."}), "max_members"),
        (zipped({"a.zip": zipped({"a.md": "One."})}), "max_nesting"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_limit_is_named(content, limit):
    failures = [item.reason for item in items("a", content, **{limit: 1}).values() if item.status == "failed"]
    assert failures and all(f"{limit} = 1" in reason for reason in failures)


PIECES = [
    *(
        "\n",
        "\n\n",
        " ",
        "word",
        "Ünï",
        "\0",
        "# ",
        "- ",
        "1. ",
        "> ",
        "|",
        "---\n",
        "[[",
        "]]",
        "`",
        "``",
        "*",
        "Key: ",
        ",",
    ),
    *(
        "01/02/2024",
        "<p>",
        "<table><tr><td>",
        "<td rowspan=2>",
        "<br>",
        "&#xd800;",
        "00:01.000 --> 00:02.000\n",
        "<v A>",
    ),
    *(".. note::\n   ", ":pep:`8`", "===\n", "From: A\n", "Date: ", "// ", "def f():", '"'),
]


@pytest.mark.parametrize("suffix", ["md", "txt", "rst", "html", "csv", "vtt", "eml", "mbox", "py", "go"])
@seeded
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_no_text_trips_a_parser_or_gives_unsafe_text(suffix, text):
    for item in items(f"a.{suffix}", text).values():
        assert "it could not be read" not in (item.reason or "")
        if item.document:
            assert decode_document(encode_document(item.document)) == item.document
            assert "\0" not in item.document.text


def test_lone_surrogates_are_dropped():
    assert document("a.json", r'[{"a": "x\ud800y\u0000z"}]').text == "a: xyz"


WORDS = st.text('abcdeé ,;\t"', min_size=1, max_size=8).map(lambda text: " ".join(f"x{text}y".split()))


@seeded
@given(st.lists(st.lists(WORDS, min_size=3, max_size=3), min_size=1, max_size=5), st.sampled_from(",;\t"))
def test_any_cells_survive_any_separator(rows, separator):
    read = document("a.csv", making.csv([["A", "B", "C"], *rows], separator))
    assert [[value for _, value in block.cells] for block in read.blocks] == rows
