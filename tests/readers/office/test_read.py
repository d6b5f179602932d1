import pytest

from webtoskill.readers.office import package
from webtoskill.readers.office.read import read_office
from webtoskill.readers.unreadable import Unreadable
from webtoskill.records.outcomes import Reason
from webtoskill.records.reading import SourceKind

from support.documents import docx, paragraph, pptx, word_table, xlsx

URL = "https://example.com/manual"


def problem(data):
    with pytest.raises(Unreadable) as raised:
        read_office(data, URL)
    return raised.value.reason


def test_a_word_file_keeps_headings_tables_and_code():
    table = word_table(
        [paragraph("名称"), paragraph("用途")], [paragraph("rate", font="Consolas"), paragraph("<b>流量")]
    )
    code = [paragraph(line, font="Consolas") for line in ("if dry:", "", "    stop()")]
    (part,) = read_office(docx(paragraph("水泵", "H1"), paragraph("stop()", "H2", "Consolas"), *code, table), URL)
    assert part.kind is SourceKind.WORD
    assert part.page.markdown.startswith("# 水泵\n\n## stop()\n\n```\nif dry:\n\n    stop()\n```\n\n")
    assert part.page.markdown.endswith("| `rate` | \\<b>流量 |\n")


def test_a_long_sheet_is_cut_into_pages_that_each_have_its_head():
    rows = [("Code", "Meaning"), *((f"E{n}", "The pump has run dry. " * 4) for n in range(1500))]
    first, *others = read_office(xlsx(Errors=rows, Notes=[("a", "b")]), URL)
    assert first.kind is SourceKind.EXCEL
    assert [part.page.title for part in others] == ["Errors", "Errors (2)", "Notes"]
    assert all("| Code | Meaning |" in part.page.markdown for part in others[:2])
    assert sum(part.page.markdown.count("| E") for part in others) == 1500


def test_each_slide_is_a_section():
    (part,) = read_office(pptx(Priming="Fill the hose", Starting="Press the button"), URL + ".pptx")
    assert part.kind is SourceKind.POWERPOINT
    assert part.page.markdown == "# manual.pptx\n\n## Priming\n\nFill the hose\n\n## Starting\n\nPress the button\n"


def test_files_that_cannot_be_read_say_why(monkeypatch):
    assert problem(docx(paragraph("Text"))[:-30]) is Reason.DAMAGED
    assert problem(pptx(Whole="Text", Broken="<a:p><cut")) is Reason.DAMAGED
    assert problem(b"no Office file") is Reason.DAMAGED
    assert problem(docx(paragraph(""))) is Reason.EMPTY
    monkeypatch.setattr(package, "MOST_UNPACKED_MEGABYTES", 1)
    assert read_office(docx(paragraph("Text"), padding="0" * 900_000), URL)
    assert problem(docx(paragraph("Text"), padding="0" * 1_100_000)) is Reason.TOO_LARGE


ARCHIVE = """Date: Mon, 4 Jan 2021 10:00:00 +0000
Message-ID: <1@localhost>
Subject: Exported From Confluence
MIME-Version: 1.0
Content-Type: multipart/related; boundary="part"

--part
Content-Type: text/html; charset=UTF-8
Content-Transfer-Encoding: quoted-printable

<html><style>p {}</style><body><h1>=E6=B0=B4=E6=B3=B5</h1><pre>if dry:
  stop()</pre><img alt=3D"Pump" src=3D"0a1b"></body></html>
--part
Content-Type: image/png
Content-Transfer-Encoding: base64
Content-Location: file:///C:/0a1b

AAAA
--part--
"""


def test_a_web_archive_that_passes_for_a_word_file_is_read():
    (part,) = read_office(ARCHIVE.encode(), URL + ".doc")
    assert part.kind is SourceKind.WORD
    assert part.page.markdown == "# 水泵\n\n```\nif dry:\n  stop()\n```\n\n![Pump](data:image/png;base64,AAAA)\n"


def test_an_html_table_that_passes_for_a_workbook_is_read():
    html = '<meta charset="gbk"><table><tr><th>代码<th>含义<tr><td>E1<td>缺水</table>'
    (part,) = read_office(html.encode("gbk"), URL + ".xls")
    assert part.kind is SourceKind.EXCEL
    assert "| E1 | 缺水 |" in part.page.markdown


def test_a_page_embedded_in_a_word_file_is_read_and_anything_else_reported():
    blocks = paragraph("Before"), '<w:altChunk r:id="r2"/>', paragraph("After")
    (part,) = read_office(docx(*blocks, embedded=ARCHIVE), URL)
    assert "Before\n\n## 水泵\n\n```\nif dry:\n  stop()\n```" in part.page.markdown
    assert not part.page.missing
    (part,) = read_office(docx(*blocks, embedded=r"{\rtf1 Text}"), URL)
    assert part.page.missing == ["drawing or object in an Office file"]


def test_text_that_looks_like_a_placeholder_writes_no_markup():
    (part,) = read_office(docx(paragraph("a \ufdd07\ufdd1<script>")), URL)
    assert part.page.markdown.endswith("a \\<script>\n")


def test_only_a_format_whose_details_the_parser_skips_says_so():
    (legacy,) = read_office(rb"{\rtf1\ansi Prime the pump.\par}", URL)
    assert legacy.page.missing == ["any comments, text boxes or hidden cells in a legacy or OpenDocument file"]
    assert read_office(docx(paragraph("Prime the pump.")), URL)[0].page.missing == []
