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


def body(text):
    return read(f"# Pumps\n\n{text}\n").page.markdown.removeprefix("# Pumps\n\n").strip()


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ("| rate | `int | None` |", "| rate | `int \\| None` |"),
        ("| `a|b` | either |", "| `a\\|b` | either |"),
        ("| mode | on | off |", "| mode | on \\| off |"),
        ("| ` | a backtick, ` |", "| \\` | a backtick, \\` |"),
    ],
)
def test_a_row_with_too_many_pipes_loses_no_text(row, expected):
    assert body(f"| Name | Type |\n|---|---|\n{row}").splitlines()[-1] == expected


def test_a_footnote_without_spaces_is_no_link():
    assert body("导出[^1]\n\n[^1]: 仅限企业版").endswith(": 仅限企业版")


def test_a_type_in_angle_brackets_is_text_also_inside_html():
    assert body("<p>Returns List<String>.<note>Sorted.</note></p>") == "Returns List\\<String>.Sorted."


def test_a_container_that_warns_says_so():
    assert body(":::danger\nIt gets hot.\n:::") == "> **Danger**\n>\n> It gets hot."


def test_the_content_of_components_is_no_code():
    steps = """
<Steps>
  <Step title="Install">
    Run **this**:

    ```jsx
    <Step>
      </Step>
    </Step>
    ```
  </Step>
</Steps>
<Field name="rate" required>
    Litres.
</Field>
"""
    code = "```jsx\n<Step>\n  </Step>\n</Step>\n```"
    expected = ["**Steps**", "**Install**", "Run **this**:", code, '`<Field name="rate" required>`', "Litres."]
    assert body(steps) == "\n\n".join(expected)


def test_the_content_of_admonitions_and_tabs_is_no_code():
    text = '!!! note "Dry"\n\n    Fill it.\n\n    === "Shell"\n\n        ```\n        fill\n        ```\n\nThen:\n\n    start'
    assert body(text) == "**Note Dry**\n\nFill it.\n\n**Shell**\n\n```\nfill\n```\n\nThen:\n\n```\nstart\n```"
