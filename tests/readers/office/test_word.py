import pytest

from webtoskill.readers.office.read import read_office
from webtoskill.readers.office.word_headings import LONGEST_HEADING

from support.documents import docx, paragraph, run, word_table

BOLD, CODE = "<w:b/>", '<w:rFonts w:ascii="Consolas"/>'
PROSE = paragraph("The pump stops by itself when the tank is empty, and starts again later. " * 3)


def markdown(*blocks, **parts):
    (part,) = read_office(docx(*blocks, **parts), "https://example.com/manual")
    return part.page.markdown.removeprefix("# manual\n\n").strip()


def symbol(font, code):
    return f'<w:r><w:sym w:font="{font}" w:char="{code}"/></w:r>'


@pytest.mark.parametrize(
    ("middle", "expected"),
    [
        ("<w:r><w:noBreakHyphen/></w:r>", "-"),
        (symbol("Symbol", "F0B3"), "≥"),
        (symbol("Symbol", "F06D"), "μ"),
        (symbol("Wingdings", "F0FC"), "✓"),
        (symbol("Wingdings 2", "0052"), "☑"),
        (symbol("Webdings", "F021"), "\ufffd"),
        (run("\uf0b1", '<w:rFonts w:ascii="Symbol"/>'), "±"),
        (run("3", '<w:vertAlign w:val="superscript"/>'), "<sup>3</sup>"),
        (
            "<w:sdt><w:sdtContent>" + run("n", '<w:vertAlign w:val="subscript"/>') + "</w:sdtContent></w:sdt>",
            "<sub>n</sub>",
        ),
        (run("3", '<w:position w:val="7"/><w:sz w:val="16"/>'), "<sup>3</sup>"),
        (run("3", '<w:position w:val="1"/><w:sz w:val="20"/>'), "3"),
        (f"<w:r><w:ruby><w:rt>{run('bèng')}</w:rt><w:rubyBase>{run('泵')}</w:rubyBase></w:ruby></w:r>", "泵"),
        ("<w:r><w:fldChar><w:ffData><w:checkBox><w:checked/></w:checkBox></w:ffData></w:fldChar></w:r>", "☑"),
        (run("max_", CODE) + run("rate", CODE), "`max_rate`"),
        (run("a", BOLD) + run(" ", BOLD) + run("b", BOLD), "**a b**"),
    ],
)
def test_what_stands_within_a_line_is_kept(middle, expected):
    assert markdown(f"<w:p>{run('From ')}{middle}{run(' on.')}</w:p>") == f"From {expected} on."


def test_a_comment_follows_its_text():
    noted = f'<w:p>{run("Use 5 V.")}<w:r><w:commentReference w:id="1"/></w:r></w:p>'
    comments = f'<w:comment w:id="1">{paragraph("12 V on model B")}</w:comment>'
    assert markdown(noted, comments=comments) == "Use 5 V. (Comment: 12 V on model B)"


def test_code_in_a_cell_keeps_its_indentation():
    code = "".join(paragraph(line, font="Consolas") for line in ("pump:", "  rate: 5"))
    table = word_table([paragraph("Name"), paragraph("Value")], [paragraph("Example"), code])
    assert "| Example | `pump:`<br>`  rate: 5` |" in markdown(table)


def test_a_code_font_is_inherited_from_a_base_style():
    styles = (
        f'<w:style w:type="paragraph" w:styleId="Mono"><w:rPr>{CODE}</w:rPr></w:style>'
        '<w:style w:type="paragraph" w:styleId="Shell"><w:basedOn w:val="Mono"/></w:style>'
    )
    assert markdown(paragraph("pump --stop", "Shell"), styles=styles) == "```\npump --stop\n```"


def test_a_code_font_for_latin_letters_does_not_make_chinese_prose_code():
    assert markdown(paragraph("水箱空了之后，P1 会自动停止。", font="Consolas")) == "水箱空了之后，P1 会自动停止。"
    assert markdown(paragraph("pump.stop()  # 停止水泵", font="Consolas")).startswith("```")


def test_without_heading_styles_large_or_bold_lines_are_headings():
    large = paragraph("一、安装", properties='<w:sz w:val="32"/>')
    bold = [paragraph(words, properties=BOLD) for words in ("1.1 接线", "Never run it dry.")]
    bold.append(paragraph("stop()", font="Consolas", properties=BOLD))
    lines = markdown(PROSE, large, PROSE, *bold, PROSE, large).splitlines()
    assert [line for line in lines if line.startswith("#")] == ["## 一、安装", "### 1.1 接线", "## 一、安装"]


def test_a_bold_line_is_no_heading_if_it_is_too_long_or_short_or_the_file_has_styled_ones():
    def has_heading(length, *others):
        return "# x" in markdown(PROSE, paragraph("x" * length, properties=BOLD), PROSE, *others)

    assert has_heading(LONGEST_HEADING)
    assert not has_heading(1)
    assert not has_heading(LONGEST_HEADING + 1)
    assert not has_heading(10, paragraph("Care", "H1"))


def test_json_in_the_font_of_the_prose_is_code():
    sample = ["{", '  "items": [', '    {"sku": "泵"}', "  ]", "}"]
    assert markdown(*map(paragraph, [*sample, '"Dry" means empty.'])) == "\n".join(
        ["```", *sample, "```", "", '"Dry" means empty.']
    )


def test_a_large_first_line_is_the_title_also_above_styled_headings():
    title = paragraph("接口规范", properties='<w:sz w:val="44"/>')
    assert markdown(title, PROSE, paragraph("概述", "H1"), PROSE).startswith("# 接口规范\n\nThe pump")
