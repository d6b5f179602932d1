from webtoskill.readers.office.read import read_office

from support.documents import pptx

CODE = '<a:rPr><a:latin typeface="Consolas"/></a:rPr>'


def markdown(**slides):
    (part,) = read_office(pptx(**slides), "https://example.com/deck")
    return part.page.markdown


def line(*runs):
    written = "".join(f"<a:r>{properties}<a:t>{words}</a:t></a:r>" for properties, words in runs)
    return f"<a:p>{written}</a:p>"


def test_a_slide_without_a_title_does_not_run_on_under_the_one_before():
    assert markdown(Priming="Fill it", _second="Press it").endswith("Fill it\n\n## Slide 2\n\nPress it\n")


def test_code_keeps_its_lines_and_indentation():
    code = line((CODE, "if dry:")) + line() + line((CODE, "    stop()"))
    assert "```\nif dry:\n\n    stop()\n```" in markdown(Code=code)


def test_superscripts_signs_and_code_within_a_line_are_kept():
    sign = '<a:rPr><a:sym typeface="Symbol"/></a:rPr>'
    runs = (CODE, "rate"), (sign, " \uf0a3 "), ('<a:rPr baseline="0"/>', "10"), ('<a:rPr baseline="30000"/>', "3")
    assert "`rate` ≤ 10<sup>3</sup>" in markdown(Limits=line(*runs))
