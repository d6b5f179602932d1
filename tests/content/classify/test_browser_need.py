import pytest

from webtoskill.content.classify.browser_need import find_gaps
from webtoskill.content.dom.document import parse
from webtoskill.profiles import Profile
from webtoskill.records.reading import BrowserNeed

ASK = '<button aria-expanded="false"{}>Can it run dry?</button>'
TABS = '<div role="tablist"><button role="tab"{}>Go</button><button role="tab"{}>Rust</button></div>'
BY_ID = TABS.format(' aria-controls="a"', ' aria-controls="b"') + '<div id="a">go get</div>'
POINTER = "<style>.hand{cursor:pointer}</style>"
NAMED_TABS = '<div><div class="tab active">Go</div><div class="tab">Rust</div></div>'


def gaps(content, around="", script="<script src=app.js></script>"):
    html = f"<body>{around}<main><article><h1>Pumps</h1><p>Text.</p>{content}</article></main>{script}"
    return find_gaps(parse(html, "https://example.com/docs/a"), Profile())


@pytest.mark.parametrize(
    ("need", "lacking", "whole"),
    [
        ("EMPTY_PANEL", ASK.format(' aria-controls="p"') + '<div id="p"></div>', ASK.format(' aria-controls="p"') + '<div id="p">No</div>'),
        ("EMPTY_PANEL", ASK.format(' aria-controls="p"'), ASK.format(' aria-haspopup="menu"')),
        ("EMPTY_PANEL", f"<h3>{ASK.format('')}</h3><div hidden></div>", f"<h3>{ASK.format('')}</h3><div hidden>No</div>"),
        ("EMPTY_PANEL", f"<div>{ASK.format('')}</div><p>Next.</p>", f"<div>{ASK.format('')}</div><div class=panel>No</div>"),
        ("EMPTY_PANEL", ASK.format(""), f"<form>{ASK.format('')}</form>"),
        ("EMPTY_PANEL", "<details><summary>Why</summary></details>", "<details><summary>Why</summary>So</details>"),
        ("EMPTY_PANEL", '<div onclick="f()">Answer</div><div></div>', "<button>Copy</button><div></div>"),
        ("EMPTY_PANEL", '<div onclick="f()">Graph</div><div></div><div>Next</div>', '<div onclick="f()">Graph</div><div></div><div hidden><img src=a.png></div>'),
        ("TAB_WITHOUT_PANEL", BY_ID + '<div id="b"></div>', BY_ID + '<div id="b" hidden>cargo add</div>'),
        ("TAB_WITHOUT_PANEL", TABS.format("", "") + "<div><div role=tabpanel>a</div></div>", TABS.format("", "") + "<div><div role=tabpanel>a</div><div role=tabpanel>b</div></div>"),
        ("TAB_WITHOUT_PANEL", NAMED_TABS + "<pre>a</pre><p>b</p>", NAMED_TABS + "<pre>a</pre><pre hidden>b</pre>"),
        ("TAB_WITHOUT_PANEL", "<ul class=tabs><li>Go<li>Rust</ul><p>a</p><p>b</p>", "<ul class=tabs><li><a href=go>Go</a><li><a href=rust>Rust</a></ul><p>a</p>"),
        ("TAB_WITHOUT_PANEL", '<div><div class="x on selected_f5">Go</div><div class=x>Rust</div></div><p>a</p>', f'<div><div class="x selected">{"a" * 61}</div><div class=x>b</div></div><p>a</p>'),
        ("LOAD_MORE", "<button>Load more posts</button>", '<a href="?page=2">Load more posts</a>'),
        ("LOAD_MORE", "<div>加载更多</div>", "<p hidden>Rest</p><button>Show more</button>"),
        ("LOAD_MORE", "<div class=a>Show all files</div><div class=b>Quit</div>", "<div class=a>Show all files</div><div class=a>Quit</div>"),
        ("PAGER", '<nav><a href="#"><span>Next</span></a></nav>', '<nav><a href="b">Next</a></nav>'),
        ("PAGER", '<button aria-label="Next page"></button>', '<button aria-label="Next page" disabled></button>'),
        ("PAGER", "<ul><li><button>1</button><li><button>2</button></ul>", "<ul><li><button>2</button></ul>"),
        ("PAGER", "<div><div>Page <button>1</button><button>2</button></div></div>", "<div><div>Level <button>1</button><button>2</button></div></div>"),
        ("PAGER", "<div><p>Rows</p><div>Go to <button>1</button><button>2</button></div></div>", "<div><div>Go to <button>1</button><button>2</button></div><p>Rows</p></div>"),
        ("PLACEHOLDER", '<div class="mermaid"></div>', '<div class="mermaid">graph LR</div>'),
        ("CLIENT_ONLY", "\n<!-- -->\n<p>More.</p>", "<ul><li>a</ul>\n<!-- -->\n<ul><li>b</ul>"),
        ("CLIENT_ONLY", '<div class="theme-doc-markdown"><ul><li>a</ul>\n<!-- -->\n<ol><li>b</ol></div>', '<div class="theme-doc-markdown"><p>a<!-- -->\nb</p></div>'),
        ("CLIENT_ONLY", '<div class="theme-doc-markdown"><p>a<hr>\n<!-- -->\n<p>b</div>', "<hr>\n<!-- -->\n<p>b"),
        ("CLIENT_ONLY", "<!----><h2>More</h2>", "<p>One<!-- -->?</p>"),
        ("CLIENT_ONLY", '<div class="theme-doc-markdown"><p>a</p>\n</div>', '<div class="theme-doc-markdown"><p>a</p></div>'),
        ("FRAME", '<iframe srcdoc="<p>Words</p>"></iframe>', '<iframe srcdoc=""></iframe>'),
        ("FRAME", '<iframe src="viewer.html?id=1"></iframe>', '<iframe src="viewer.html?file=a.pdf"></iframe>'),
        ("FRAME", '<iframe src="part"></iframe>', '<iframe src="graph.svg"></iframe><iframe src="https://other.org/"></iframe>'),
    ],
)  # fmt: skip
def test_a_page_shows_what_it_lacks(need, lacking, whole):
    assert (gaps(lacking).need, gaps(whole).need) == (BrowserNeed[need], None)


def test_without_scripts_nothing_can_open():
    assert gaps(ASK.format(""), script="") == (None, [], [], [])


def test_a_large_element_that_says_it_is_closed_holds_its_content():
    def need(elements):
        return gaps(f'<div aria-expanded="false">{"<b>a</b>" * elements}</div>').need

    assert (need(30), need(31)) == (BrowserNeed.EMPTY_PANEL, None)


def test_a_closed_group_of_the_menu_concerns_the_menu_alone():
    groups = """<li><button aria-expanded="false">Guides</button></li>
      <li><a href="api" aria-expanded="false">API</a></li>
      <li><button aria-expanded="false">FAQ</button><ul><li><a href="why">Why</a></li></ul></li>"""
    assert gaps("", around=f"<nav><ul>{groups}</ul></nav>") == (None, [], [], ["Guides"])


@pytest.mark.parametrize(
    ("content", "hints"),
    [
        ('<div id="chart-7"></div>', ["<div chart->"]),
        ('<div id="usage"></div><h2>Usage</h2>', []),
        ('<ul><li><button class="folder open">src</button></li></ul>', ["<button folder>"]),
        ("<div><button>Copy</button><pre>a</pre></div>", []),
        ('<p>The <span data-state="closed">TTL</span> is one hour.</p>', ["a term that may have a note"]),
        ('<p>The <u onmouseover="tip(1)">TTL</u> is one hour.</p>', ["a term that may have a note"]),
        ('<p>See <a href="ttl" data-state="closed">TTL</a>.</p>', []),
        ('<div class="part" hx-get="/rows"></div>', ["<div part>"]),
        ('<param-table class="wide"></param-table>', ["<param-table wide>"]),
        ('<pre data-src="a.py"><code></code></pre>', ["<pre >"]),
        ('<table><thead><tr><th>Code</thead><tbody id="rows"></tbody></table>', ["<tbody rows>"]),
        ('<p>Install <span data-var="version"></span> now.</p>', ["<span >"]),
        ('<p><span id="old-name"></span>Install it.</p>', []),
        ("<table><tr><td>{{ row.name }}</table>", ["a template that is still to be filled in"]),
        ('<div><template x-if="open"><p>More</p></template></div>', ["a template that is still to be filled in"]),
        ("<p>Write <code>{{ name }}</code>.</p>", []),
        ("""<p>See <a href="javascript:go('seals')">seals</a>.</p>""", ["a link that only a script follows"]),
        ('<p>See <a href="javascript:void(0)">seals</a>.</p>', []),
        ('<p>size <button aria-haspopup="dialog" aria-expanded="false"></button></p>', ["a term that may have a note"]),
        ('<div><button class="icon" aria-label="Show the source"></button></div>', ["<button icon>"]),
        ('<div><button class="icon" aria-label="Zoom"></button></div>', []),
        (
            '<div><button class="pick" role="combobox" aria-expanded="false">Go</button><pre>a</pre></div>',
            ["<button pick>"],
        ),
        ("<p>Loading…</p>", ["a loading notice"]),
        ('<div><button class="os" role="combobox">Linux</button></div>', ["<button os>"]),
        (POINTER + '<div><div class="hand">Can it run dry?</div></div>', ["<div hand>"]),
        (POINTER + '<div><div class="hand">Can it run dry?</div><div hidden>No</div></div>', []),
        (POINTER + '<a href="pumps"><div class="hand">Pumps</div></a><div class="hand">Copy</div>', []),
        (POINTER + '<ul class="pager"><li class="hand">1</li><li class="hand">2</li></ul>', ["<li hand>"]),
        ('<div><a class="more" style="cursor:pointer">查看更多</a></div>', ["<a more>"]),
        ('<table><tr><td><button class="open"><svg></svg></button><td>zone</table>', ["<button open>"]),
        ('<table><tr><td>zone<td><button class="open"><svg></svg></button></table>', []),
        ('<div><button class="view" aria-haspopup="dialog">View error codes</button></div>', ["<button view>"]),
        ('<div><button class="view" aria-haspopup="dialog">Ask a question</button></div>', []),
        (TABS.format(*[' aria-controls="a"'] * 2) + '<div id="a">go get</div>', ["tabs that share one panel"]),
    ],
)
def test_what_only_may_hide_content_is_a_hint(content, hints):
    assert gaps(content) == (None, hints, [], [])


@pytest.mark.parametrize(
    ("content", "boxes"),
    [
        ('<div class="options wide"></div>', ["<div options>"]),
        ('<div class="skeleton"><div class="bar"></div><div class="bar"></div></div>', ["<div skeleton>"]),
        ('<div class="figure"><div></div><img src="a.png"></div>', []),
    ],
)
def test_an_empty_block_with_only_a_class_is_a_fainter_hint(content, boxes):
    assert gaps(content) == (None, [], boxes, [])


@pytest.mark.parametrize(("length", "need"), [(60, BrowserNeed.TAB_WITHOUT_PANEL), (61, None)])
def test_a_long_text_is_no_tab(length, need):
    assert gaps(NAMED_TABS.replace("Rust", "x" * length) + "<div>go get</div>").need == need


@pytest.mark.parametrize(("holder", "need"), [("sidebar-nav", None), ("demo", BrowserNeed.FRAME)])
def test_a_menu_in_a_frame_needs_no_browser(holder, need):
    assert gaps("", around=f'<div class="{holder}"><iframe src="classes"></iframe></div>').need == need
