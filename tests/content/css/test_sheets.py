import time

import pytest

from webtoskill.content.css.sheets import applies, condense, imported, linked

from support.content import URL


@pytest.mark.parametrize(
    ("css", "condensed"),
    [
        (".a{color:red}", ""),
        (
            ".a , b>.c { COLOR:red; Display : Grid !important }",
            ".a{display:flex!important}\nb>.c{display:flex!important}\n",
        ),
        ("/* .x{display:none} */.a{display:none}", ".a{display:none}\n"),
        ('.a{content:"}/*";background:url(a/*b)}.b{display:none}', ".b{display:none}\n"),
        ('@charset "x";@layer base{@supports (display:grid){.a{display:grid}}}', ".a{display:flex}\n"),
        ("@media print{.a{display:none}}.b{visibility:hidden}", ".b{visibility:hidden}\n"),
        ("@keyframes k{to{visibility:hidden}}.a::before,.b:after{display:none}", ""),
        (".a{color:red;&.b{display:none}p{display:block}}", ".a.b{display:none}\n.a p{display:block}\n"),
        (r".md\:flex{@media (width>=48rem){display:flex}}", ".md\\:flex{display:flex}\n"),
        (':is(a,b) [x=","]{display:none}', ':is(a,b) [x=","]{display:none}\n'),
        ("}}.a{display:none", ".a{display:none}\n"),
    ],
)
def test_only_rules_about_the_text_are_kept(css, condensed):
    assert condense(css) == condensed


@pytest.mark.parametrize(
    ("media", "holds"),
    [
        ("", True),
        ("print, screen", True),
        ("print", False),
        ("not print", True),
        ("(prefers-color-scheme: dark)", False),
        ("screen and (min-width: 1440px)", True),
        ("screen and (min-width: 1441px)", False),
        ("(max-width: 76.2em)", False),
        ("not all and (min-width: 48rem)", False),
    ],
)
def test_media_queries_are_judged_for_a_desktop(media, holds):
    assert applies(media) == holds


def test_links_and_imports():
    head = (
        '<base href="/v2/"><link href="a.css?x=1&amp;y=2" rel=stylesheet><link rel="icon" href="b.css">'
        '<link rel="alternate stylesheet" href="c.css"><link rel="stylesheet" href="d.css" media="print">'
        '<link rel="stylesheet" href="file:///e.css"><link rel="stylesheet" href="https://fonts.example/f.css">'
    )
    assert linked(head, URL) == ["https://docs.example.com/v2/a.css?x=1&y=2"]
    css = '@import url("a.css");@import "b.css" print;/* @import "c.css"; */@import url(/d.css) layer(x);'
    assert imported(css, URL) == ["https://docs.example.com/guide/a.css", "https://docs.example.com/d.css"]


@pytest.mark.parametrize("piece", ['"', "/*", "url(", "a,b{display:none;", ":is(", "[", "@import ", "\\", "<link "])
def test_a_broken_sheet_costs_no_more_than_its_length(piece):
    text, start = piece * 30_000 + "{display:none}", time.process_time()
    condense(text), imported(text, URL), linked(text, URL)
    assert time.process_time() - start < 3


@pytest.mark.parametrize(("depth", "is_read"), [(12, True), (13, False)])
def test_rules_are_read_to_a_depth(depth, is_read):
    assert bool(condense(".a{" * depth + "display:none")) == is_read


@pytest.mark.parametrize(("outer", "rules"), [(100, 200), (101, 200), (99, 198)])
def test_nested_selectors_multiply_up_to_a_bound(outer, rules):
    selectors = ",".join(f".a{number}" for number in range(outer))
    assert condense(selectors + "{b,i{display:none}}").count("\n") == rules


@pytest.mark.parametrize(("position", "sheets"), [(1900, 0), (2000, 1)])
def test_the_browsers_mark_counts_only_at_the_start_of_a_page(position, sheets):
    assert len(linked(" " * position + "data-computed-styles <link href=a.css rel=stylesheet>", URL)) == sheets
