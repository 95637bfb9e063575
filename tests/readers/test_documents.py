import socket

import pytest

from tests.readers import making
from tests.readers.making import document, items, pdf, texts
from wikismith.readers import ocr

needs_tesseract = pytest.mark.skipif(not ocr.is_installed(), reason="tesseract is not installed")
LEFT = [
    "The ferry leaves the mainland at",
    "seven and reaches the is-",
    "land before eight, unless the",
    "tide is out, in which case it",
]
RIGHT = [
    "waits by the outer buoy until",
    "there is water enough to berth.",
    "Nobody has ever minded the",
    "wait, because there is tea.",
]


@pytest.mark.parametrize("drawn", ["column by column", "line by line", "right first"])
def test_pdf_columns_are_read_in_order(drawn):
    left, right = (
        [(x, 680 - 14 * at, 11, line) for at, line in enumerate(lines)]
        for x, lines in ((72, LEFT), (320, RIGHT))
    )
    across = [line for pair in zip(left, right, strict=True) for line in pair]
    body = {"column by column": left + right, "line by line": across, "right first": right + left}[drawn]
    read = document("a.pdf", pdf([[(72, 720, 20, "How the morning crossing usually goes"), *body]]))
    assert read.title == "How the morning crossing usually goes"
    assert " ".join(block.text for block in read.blocks[1:]) == " ".join(LEFT + RIGHT).replace("- ", "")


def test_pdf_running_heads_go_and_a_sentence_crosses_the_page():
    bodies = ["The hull was inspected and", "found sound. The keel is new.", "The mast is old."]
    pages = [
        [(72, 760, 9, f"Survey 2025, sheet {at}"), (72, 600, 11, body), (300, 30, 9, str(at))]
        for at, body in enumerate(bodies, 1)
    ]
    assert [(block.text, block.locator) for block in document("a.pdf", pdf(pages)).blocks] == [
        ("The hull was inspected and found sound.", "page 1"),
        ("The keel is new.", "page 2"),
        ("The mast is old.", "page 3"),
    ]


def test_pdf_tables():
    grid = [["Boat", "Seats"], ["Heron", "120"], ["Tern", "40"]]
    page = [
        (72 + 150 * x, 600 - 16 * y, 11, cell) for y, row in enumerate(grid) for x, cell in enumerate(row)
    ]
    assert texts("a.pdf", pdf([page])) == ["Boat: Heron; Seats: 120", "Boat: Tern; Seats: 40"]


@needs_tesseract
@pytest.mark.parametrize("format", ["PNG", "PDF"])
def test_scans_are_read(format):
    picture, words = document("scan", making.picture("The harbour closes at noon.", format)).blocks
    assert (words.text, bool(picture.image_hash)) == ("The harbour closes at noon.", True)


@pytest.mark.parametrize("format", ["PNG", "PDF"])
def test_without_tesseract_the_reason_says_how_to_get_it(format, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    [item] = items("scan", making.picture("The harbour closes at noon.", format)).values()
    assert item.status == "skipped" and "apt install tesseract-ocr" in item.reason


@pytest.fixture
def no_network(monkeypatch):
    attempts = []

    def refuse(*arguments, **options):
        attempts.append(arguments)
        raise OSError("no network in this test")

    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    monkeypatch.setattr(socket.socket, "connect", refuse)
    yield
    assert attempts == []


def test_word(no_network):
    import docx

    written = docx.Document()
    written.sections[0].header.paragraphs[0].text = "Confidential"
    written.add_heading("Fleet")
    written.add_paragraph("Date: 2 April 2025")
    written.add_paragraph("We run two boats. Both are green.")
    written.add_paragraph("Check the oil", "List Bullet")
    table = written.add_table(2, 2)
    for cell, text in zip(table._cells, ["Boat", "Seats", "Heron", "120"], strict=True):
        cell.text = text
    read = document("fleet.docx", making.saved(written.save))
    assert (read.title, read.date) == ("Fleet", "2025-04-02")
    assert [(block.kind, block.text) for block in read.blocks[2:]] == [
        ("paragraph", "We run two boats. Both are green."),
        ("item", "Check the oil"),
        ("row", "Boat: Heron; Seats: 120"),
    ]


def test_slides_with_notes(no_network):
    import pptx

    deck = pptx.Presentation()
    for title in ("Fleet", "Plans"):
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text = title
    slide.placeholders[1].text = "We will buy a third boat."
    slide.notes_slide.notes_text_frame.text = "It costs a lot."
    assert [
        (block.text, block.locator) for block in document("deck.pptx", making.saved(deck.save)).blocks
    ] == [
        *(("Fleet", "slide 1"), ("Plans", "slide 2")),
        *(("We will buy a third boat.", "slide 2"), ("It costs a lot.", "slide 2, notes")),
    ]


def test_a_sheet_with_a_title_and_two_tables():
    rows = [
        ["Fleet report"],
        [],
        ["Boat", "Full"],
        ["Heron", "25%"],
        [],
        ["Tern", "50%"],
        [],
        ["Quay", "Depth"],
        ["Gannet", 9],
    ]
    blocks = document("a.xlsx", making.xlsx({"Q1": rows})).blocks
    assert [(block.text, block.locator) for block in blocks if block.kind == "row"] == [
        ("Boat: Heron; Full: 25%", "sheet Q1, row 4"),
        ("Boat: Tern; Full: 50%", "sheet Q1, row 6"),
        ("Quay: Gannet; Depth: 9", "sheet Q1, row 9"),
    ]


def test_epub_follows_its_spine():
    package = (
        "<package xmlns:dc='dc'><metadata><dc:title>Tides</dc:title></metadata><manifest><item "
        "id='a' href='a.xhtml'/>"
        "<item id='b' href='b%20b.xhtml'/></manifest><spine><itemref idref='b'/><itemref "
        "idref='a'/></spine></package>"
    )
    files = {"META-INF/container.xml": "<c><rootfile full-path='x/p.opf'/></c>", "x/p.opf": package}
    book = document(
        "a.epub", making.zipped(files | {"x/a.xhtml": "<p>Ebb.</p>", "x/b b.xhtml": "<p>Flood.</p>"})
    )
    assert (book.title, book.text) == ("Tides", "Flood.\n\nEbb.")


def open_document(kind, body):
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "text", "table")
    )
    content = (
        f"<office:document-content {spaces}><office:body><office:{kind}>{body}</office:{kind}>"
        f"</office:body></office:document-content>"
    )
    files = {"mimetype": f"application/vnd.oasis.opendocument.{kind}", "META-INF/manifest.xml": "<m/>"}
    return making.zipped(files | {"content.xml": content})


def test_open_document():
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'.format
    rows = "".join(
        f"<table:table-row>{cell(a)}{cell(b)}</table:table-row>"
        for a, b in (("Boat", "Port"), ("Heron", "Ellery"))
    )
    table = f'<table:table table:name="Sheet1">{rows}</table:table>'
    text = "<text:h>Fleet</text:h><text:p>We<text:s/>sail <text:span>daily</text:span>.</text:p>"
    assert texts("a.odt", open_document("text", text + table)) == [
        "Fleet",
        "We sail daily.",
        "Boat: Heron; Port: Ellery",
    ]
    assert texts("a.ods", open_document("spreadsheet", table)) == ["Boat: Heron; Port: Ellery"]


def test_rtf():
    assert texts("a.doc", r"{\rtf1\ansi The caf\'e9 is {\b open}.\par It shuts at six.}") == [
        *("The café is open.", "It shuts at six.")
    ]
