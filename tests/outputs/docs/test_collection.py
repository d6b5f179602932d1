import threading
import time
from pathlib import Path

import pytest

from support.crawls import two_levels
from support.folders import broken_links, listing, pages_in, split, text
from support.in_process import webtoskill
from support.server import Reply, page, redirect

PNG = b"\x89PNG\r\n\x1a\n" + bytes(20)
OUT = Path("out")

pytestmark = pytest.mark.usefixtures("in_own_folder")


@pytest.fixture
def site(serve):
    return serve(two_levels())


def docs(url, *args, **options):
    return webtoskill("docs", url, "--output-dir", OUT, *args, **options)


def test_a_section_becomes_a_linked_collection(serve):
    site = serve({"/logo.png": PNG, "/docs/gone": Reply(status=404)})
    links = [
        "#top",
        "./",
        "advanced/config/#part",
        "advanced/config?ref=nav",
        "list?page=2&sort=up",
        "12345",
        "readme.html",
        "con",
        "中文",
        "guide.pdf",
        "style.css",
        "gone",
        "/blog/post",
        "mailto:a@example.com",
    ]
    body = (
        f"<p>{'word ' * 40}</p><p>See ({site.url('/docs/bare')}).</p><img src='/logo.png' alt='Logo'>"
        '<p>Read about <a href="advanced/config?ref=text#limits">limits</a> and the <a href="/blog/post">blog</a>.</p>'
    )
    site.routes |= {
        "/docs/": page("Widget [beta]", body, links),
        "/docs/advanced/config": page(
            "Config", '<p>How to set it up.</p><h2 id="limits">The limits</h2><p>None.</p>', ["/docs/deep"]
        ),
        "/docs/list?page=2": page("List"),
        "/docs/中文": page("Chinese notes"),
        **{f"/docs/{name}": page(f"About {name}") for name in ("12345", "readme.html", "con", "bare")},
    }
    done = webtoskill("docs", site.url("/docs/"))

    out = Path("docs/fetched/127-0-0-1")
    names = ["index", "advanced-config", "list-page-2", "page-12345", "readme-2", "con-2", "chinese-notes", "bare"]
    assert pages_in(out) == sorted(f"en/{name}.md" for name in names)
    assert not {"/blog/post", "/docs/deep", "/docs/guide.pdf", "/docs/style.css"} & set(site.paths)
    fields, start = split(out / "en/index.md")
    assert fields == {"source": site.url("/docs/"), "fetched": fields["fetched"], "lang": "en"}
    assert time.strptime(fields["fetched"], "%Y-%m-%d")
    assert "[limits](advanced-config.md#the-limits)" in start
    assert f"[blog]({site.url('/blog/post')})" in start
    assert "![Logo](images/" in start
    assert not broken_links(out)

    items = text(out / "en/README.md").partition("## Pages\n\n")[2].splitlines()
    assert items[0] == f"- **[Widget \\[beta\\]](index.md)** — {' '.join(['word'] * 30)}..."
    assert [item.split("](")[1].partition(".md")[0] for item in items] == names
    assert "- [English](en/README.md)" in text(out / "README.md")
    assert f"{site.url('/docs/gone')}: HTTP 404" in done.stdout
    assert "└── en/\n    ├── README.md\n    ├── advanced-config.md" in done.stdout


def test_depth_two_nests_pages_under_their_parent(site):
    docs(site.url("/docs/"), "--depth", 2, "--select", "1-2", "--select", "2")
    items = [line.partition("]")[0] for line in text(OUT / "en/README.md").splitlines() if "**[" in line]
    assert items == ["- **[Widget", "- **[Alpha", "  - **[Deeper", "- **[Beta"]
    assert not {"/docs/c", "/docs/deep"} & set(site.paths)


def test_a_page_without_a_title_is_indexed_by_its_link(serve):
    start = page("Start", '<p>Read <a href="p7">Getting started</a> first.</p>')
    docs(serve({"/": start, "/p7": "<p>This page has words, but no heading.</p>"}).url())
    assert "[Getting started](p7.md)" in text(OUT / "en/README.md")


@pytest.mark.parametrize(
    ("option", "status"),
    [
        ("--depth=3", 2),
        ("--parallel=6", 2),
        ("--max-pages=0", 2),
        ("--lang=../x", 1),
        ("--select=3-1", 1),
        ("--select=x", 1),
    ],
)
def test_wrong_options_are_refused_before_any_request(site, option, status):
    assert option.partition("=")[2] in docs(site.url("/docs/"), option, status=status).stderr
    assert not site.seen


def test_the_page_limit_keeps_what_was_fetched(site):
    done = docs(site.url("/docs/"), "--max-pages", 2)
    assert pages_in(OUT) == ["en/a.md", "en/index.md"]
    assert "page limit was reached with 2 links left" in done.stderr
    assert "/docs/b" not in site.paths


def test_parallel_pages_are_in_flight_together(site):
    all_arrived = threading.Barrier(3, timeout=30)

    def together(handler):
        all_arrived.wait()
        return page(handler.path)

    site.routes |= {f"/docs/{name}": together for name in "abc"}
    docs(site.url("/docs/"), "--parallel", 3)
    assert len(pages_in(OUT)) == 4


def test_a_wider_scope_is_suggested_and_stays_on_the_port(serve):
    other = serve({"*": page("Other")})
    site = serve(
        {"/docs/a/start": page("Start", links=["/docs/b/next", other.url("/docs/a/x")]), "/docs/b/next": page("Next")}
    )
    assert "--scope same-domain" in docs(site.url("/docs/a/start")).stderr
    assert listing(OUT) == ["README.md", "en/README.md", "en/start.md"]
    docs(site.url("/docs/a/start"), "--scope", "same-domain", "--existing", "overwrite", "--allow-host", "127.0.0.1")
    assert pages_in(OUT) == ["en/b-next.md", "en/start.md"]
    assert not other.seen


def test_a_page_without_links_gets_a_minimal_index(serve):
    assert "No links" in docs(serve({"/": page("手册", lang="zh-CN")}).url()).stderr
    assert listing(OUT) == ["README.md", "zh/README.md", "zh/index.md"]


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (Reply(status=404), "HTTP 404"),
        (Reply(status=401), "login"),
        (page("Sign in", '<form><input type="password"></form>'), "login"),
    ],
)
def test_a_failed_start_page_stops_the_run(serve, reply, reason):
    assert reason in docs(serve({"/": reply}).url(), status=1).stderr
    assert not OUT.exists()


def test_robots_txt_governs_links(site):
    site.routes["/robots.txt"] = "User-agent: *\nDisallow: /docs/b\n"
    assert "--ignore-robots" in docs(site.url("/docs/")).stderr
    assert "/docs/b" not in site.paths
    docs(site.url("/docs/"), "--ignore-robots", "--existing", "merge")
    assert "en/b.md" in pages_in(OUT)


class TestAnotherHost:
    @pytest.fixture
    def command(self, serve, site):
        moved = serve({"/old/": redirect(site.url("/docs/"))})
        return ["docs", moved.url("/old/"), "--output-dir", OUT, "--select", "1", "--allow-host", "127.0.0.1"]

    def test_without_a_terminal_the_option_is_named(self, site, command):
        assert "--follow-redirect" in webtoskill(*command, status=1).stderr
        assert not site.seen
        webtoskill(*command, "--follow-redirect")
        assert pages_in(OUT) == ["en/a.md", "en/index.md"]


class TestExistingFolder:
    @pytest.fixture(autouse=True)
    def earlier(self, site, in_own_folder):
        docs(site.url("/docs/"), "--select", "1,2")
        for name in ("en/a.md", "en/README.md"):
            (OUT / name).write_text(text(OUT / name) + "\nMy remark.\n", encoding="utf-8")
        (OUT / "en/c.md").write_text("# My own\n\nBy hand.\n")
        (OUT / "en/notes.md").write_text("# Notes\n")

    def test_without_a_terminal_the_option_is_named(self, site):
        site.seen.clear()
        assert "--existing" in docs(site.url("/docs/"), status=1).stderr
        assert not site.seen

    def test_merge_keeps_all_and_lists_both(self, site):
        docs(site.url("/docs/"), "--existing", "merge", "--select", "1,3")
        assert "My remark." in text(OUT / "en/a.md")
        assert text(OUT / "en/c.md") == "# My own\n\nBy hand.\n"
        assert "# Gamma" in text(OUT / "en/c-2.md")
        readme = text(OUT / "en/README.md")
        assert [readme.count(f"]({Path(name).name})") for name in pages_in(OUT)] == [1] * 6
        assert readme.endswith("\nMy remark.\n")
        assert not broken_links(OUT)

    def test_overwrite_replaces_only_the_collection(self, site):
        docs(site.url("/docs/"), "--existing", "overwrite", "--select", "1,3")
        assert pages_in(OUT) == ["en/a.md", "en/c.md", "en/index.md", "en/notes.md"]
        assert "My remark." not in text(OUT / "en/a.md")
        assert "# Gamma" in text(OUT / "en/c.md")
        assert not broken_links(OUT)

    def test_overwrite_keeps_a_page_that_fails_today(self, site):
        site.routes["/docs/b"] = Reply(status=403)
        docs(site.url("/docs/"), "--existing", "overwrite")
        assert "# Beta" in text(OUT / "en/b.md")


class TestLanguages:
    @pytest.fixture
    def site(self, serve):
        alternate = '<link rel="alternate" hreflang="uk-UA" href="/docs/uk/">'
        return serve(
            {
                "/docs/": page("Start", links=["a", "uk/", "uk/a"], head=alternate),
                "/docs/a": page("Alpha"),
                "/docs/uk/": page("Початок", links=["a", "/docs/"], lang="uk"),
                "/docs/uk/a": page("Альфа", lang="uk"),
            }
        )

    @pytest.mark.parametrize("scope", ["path-prefix", "same-domain"])
    def test_both_takes_the_sites_own_versions(self, site, scope):
        docs(site.url("/docs/"), "--lang", "both", "--scope", scope)
        assert pages_in(OUT) == ["en/a.md", "en/index.md", "ua/a.md", "ua/index.md"]
        fields, body = split(OUT / "ua/a.md")
        assert (fields["lang"], body.splitlines()[0]) == ("ua", "# Альфа")
        assert all(part in text(OUT / "README.md") for part in ("(en/README.md)", "(ua/README.md)", "canonical"))

    def test_one_language_is_taken_from_its_own_version(self, site):
        docs(site.url("/docs/"), "--lang", "ua")
        assert pages_in(OUT) == ["ua/a.md", "ua/index.md"]

    def test_a_sister_folder_is_tried(self, serve):
        site = serve(
            {
                "/en/": page("Start"),
                "/ua/": page("Початок", "<p>Ця сторінка є українською і має її текст.</p>", lang=""),
            }
        )
        done = docs(site.url("/en/"), "--lang", "both")
        assert pages_in(OUT) == ["en/index.md", "ua/index.md"]
        assert "0 failed" in done.stdout

    def test_nothing_is_translated(self, serve):
        done = docs(serve({"*": page("Start")}).url("/en/"), "--lang", "both")
        assert pages_in(OUT) == ["en/index.md"]
        assert "no ua version" in done.stderr

    def test_a_given_language_names_the_folder_of_a_site_with_one(self, serve):
        docs(serve({"/": page("Anfang")}).url(), "--lang", "de")
        assert split(OUT / "de/index.md")[0]["lang"] == "de"
