import pytest

from webtoskill.items import Reason, SourceKind
from webtoskill.readers.office import package
from webtoskill.readers.office.read import read_office
from webtoskill.readers.unreadable import Unreadable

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
    assert part.page.markdown.endswith("| rate | \\<b>流量 |\n")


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
    assert problem(docx(paragraph("Text"), **{"ppt/slides/slide1.xml": "<cut"})) is Reason.DAMAGED
    assert problem(b"no Office file") is Reason.DAMAGED
    assert problem(docx(paragraph(""))) is Reason.EMPTY
    monkeypatch.setattr(package, "MOST_UNPACKED_MEGABYTES", 1)
    assert read_office(docx(paragraph("Text"), padding="0" * 900_000), URL)
    assert problem(docx(paragraph("Text"), padding="0" * 1_100_000)) is Reason.TOO_LARGE
