"""Office files as people leave them: edited, merged, and saved in every variant."""

import io
import zipfile

import docx
import openpyxl
import pptx
import pytest
from docx.oxml import parse_xml
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

from tests.readers.making import document, saved, texts, xlsx, zipped

WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
FEE = "<w:r><w:t>250</w:t></w:r>"


def word(markup):
    made = docx.Document()
    made.element.body[:0] = list(parse_xml(f'<w:body xmlns:w="{WORD}">{markup}</w:body>'))
    return saved(made.save)


def run(text, style=""):
    return f'<w:r><w:rPr>{style}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def resaved(data, *changes):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    for old, new in changes:
        assert any(old in part for part in parts.values())
        parts = {name: part.replace(old, new) for name, part in parts.items()}
    return zipped(parts)


@pytest.mark.parametrize(
    "middle",
    [
        f"<w:del><w:r><w:delText>100</w:delText></w:r></w:del><w:ins>{FEE}</w:ins>",
        f"<w:moveFrom>{run('100')}</w:moveFrom><w:moveTo>{FEE}</w:moveTo>",
        f"<w:sdt><w:sdtPr/><w:sdtContent>{FEE}</w:sdtContent></w:sdt>",
        f"<w:fldSimple>{FEE}</w:fldSimple>",
        f"<w:smartTag>{FEE}</w:smartTag>",
        run("100 ", "<w:strike/>") + run("250", '<w:strike w:val="0"/>'),
    ],
)
def test_word_text_is_read_as_it_is_shown(middle):
    made = word(f"<w:p>{run('The fee is ')}{middle}{run(' euros.')}</w:p>")
    assert texts("a.docx", made) == ["The fee is 250 euros."]


def test_word_keeps_boxes_and_controls_and_takes_bold_lines_for_headings():
    box = f"<w:r><w:pict><w:txbxContent><w:p>{run('Bring a coat.')}</w:p></w:txbxContent></w:pict></w:r>"
    read = document(
        "a.docx",
        word(
            f"<w:p>{run('Ferry guide', '<w:b/>')}</w:p>"
            f"<w:p><w:pPr><w:pStyle w:val='TOC1'/></w:pPr>{run('Sailings 3')}</w:p>"
            f"<w:sdt><w:sdtContent><w:p>{run('It sails at nine.')}{box}</w:p></w:sdtContent></w:sdt>"
        ),
    )
    assert read.title == "Ferry guide"
    assert [block.text for block in read.blocks[1:]] == ["It sails at nine.", "Bring a coat."]


def test_macro_files_and_strict_files_are_read():
    made = word(f"<w:p>{run('It sails at nine.')}</w:p>")
    ordinary = b"openxmlformats-officedocument.wordprocessingml.document.main"
    with_macros = resaved(made, (ordinary, b"ms-word.document.macroEnabled.main"))
    strict = resaved(
        made,
        *(
            (b"schemas.openxmlformats.org/%s/2006/" % name, b"purl.oclc.org/ooxml/%s/" % name)
            for name in (b"wordprocessingml", b"officeDocument")
        ),
    )
    assert texts("a.docm", with_macros) == texts("a.docx", strict) == ["It sails at nine."]


def test_a_merged_cell_belongs_to_each_of_its_rows():
    workbook = openpyxl.Workbook()
    sheet = workbook.active
    for values in (["Crew", "Code"], ["Deck", 12], [None, 345], [None, 6]):
        sheet.append(values)
    sheet.merge_cells("A2:A3")
    sheet["B2"].number_format = "0000"
    assert texts("a.xlsx", saved(workbook.save)) == [
        "Crew: Deck; Code: 0012",
        "Crew: Deck; Code: 345",
        "Code: 6",
    ]


def test_a_workbook_with_a_faulty_style_is_read():
    made = resaved(xlsx({"Sheet1": [["Crew", "Size"], ["Deck", 4]]}), (b'"gray125"', b'"grey"'))
    assert texts("a.xlsx", made) == ["Crew: Deck; Size: 4"]


def test_a_chart_gives_a_row_for_each_category():
    deck, data = pptx.Presentation(), CategoryChartData(number_format="0%")
    data.categories = ["May", "June"]
    data.add_series("Late", (0.25, 0.1))
    data.add_series("Full", (0.5, None))
    deck.slides.add_slide(deck.slide_layouts[6]).shapes.add_chart(XL_CHART_TYPE.LINE, 0, 0, 9, 9, data)
    assert [(block.text, block.locator) for block in document("a.pptx", saved(deck.save)).blocks] == [
        ("May; Late: 25%; Full: 50%", "slide 1, chart"),
        ("June; Late: 10%", "slide 1, chart"),
    ]


def test_struck_out_text_in_open_document_is_dropped():
    content = (
        '<d xmlns="urn:d"><automatic-styles><style name="T1">'
        '<text-properties text-line-through-style="solid"/></style></automatic-styles>'
        '<body><p>The fee is <span style-name="T1">100 </span>250 euros.</p></body></d>'
    )
    assert texts("a.odt", zipped({"mimetype": "text", "content.xml": content})) == ["The fee is 250 euros."]
