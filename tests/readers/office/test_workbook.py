import pytest

from webtoskill.readers.office import package
from webtoskill.readers.office.read import read_office
from webtoskill.readers.unreadable import Unreadable
from webtoskill.records.outcomes import Reason

from support.documents import workbook


def page(rows, after="", before="", **parts):
    (part,) = read_office(workbook(f"{before}<sheetData>{rows}</sheetData>{after}", **parts), "https://example.com/a")
    return part.page


def row(number, attributes="", **cells):
    """A cell is text, a number, or the XML inside it."""

    def inside(value):
        if isinstance(value, int):
            return f"><v>{value}</v>"
        return value if value.endswith(">") else f' t="inlineStr"><is><t>{value}</t></is>'

    written = "".join(f'<c r="{column}{number}"{inside(value)}</c>' for column, value in cells.items())
    return f'<row r="{number}" {attributes}>{written}</row>'


HEAD = row(1, A="Code", B="Meaning")


def test_filtered_rows_folded_columns_and_hidden_sheets_are_kept():
    columns = '<cols><col min="2" max="2" hidden="1"/></cols>'
    markdown = page(HEAD + row(2, 'hidden="1"', A="E1", B="Dry"), before=columns, state="hidden").markdown
    assert "| E1 | Dry |" in markdown
    assert "Second" in markdown
    assert "Second" not in page(HEAD, state="veryHidden").markdown


def test_margins_go_and_a_title_stands_above_the_table():
    rows = row(2, B="Errors") + row(4, B="Code", D="Meaning") + row(6, B="E1", D="Dry") + row(7, D="Hot")
    merged = '<mergeCells><mergeCell ref="B2:E2"/><mergeCell ref="B6:C7"/></mergeCells>'
    table = "Errors\n\n| Code | Meaning |\n| --- | --- |\n| E1 | Dry |\n| E1 | Hot |\n"
    assert table in page(rows, merged).markdown


def test_a_first_row_of_numbers_is_no_head():
    assert "| --- | --- |\n| E1 | 5 |" in page(row(1, A="E1", B=5) + row(2, A="E2", B=6)).markdown


def test_line_breaks_superscripts_and_formulas_without_a_value_are_kept():
    strings = ["<t>0: off\n1: on</t>", '<r><t>10</t></r><r><rPr><vertAlign val="superscript"/></rPr><t>3</t></r>']
    rows = row(2, A=' t="s"><v>0</v>', B=' t="s"><v>1</v>') + row(3, A="><f>1+1</f><v>2</v>", B="><f>A3+1</f><v/>")
    assert "| 0: off<br>1: on | 10<sup>3</sup> |\n| 2 | =A3+1 |" in page(HEAD + rows, strings=strings).markdown


def test_links_and_notes_stay_with_their_cells():
    links = '<hyperlinks><hyperlink ref="B2" r:id="r0"/></hyperlinks>'
    notes = "".join(f'<comment ref="{cell}"><text><t>Since {cell}</t></text></comment>' for cell in ("A2", "B2"))
    markdown = page(HEAD + row(2, A=5, B="Dry"), links, comments=notes).markdown
    assert "| 5 | [Dry](https://example.org/) (Note: Since B2) |\n\nNote on A2: Since A2\n\n## More" in markdown


def test_text_boxes_and_pictures_follow_their_sheet_and_a_chart_is_reported():
    drawing = (
        "<sp><txBody><a:p><a:r><a:t>Fill in daily</a:t></a:r></a:p></txBody></sp><graphicFrame/>"
        '<pic><nvPicPr><cNvPr descr="Pump"/></nvPicPr><blipFill><a:blip r:embed="r0"/></blipFill></pic>'
    )
    read = page(HEAD, drawing=drawing, picture=b"\0\0\0")
    assert "Fill in daily\n\n![Pump](data:image/png;base64,AAAA)\n\n## More" in read.markdown
    assert read.missing == ["drawing or object in an Office file"]
    assert "## Data\n\nFill in daily" in page("", drawing=drawing).markdown


def test_a_string_that_many_cells_repeat_counts_for_each(monkeypatch):
    monkeypatch.setattr(package, "MOST_UNPACKED_MEGABYTES", 0.02)
    rows = [row(number, A=' t="s"><v>0</v>') for number in range(1, 22)]
    strings = [f"<t>{'x' * 1000}</t>"]
    assert page("".join(rows[:20]), strings=strings)
    with pytest.raises(Unreadable) as raised:
        page("".join(rows), strings=strings)
    assert raised.value.reason is Reason.TOO_LARGE
