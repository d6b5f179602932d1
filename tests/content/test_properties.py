"""Whatever the text and however it is nested, a Markdown reader gets it back."""

from html import escape

from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import html as lxml_html

from webtoskill.content.write.links import localize_markdown

from support.content import GFM, page_of

PIECES = [*"ab1 *_`~[]()<>&#!|\\-+=.:$\"'", "中", "：", "é", "\n", "  ", "&amp;", "1. ", "```", "](", "http://x", "---"]
texts = st.lists(st.sampled_from(PIECES), min_size=1, max_size=6).map("".join)
INLINE = [
    "<b>{}</b>",
    "<em>{}</em>",
    "<del>{}</del>",
    "<code>{}</code>",
    '<a href="/x">{}</a>',
    "<sup>{}</sup>",
    "{}<br>",
]
BLOCK = [
    "<p>{}</p>",
    "<blockquote>{}</blockquote>",
    "<ul><li>{}</li></ul>",
    "<ol start=9><li>{}</li><li>z</li></ol>",
    "<dl><dt>t</dt><dd>{}</dd></dl>",
]
TABLE = "<table><tr><th>h</th><th>i</th></tr><tr><td>{}</td><td>j</td></tr></table>"


def nested(leaves, wrappers):
    def wrap(inner):
        return st.builds(str.format, st.sampled_from(wrappers), st.lists(inner, min_size=1, max_size=3).map("".join))

    return st.recursive(leaves, wrap, max_leaves=8)


lines = st.lists(nested(texts.map(escape), INLINE), min_size=1, max_size=4).map("".join)
leaves = st.builds(str.format, st.sampled_from(["<p>{}</p>", "<h2>{}</h2>", TABLE]), lines)


def converted(fragment):
    page = page_of(f"<main><h1>T</h1><p>Start.</p>{fragment}<pre>End.</pre></main>")
    return page, lxml_html.fromstring(f"<div>{GFM.render(page.markdown)}</div>")


def letters(element):
    # A code span spells a superscript with a caret.
    return "".join(element.text_content().split()).replace("^", "")


@settings(max_examples=200)
@given(nested(leaves, BLOCK[1:]))
def test_text_survives(fragment):
    page, rendered = converted(fragment)
    assert letters(rendered) == f"TStart.{letters(lxml_html.fromstring(f'<div>{fragment}</div>'))}End."
    assert page.lost_words == 0
    relinked = GFM.render(localize_markdown(page.markdown, lambda _: "y.md", str))
    assert relinked == GFM.render(page.markdown).replace('href="https://docs.example.com/x"', 'href="y.md"')


@given(st.lists(texts | st.just("\t"), max_size=6).map("".join), st.lists(st.sampled_from(BLOCK[1:]), max_size=3))
def test_code_survives(text, wrappers):
    code = f"x{text}\n{text}\n{text}y"
    fragment = f"<pre>{escape(code)}</pre>"
    for wrapper in wrappers:
        fragment = wrapper.format(fragment)
    page, rendered = converted(fragment)
    assert [block.text_content() for block in rendered.iter("pre")] == [code + "\n", "End.\n"]
    assert localize_markdown(page.markdown, str.upper, str.upper) == page.markdown


INDENTED = "type() =<br>&nbsp;&nbsp;&nbsp;&nbsp;{a, b} |<br>&nbsp;&nbsp;&nbsp;&nbsp;{c, d};"
GRID = "<div role=table><div role=row><div role=cell>a</div><div role=cell>b</div></div></div>"
# Each of these becomes a block, although the parser lets it stand in a heading.
BECOME_BLOCKS = [f"<div>{INDENTED}</div>", GRID, "<div class=note>a</div>", "<xmp>a\n b</xmp>", "a<hr>b"]


@given(st.lists(st.sampled_from(BECOME_BLOCKS), min_size=1, max_size=3).map("".join), st.sampled_from(BLOCK[1:]))
def test_a_heading_stays_one_line_whatever_it_holds(content, wrapper):
    page, rendered = converted(wrapper.format(f"<h4>{content}</h4>"))
    assert [letters(heading) for heading in rendered.iter("h4")] == [letters(lxml_html.fromstring(f"<h4>{content}"))]
    assert [block.text_content() for block in rendered.iter("pre")] == ["End.\n"]
    assert page.lost_words == 0


NAMES = "div p pre code table tr td th ul li dl dt dd a b h1 h2 svg math button nav main img br details summary"
TAGS = NAMES.split()
ATTRIBUTES = ["", " hidden", " role=tablist", " class=math", " class=note", " href=#a id=a", " colspan=3 rowspan=0"]
soup = st.one_of(
    st.builds("<{}{}>".format, st.sampled_from(TAGS), st.sampled_from(ATTRIBUTES)),
    st.sampled_from(TAGS).map("</{}>".format),
    st.sampled_from(["word ", "\x00", "&#1;", "\ud800", "\x0c", "<!--", "<a:b c:d=1>"]),
)


@settings(max_examples=300)
@given(st.lists(soup, max_size=25).map("".join))
def test_any_markup_gives_one_title_and_loses_nothing(html):
    page = page_of(html)
    assert page.markdown.startswith("# ")
    assert GFM.render(page.markdown).count("<h1>") == 1
    assert page.lost_words == 0
