import pytest

from webtoskill import readers
from webtoskill.content.clean.template import Template
from webtoskill.profiles import Profile
from webtoskill.readers.unreadable import Unreadable

URL = "https://example.com/docs/pumps.md"


def read(text, media_type=readers.MARKDOWN):
    return readers.read(readers.Resource(URL, media_type, text), Profile(), Template())


def test_front_matter_names_the_page():
    page = read("---\ntitle: 'Pumps & <valves>'\ndescription: How they work\ntags: [a]\n---\nOne\nline.\n").page
    assert (page.markdown, page.description) == ("# Pumps & \\<valves>\n\nOne line.\n", "How they work")


def test_text_between_two_rules_is_no_front_matter():
    assert "Just a sentence" in read("---\nJust a sentence\n---\n\nMore.\n").page.markdown


def test_code_tables_and_comments_that_look_like_headings_are_kept():
    body = "# Pumps\n\n```sh\n# start\n  pump  on\n```\n\n| a | b |\n| --- | --- |\n| `x` | y |\n"
    assert read(body).page.markdown == body


def test_headings_have_the_ids_that_links_use():
    page = read("# Pumps\n\n## First *use*\n\nText.\n\n## 保养 {#care}\n\nText.\n").page
    assert (page.anchors["first-use"], page.anchors["care"]) == ("first-use", "保养")
    assert "{" not in page.markdown


def test_links_are_resolved_and_followed():
    reading = read("# Pumps\n\nSee [valves](../valves.md#a) and ![a pump](p.png).<script>alert(1)</script>\n")
    assert reading.survey.links == ["https://example.com/valves.md"]
    assert reading.page.images == ["https://example.com/docs/p.png"]
    assert "<script" not in reading.page.html


@pytest.mark.parametrize(
    ("text", "title"),
    [("Pumps\n\n  a <b>", "Pumps"), ("A sentence that\ngoes on.", "pumps.md"), ("x" * 101, "pumps.md")],
)
def test_plain_text_is_kept_verbatim(text, title):
    assert read(text, readers.TEXT).page.markdown == f"# {title}\n\n```\n{text}\n```\n"


def test_bytes_that_are_no_text_are_refused():
    with pytest.raises(Unreadable):
        read(b"\0\1\2", readers.TEXT)
