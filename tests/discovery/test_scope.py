import pytest

from webtoskill.content.dom.document import parse
from webtoskill.content.navigation.links import survey
from webtoskill.discovery.editions import Editions
from webtoskill.discovery.refusals import Refusal
from webtoskill.discovery.root import find_root
from webtoskill.discovery.scope import ManualScope
from webtoskill.plan import Options
from webtoskill.profiles import Profiles
from webtoskill.urls import matches

from support.server import page

SITE = "https://example.com"


def scope_of(path, menu=(), links=(), head="", lang="en", bar=""):
    body = "<p>Some text.</p>" + "".join(f'<p><a href="{link}">more</a></p>' for link in links)
    html = page("Title", body, menu, head, lang).replace("<body>", f"<body>{bar}")
    document, profile = parse(html, SITE + path), Profiles.load().match(SITE + path, html)
    found = survey(document, profile)
    root = find_root(document, found, profile)
    return ManualScope(document.url, root, Editions(document.url, found, lang, root, set()), Options())


def refusal(scope, path):
    refused = next(scope.refusals(SITE + path), None)
    return refused and refused.reason


MENU = ["/docs/", "/docs/guide/a", "/docs/guide/b", "/docs/api/c", "/", "/blog/", "/fr/docs/", "/pricing"]


@pytest.mark.parametrize(
    ("start", "page_has", "root"),
    [
        ("/docs/", {"menu": MENU}, "/docs/"),
        ("/docs", {"menu": MENU}, "/docs/"),
        ("/docs/guide/a", {"menu": MENU}, "/docs/"),
        ("/docs/guide/", {"menu": MENU}, "/docs/"),
        ("/tool/guide/a", {"menu": ["/", "/tool/guide/b", "/tool/api/c", "/blog/x"]}, "/tool/"),
        ("/tool", {"menu": ["/tool/a", "/tool/b"]}, "/tool/"),
        ("/guide/a", {"menu": ["/guide/b", "/api/c"]}, "/"),
        ("/docs/one/a", {"menu": ["/docs/one/b", "/docs/one/c"], "links": ["/docs/two/"]}, "/docs/one/"),
        ("/docs/2.1/en/a/b", {"menu": ["/docs/2.1/en/c", "/docs/2.1/fr/a/b", "/docs/2.0/en/"]}, "/docs/2.1/en/"),
        ("/en/latest/a/b.html", {"menu": ["../c.html", "/en/1.0/", "/de/latest/"]}, "/en/latest/"),
        ("/docs/api/v1/users", {"menu": ["/docs/intro", "/docs/auth", "/docs/api/v1/teams"]}, "/docs/"),
        ("/tool/v2/a", {"menu": ["b", "/tool/x"]}, "/tool/v2/"),
        ("/tool/v2/a", {"menu": ["b", "/tool/x", "/tool/y"]}, "/tool/"),
        ("/tool/help/a", {"menu": ["b", "/tool/x", "/tool/y"]}, "/tool/help/"),
        ("/tool/help/a", {"menu": ["b", "/tool/x", "/tool/y", "/tool/z"]}, "/tool/"),
        ("/3/library/os.html", {"head": '<link rel="index" href="../genindex.html">'}, "/3/"),
        ("/book/part/one.html", {"links": ["../index.html", "two.html", "/"]}, "/book/"),
        ("/book/part/one.html", {"head": '<link rel="stylesheet" href="../style.css">'}, "/book/"),
        ("/book/", {"links": ["/", "one.html", "/other/"]}, "/book/"),
        (
            "/site/guide/a.html",
            {
                "head": '<meta name="generator" content="VitePress v1"><link rel="stylesheet" href="/site/assets/s.css">',
                "menu": ["b.html", "c.html"],
            },
            "/site/",
        ),
        ("/docs/guide/a", {"menu": ["b", "c"], "links": ["/docs/"]}, "/docs/"),
        ("/guide/a", {"menu": ["b", "c"], "links": ["/", "/reference/"]}, "/"),
        ("/guide/a", {"menu": ["b", "c"], "links": ["/", "/pricing", "/shop/"]}, "/guide/"),
        ("/app/#/guide/a", {"menu": ["#/guide/b", "#/guide/c"]}, "/app/#/"),
        ("/app/#/zh-cn/a", {"menu": ["#/zh-cn/b", "#/zh-cn/c", "#/"]}, "/app/#/zh-cn/"),
    ],
)
def test_the_manual_that_a_page_belongs_to(start, page_has, root):
    assert scope_of(start, **page_has).root_url == SITE + root


@pytest.mark.parametrize(
    ("path", "reason"),
    [
        ("/docs/go/intro", None),
        ("/docs/guide/en/x", None),
        ("/docs/blog", None),
        ("/docs/page?id=4", None),
        ("/docs/blog/post", Refusal.BLOG),
        ("/docs/zh-CN/a", Refusal.OTHER_EDITION),
        ("/docs/ja", Refusal.OTHER_EDITION),
        ("/docs/1.4/a", Refusal.OTHER_EDITION),
        ("/docs/v2/a", Refusal.OTHER_EDITION),
        ("/docs/a?lang=fr", Refusal.OTHER_EDITION),
        ("/docs/a.fr.html", Refusal.UNDECIDED),
        ("/docs-old/a", Refusal.OUT_OF_SCOPE),
        ("/docs/next/a", Refusal.UNDECIDED),
        ("/docs/it/a", Refusal.UNDECIDED),
    ],
)
def test_other_editions_stay_out(path, reason):
    assert refusal(scope_of("/docs/", MENU), path) is reason


@pytest.mark.parametrize(
    ("folder", "tabs", "head", "root"),
    [
        ("/docs/", ["pumps/a", "valves/a"], "", "/docs/"),
        ("/acme/", ["pumps/", "valves"], '<script src="/acme/assets/app.js"></script>', "/acme/"),
        ("/products/", ["pumps/", "valves/"], "", "/products/pumps/"),
        ("/docs/", ["valves/", "seals/"], "", "/docs/pumps/"),
        ("/docs/", ["pumps/", "blog/", "fr/"], "", "/docs/pumps/"),
        ("/docs/", ["pumps/", *(f"part-{name}/" for name in "abcdefg")], "", "/docs/"),
        ("/docs/", ["pumps/", *(f"product-{name}/" for name in "abcdefgh")], "", "/docs/pumps/"),
    ],
)
def test_tabs_join_sections_that_have_menus_of_their_own(folder, tabs, head, root):
    bar = "".join(f'<a href="{folder}{tab}">{tab}</a>' for tab in tabs)
    assert scope_of(f"{folder}pumps/a", ["b", "c"], head=head, bar=f"<header>{bar}</header>").root_url == SITE + root


def test_a_chooser_leads_into_its_own_language():
    scope = scope_of("/docs/", links=["de/", "zh-cn/", "en/"], lang="zh")
    assert [code for code in ("de", "zh-cn", "en") if refusal(scope, f"/docs/{code}/a") is None] == ["zh-cn"]


def test_the_language_in_file_names_is_kept():
    scope = scope_of("/docs/index.ja.html", links=["ch1.ja.html", "index.en.html"])
    assert refusal(scope, "/docs/ch1.ja.html") is None
    assert refusal(scope, "/docs/ch1.en.html") is Refusal.OTHER_EDITION


@pytest.mark.parametrize(
    ("pattern", "found"),
    [
        ("/api/", True),
        ("api", True),
        ("/docs/api/*", True),
        ("api/*", True),
        ("*.html", True),
        ("指南", True),
        (f"{SITE}/docs", True),
        ("/guide/*", False),
        ("example", False),
    ],
)
def test_patterns(pattern, found):
    assert matches(f"{SITE}/docs/api/%E6%8C%87%E5%8D%97.html", (pattern,)) is found
