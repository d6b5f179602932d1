import base64
import pickle

import pytest
from lxml import etree

from webtoskill import plugins
from webtoskill.content.dom.document import parse
from webtoskill.content.dom.nesting import DEEPEST_NESTING
from webtoskill.content.write.links import localize_html, localize_markdown
from webtoskill.errors import WebToSkillError

from support.content import PROSE, URL, page_of


def test_fields():
    page = page_of(f'<html lang="en_GB"><title>Widgets | Acme</title><h1>The <code>widget</code></h1>{PROSE}')
    assert (page.title, page.language) == ("The widget", "en-GB")
    assert page.description.startswith("The widget reads its settings")
    assert page.keywords[0] == "widget"
    assert pickle.loads(pickle.dumps(page)) == page


@pytest.mark.parametrize(("text", "language"), [("配置文件", "zh"), ("設定ファイル", "ja"), ("Settings", "")])
def test_language_is_guessed_from_the_script(text, language):
    assert page_of(f"<h1>{text}</h1>").language == language


def test_ids_lead_to_the_heading_at_or_above_them():
    page = page_of(
        '<h1 id="top">T</h1><p>a</p><section id="s"><a name="old"></a><h2>Use <code>a[0]</code></h2>'
        '<dl><dt id="term">b</dt></dl><pre id="line">c</pre></section>'
        '<h2 id="again">Use <a href="x"><code>a[0]</code></a></h2><span id="end"></span>'
    )
    assert page.anchors == {"top": "t", "again": "use-a0-1", "end": "use-a0-1"} | dict.fromkeys(
        ["s", "old", "term", "line"], "use-a0"
    )
    assert page.heading_ids == {"t": "top", "use-a0": "old", "use-a0-1": "again"}


def test_fingerprint_follows_the_content_and_not_the_address():
    html = '<h1>T</h1><a href="x">a</a><img src="a.png">'
    assert page_of(html).fingerprint == page_of(html, url="https://other.example/v2/").fingerprint
    assert page_of(html).fingerprint != page_of(html.replace("a.png", "b.png")).fingerprint


@pytest.mark.parametrize(
    ("html", "one", "other", "is_same"),
    [
        ('<img src="{}/a.png">', "mac", "linux", False),
        ('<img src="{}a.png">', "../", "", True),
        ("<pre>if a:\n{}b</pre>", "  ", "", False),
        ('<a href="{}">Download</a>', "v1.zip", "v2.zip", False),
        ('<a href="https://github.com/{}">Source</a>', "a", "b", False),
        ('<a href="/visit/{}/more.html">More</a>', "1", "2", True),
        ('<a href="https://github.com/a?utm_source={}">Source</a>', "1", "2", True),
    ],
)
def test_fingerprint_tells_what_a_reader_would(html, one, other, is_same):
    assert (page_of(html.format(one)).fingerprint == page_of(html.format(other)).fingerprint) == is_same


def test_base_is_honoured():
    document = parse('\ufeff<head><base href="../v2/"><title> A\n b </title></head>', URL)
    assert (document.base_url, document.title) == ("https://docs.example.com/v2/", "A b")


def test_signed_image_is_spelled_alike_everywhere():
    address = "https://cdn.example/图(1).png?Expires=1&copy=2&Signature=a%2Bb%2f~c=="
    page = page_of(f'<h1>T</h1><img alt="a]" src="{address.replace("&", "&amp;")}">')
    assert page.images == [address]
    assert "![a\\]](a.png)" in localize_markdown(page.markdown, str, {address: "a.png"}.__getitem__)
    assert '<img src="a.png"' in localize_html(page.html, str, {address: "a.png"}.__getitem__)


def test_links_are_localized_but_code_is_not():
    sample = '[a](https://docs.example.com/a) &lt;a href="https://docs.example.com/a"&gt;'
    page = page_of(f'<h1>T</h1><p><code>{sample}</code> <a href="/a#中"><img src="/i.png"></a></p><pre>{sample}</pre>')
    link, image = {"https://docs.example.com/a#中": "a.md#中"}.__getitem__, lambda _: "i.png"
    markdown, html = localize_markdown(page.markdown, link, image), localize_html(page.html, link, image)
    assert "[![](i.png)](a.md#中)" in markdown
    assert '<a href="a.md#中"><img src="i.png"' in html
    assert markdown.count("https://docs.example.com/a") == html.count("https://docs.example.com/a") == 4
    assert markdown.count("\n") == page.markdown.count("\n")


def test_svg_figure_becomes_a_safe_image_and_an_icon_goes():
    page = page_of(
        '<h1>T</h1><svg width="16"><path d="M0"/></svg>'
        '<svg viewBox="0 0 9 9" onload="go()"><script>go()</script><text>Client</text></svg>'
    )
    [address] = page.images
    svg = base64.b64decode(address.removeprefix("data:image/svg+xml;base64,"))
    assert etree.fromstring(svg).attrib == {"viewBox": "0 0 9 9"}
    assert b"go()" not in svg
    assert "![Client](data:" in page.markdown


def test_snapshot_is_inert():
    html = page_of(
        '<title>&lt;/title&gt;</title><body onload="go()"><link rel="stylesheet" href="x.css"><script>go()</script>'
        '<p onclick="go()" style="background:url(x.css)"><a href=" java\tscript:go()">a</a><img src="javascript:go()">'
        '<iframe srcdoc="go()"></iframe><form action="go()"><span class="k">b</span></form>'
    ).html
    assert not any(part in html for part in ("go()", "x.css", "<span", "<form", "<iframe"))
    assert html.count("</title>") == 1


def test_selector_joins_its_matches_and_drop_removes():
    html = '<h1>T</h1><p>out</p><div class="c">a<i class="ad">x</i></div><div class="c">b</div>'
    page = page_of(f"<title>T</title>{html}", body=(".c",), drop=(".ad",))
    assert (page.markdown, page.notes) == ("# T\n\na\n\nb\n", [])


def test_selector_that_misses_falls_back_and_says_so():
    page = page_of("<h1>T</h1><p>a</p>", body=(".missing",))
    assert page.markdown == "# T\n\na\n"
    assert ".missing" in page.notes[0]


def test_chosen_body_is_kept_although_it_is_styled_hidden():
    page = page_of('<b id="t">T</b><div id="c" style="visibility:hidden">a</div>', body=("#c",), title=("#t",))
    assert page.markdown == "# T\n\na\n"


def test_steps():
    cells = '<div class="table-header">A</div><div class="table-header">B</div><div>1</div><div>2</div>'
    html = f'<h1>T</h1><div class="summary-table">{cells}</div>'
    assert page_of(html, steps=("javadoc-tables",)).markdown.endswith("| A | B |\n| --- | --- |\n| 1 | 2 |\n")


def test_deep_nesting_is_converted_up_to_the_limit():
    assert page_of("<h1>T</h1>" + "<div>" * (DEEPEST_NESTING - 10) + "deep").markdown == "# T\n\ndeep\n"
    with pytest.raises(WebToSkillError, match=str(DEEPEST_NESTING)):
        parse("<div>" * (DEEPEST_NESTING + 10), URL)


def test_huge_text_node_is_whole():
    assert page_of(f"<h1>T</h1><pre>{'x' * 11_000_000}</pre>").markdown.count("x") == 11_000_000


@pytest.mark.parametrize(("latin", "language"), [(17, "zh"), (19, "")])
def test_a_twentieth_of_a_page_in_one_script_tells_its_language(latin, language):
    assert page_of(f"<h1>配{'x' * latin}</h1>").language == language


@pytest.mark.parametrize(
    ("css", "may_match"),
    [("div.note", True), ("#tip > .note", True), ("div.warning", False), (".note #other", False)]
    + [(css, True) for css in (".warning, .note", "p:not(.warning)", "[href$='.pdf']")],
)
def test_the_source_rules_out_only_selectors_that_cannot_match(css, may_match):
    assert parse('<div id="tip"><div class="note">a</div></div>', URL).may_match(css) is may_match


def test_drop_sees_a_class_that_a_step_added(monkeypatch):
    monkeypatch.setattr(plugins, "repair_step", lambda _: lambda document: document.body[-1].set("class", "advert"))
    page = page_of("<h1>T</h1><p>Kept.</p><p>Buy now.</p>", steps=("mark",), drop=(".advert",))
    assert page.markdown == "# T\n\nKept.\n"


def test_a_frame_from_elsewhere_and_a_canvas_are_named_as_not_saved():
    frames = '<iframe src="https://other.org/sheet"></iframe><iframe src="https://other.org/a.pdf"></iframe>'
    page = page_of(f"<main><h1>Zones</h1><p>Four benches.</p>{frames}<canvas></canvas></main>")
    assert page.missing == ["embedded page", "drawing on a canvas"]
