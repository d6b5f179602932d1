"""What a sheet does to a page's Markdown."""

import pytest

from webtoskill.content.css.sheets import condense

from support.content import PROSE, account_of

SCRIPT = '<script src="app.js"></script>'


def markdown(css, fragment, head=""):
    sheets = (None if css is None else condense(css),)
    account = account_of(f"{head}<main class=m><h1>T</h1>{PROSE}{fragment}{PROSE}</main>", sheets=sheets)
    assert not account.lost
    return account.page.markdown


@pytest.mark.parametrize(
    ("css", "fragment"),
    [
        (".a{display:none}", '<p class="b a">Draft</p>'),
        ("#a{visibility:hidden}", '<p id="a">Draft</p>'),
        (".m > .a p{display:none}", '<div class="a"><div><p>Draft</p></div></div>'),
        (".a + p{display:none}", '<p class="a">Shown</p><p>Draft</p>'),
        ("[data-draft=yes]{display:none}", '<p data-draft="yes">Draft</p>'),
        (r".md\:hidden{display:none}", '<p class="md:hidden">Draft</p>'),
        (".flex{display:flex}.a{display:none}", '<p class="flex a">Draft</p>'),
        (".a{display:none!important}p.a{display:block}", '<p class="a">Draft</p>'),
        (".a{position:absolute;clip:rect(0 0 0 0)}", '<p>Go<span class="a">Draft</span></p>'),
        (".a{display:none}", '<button aria-haspopup="menu">More</button><div class="a">Draft</div>'),
        ("", "<table><tr><td>+<td>a<tr hidden><td>b<td>c<tr hidden><td>d<td>Draft</table>"),
        ("", '<div data-v-1><p>One</p></div><div data-v-1 style="display:none"><p>Draft</p></div>'),
        ("", '<div class="q">Why?</div><div hidden>Draft</div><div class="q">How?</div>'),
        (None, '<p class="d-none">Draft</p>'),
        ("", '<p data-computed-style="display:none">Draft</p>'),
    ],
)
def test_hidden_text_goes(css, fragment):
    assert "Draft" not in markdown(css, fragment, SCRIPT)


@pytest.mark.parametrize(
    ("css", "fragment"),
    [
        (".b .a{display:none}", '<p class="a">Draft</p><p class="b">Other</p>'),
        ("@media (max-width:600px){.a{display:none}}", '<p class="a">Draft</p>'),
        (".a{display:none}@media (min-width:600px){.a{display:block}}", '<p class="a">Draft</p>'),
        (".a{display:none}.a.on{display:block}", '<p class="a">Draft</p>'),
        (".a{display:none}input:checked ~ .b{display:block}", '<p class="a b">Draft</p>'),
        (".t > div{display:none}.t > .on{display:block}", '<div class="t"><div>Draft</div></div>'),
        (".a:not(.open){display:none}", '<p class="a">Draft</p>'),
        ("[v-cloak]{display:none}", "<p v-cloak>Draft</p>"),
        ("", '<div @click="o = !o">Why?</div><div style="display:none">Draft</div>'),
        ("", '<div data-os="win"><p>One</p></div><div data-os="mac" style="display:none"><p>Draft</p></div>'),
        ("", '<div class="q">Why?</div><div hidden>Draft</div><div class="q">How?</div><div hidden>So</div>'),
        (".a{display:none}", '<button>Why?</button><div class="a">Draft</div>'),
        (".a{display:none}.q{cursor:pointer}", '<div class="q">Why?</div><div class="a">Draft</div>'),
        (".a{display:none}", '<h3>Why?</h3><div class="a">Draft</div><h3>How?</h3>'),
        (".a{display:none}", '<p>It is <span class="a">Draft</span><button>Read more</button></p>'),
        (".a{display:none}", '<div class="a"><pre>Draft</pre></div>'),
        (".js-b{display:none}", '<div class="os js-a"><p>One</p></div><div class="os js-b"><p>Draft</p></div>'),
        (".a{display:none}", """<b onclick="flip('a')">Inherited</b><hr><hr><p class="a">Draft</p>"""),
        (".a:unknown(x),svg|a.a{display:none}", '<p class="a">Draft</p>'),
        (".m .private{display:none}", '<ul><li>Open</li><li class="private">Draft</li></ul>'),
        ("", '<table><tr><td onclick="f()">+<td>a<tr hidden><td>b<td>c<tr hidden><td>d<td>Draft</table>'),
        (".other{display:none}", '<p class="hidden">Draft</p>'),
    ],
)
def test_text_that_may_be_shown_stays(css, fragment):
    assert "Draft" in markdown(css, fragment, SCRIPT)


def test_a_layout_for_small_screens_does_not_repeat_the_text():
    fragment = '<div class="box wide"><p>Draft</p></div><div class="box narrow"><p>Draft</p></div>'
    assert markdown(".narrow{display:none}", fragment).count("Draft") == 1


@pytest.mark.parametrize(
    ("css", "fragment", "expected"),
    [
        (".a{display:grid}", '<div class="a"><span>green</span><span>house</span></div>', "green house"),
        (".a{display:inline-flex}", '<p class="a">green<span>house</span></p>', "green house"),
        (".a span{display:block}", '<div class="a"><span>green</span><span>house</span></div>', "green\n\nhouse"),
        (".a{display:block}", '<h2>green<span class="a">house</span></h2>', "## green house"),
        (".a{color:red}", '<div class="a"><span>green</span><span>house</span></div>', "greenhouse"),
        ("code{display:inline-flex}", "<code><span>a</span><span>.b</span></code>", "`a.b`"),
        (".a{text-decoration:line-through}", '<p>It is <span class="a">six</span> nine.</p>', "~~six~~ nine"),
        (".a{text-decoration:line-through}", '<ul class="a"><li>six</li></ul>', "- ~~six~~"),
        (".a{text-decoration:line-through}", '<p><code class="a">six</code></p>', "~~`six`~~"),
        (".a{text-decoration:line-through}p.a{text-decoration:none}", '<p class="a">six</p>', "\nsix\n"),
        ("", '<p><span style="text-decoration: line-through">six</span></p>', "~~six~~"),
        (".a{white-space:pre;font-family:monospace}", '<div class="a">if a:\n  b</div>', "```\nif a:\n  b\n```"),
    ],
)
def test_text_is_set_apart_and_struck_out(css, fragment, expected):
    assert expected in markdown(css, fragment)


@pytest.mark.parametrize(
    ("css", "fragment", "line"),
    [
        ('.a::after{content:" (Required)"}', '<p class="a"><b>zone</b></p>', "**zone** (Required)"),
        (".a{&:before{color:red;content:'\\5FC5\\586B'}}", '<p><span class="a"></span>zone</p>', "必填 zone"),
        (r'.a:before{content:"\2713"}', '<table><tr><th>A<th>B<tr><td>Fog<td class="a"></table>', "| Fog | ✓ |"),
        (r'.a:before{content:"\2713"}', '<p class="a">zone</p>', "zone"),
        (r'.a:before{content:"\f101"}', '<p class="a">zone</p>', "zone"),
        ('.a:before{content:"star";font-family:Material Icons}', '<p class="a">zone</p>', "zone"),
        ('.a:before{content:"Copied";opacity:0}', '<p class="a">zone</p>', "zone"),
        ('.a:hover:before{content:"Click"}', '<p class="a">zone</p>', "zone"),
        ('@media print{.a:before{content:"Draft"}}', '<p class="a">zone</p>', "zone"),
        ('.a:before{content:"Note:"}', '<p class="a">Note the zone</p>', "Note the zone"),
        (f'.a:before{{content:"{"x" * 60}"}}', '<p class="a">zone</p>', f"{'x' * 60} zone"),
        (f'.a:before{{content:"{"x" * 61}"}}', '<p class="a">zone</p>', "zone"),
        ("", '<p class="a" style="before:x">zone</p>', "zone"),
    ],
)
def test_words_that_a_style_writes_are_kept(css, fragment, line):
    assert line in markdown(css, fragment).splitlines()


def test_the_label_that_a_style_gives_a_sample_is_left_out():
    assert "Example" not in markdown('.a:before{content:"Example"}', '<div class="a"><pre>soak()</pre></div>')


@pytest.mark.parametrize(
    ("margin", "line"),
    [
        ("margin-left:2px", "limit integer."),
        ("margin:0 .2em", "limit integer."),
        ("margin-inline-start:calc(var(--spacing)*2)", "limit integer."),
        ("margin-left:1px", "limitinteger."),
        ("margin:8px .1em", "limitinteger."),
        ("margin-left:calc(var(--spacing)*-2)", "limitinteger."),
    ],
)
def test_a_margin_parts_two_words(margin, line):
    assert line in markdown(f".a{{{margin}}}", '<p>limit<span class="a">integer</span>.</p>').splitlines()


@pytest.mark.parametrize(
    "titles",
    [
        '<h1 class="sr-only">Zones</h1><div><h1>Zones</h1></div>',
        "<h1>Zones</h1><button>Menu</button><div hidden><h1>Zones</h1></div>",
        "<h1 hidden>Zones</h1><h2>Zones</h2>",
        '<h1 class="sr-only">Zones</h1><div class="big">Zones</div>',
        '<h1 class="sr-only">Zones</h1><h1 hidden>Zones</h1>',
        '<h1 class="sr-only">Zones</h1>',
    ],
)
def test_a_title_with_an_unseen_twin_is_written_once(titles):
    sheets = (condense(".sr-only{clip:rect(0,0,0,0)}"),)
    text = account_of(f"<title>Zones | Grow</title><main>{titles}{PROSE}</main>", sheets=sheets).page.markdown
    assert text.startswith("# Zones\n") and text.count("Zones") == 1
