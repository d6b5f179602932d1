"""Tag characters and terminal controls reach no field of a page, however they are spelled."""

import json

import pytest

from webtoskill.outputs.extract.report import Report
from webtoskill.store.files import json_line

from support.content import page_of

SPELLINGS = ["\U000e0061", "&#xE0061;", "&#917601;", "&#x00e007f", "\x1b", "&#27;", "\x7f", "&#127;", "\x9b", "&#x9d;"]
PAGE = """<title>Ti{0}tle</title><meta name="description" content="Ab{0}.out"><h1>Ti{0}.tle</h1><p>Rin{0}se
<a href="/a{0}.x">it</a> <img alt="pl{0}.an" src="a.png"></p><h2 id="s{0}.x">St{0}.ep</h2><pre>co{0}.de</pre>"""


@pytest.mark.parametrize("unseen", SPELLINGS)
def test_a_page_is_the_same_without_them(unseen):
    assert page_of(PAGE.format(unseen)) == page_of(PAGE.format(""))


def test_they_do_not_come_back_when_something_is_decoded():
    html = '<p>A <img src="/f?tex=x%1B%F3%A0%81%A1"> and<sup data-content="&lt;b&gt;a no&amp;#xE0061;te&lt;/b&gt;">1</sup></p>'
    page = page_of(html, url="https://docs.example.com/na%1B%F3%A0%81%A1me")
    assert page.markdown == "# name\n\nA $x$ and<sup>1</sup> (a note)\n"


def test_the_index_and_the_log_have_none():
    line = json_line({"title": "a\x1b\U000e0061", "trail": ["b\x9b"], "ids": {"c\x07": 1}})
    assert json.loads(line) == {"title": "a", "trail": ["b"], "ids": {"c": 1}}


def test_an_extracted_document_has_none(tmp_path):
    report = Report("https://docs.example.com/a.pdf")
    report.save(tmp_path, "a.md", "Rinse\U000e0061\x1b daily.\n")
    assert report.markdown == (tmp_path / "a.md").read_text() == "Rinse daily.\n"
