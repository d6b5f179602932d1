from pathlib import Path

import pytest

from support.folders import broken_links, listing, split, text
from support.in_process import webtoskill
from support.server import Reply, page, redirect

OUT = Path("output")

pytestmark = pytest.mark.usefixtures("in_own_folder")


def mirror(url, *args, **options):
    return webtoskill("mirror", url, "--delay", 0, *args, **options)


def pages():
    return [name for name in listing(OUT) if not name.startswith(".")]


def test_pages_are_taken_breadth_first_under_the_path(serve):
    other = serve({"*": page("Other")})
    noise = [f"/docs/{name}/x" for name in ("api", "auth", "login", "signup", "download", "changelog")]
    links = [
        "/docs/a",
        "/docs/apis",
        "/docs/gone",
        "/docs/away",
        "/docs/a.zip",
        "/docs-old/x",
        other.url("/docs/x"),
        *noise,
    ]
    site = serve(
        {
            "/docs": page(
                "Start: here", '<p>Go on with <a href="/docs/a">Alpha</a>.</p><img src="/a.png" alt="A">', links
            ),
            "/docs/a": page("Alpha", links=["/docs/a/1"]),
            "/docs/apis": page("APIs"),
            "/docs/a/1": page("One", links=["/docs/a/2"]),
            "/docs/gone": Reply(page("Gone", links=["/docs/from-gone"]), 404),
            "/docs/away": redirect(other.url("/docs/y")),
        }
    )
    done = mirror(site.url("/docs"), "--allow-host", "127.0.0.1")

    assert site.paths == ["/docs", "/robots.txt", "/docs/a", "/docs/apis", "/docs/gone", "/docs/away", "/docs/a/1"]
    assert not other.seen
    assert pages() == ["alpha.md", "apis.md", "one.md", "start-here.md"]
    fields, body = split(OUT / "start-here.md")
    assert list(fields.items()) == [
        ("title", "Start: here"),
        ("source", site.url("/docs")),
        ("author", ""),
        ("published", ""),
        ("created", fields["created"]),
        ("description", ""),
        ("tags", ["clippings"]),
    ]
    assert body == f"# Start: here\n\nGo on with [Alpha](alpha.md).\n\n![A]({site.url('/a.png')})\n"
    assert not broken_links(OUT)
    assert f"{site.url('/docs/a')} -> output/alpha.md" in done.stdout
    assert f"{site.url('/docs/gone')}: HTTP 404" in done.stdout
    assert done.stdout.endswith("4 fetched, 1 failed, 8 skipped; 0 still queued.\n")


def test_a_start_page_in_a_skipped_folder_opens_that_folder(serve):
    site = serve({"/api/index.html": page("API", links=["users", "login/"]), "/api/users": page("Users")})
    mirror(site.url("/api/index.html"))
    assert pages() == ["api.md", "users.md"]
    assert "/api/login/" not in site.paths


def test_fifty_pages_is_the_limit(serve):
    site = serve(
        {"/": page("Start", links=[f"p{n}" for n in range(60)]), **{f"/p{n}": page(f"Page {n}") for n in range(60)}}
    )
    assert "50 fetched, 0 failed, 0 skipped; 11 still queued." in mirror(site.url()).stdout
    assert len(pages()) == 50


def test_depth_zero_is_the_start_page(serve):
    site = serve({"/": page("Start", links=["a"])})
    mirror(site.url(), "-d", 0, "-o", "other")
    assert (site.paths, Path("other/start.md").exists()) == (["/"], True)


def test_names_come_from_headings_then_addresses(serve):
    titles = {
        "a/setup": "Setup",
        "b/setup": "Setup",
        "b/again": "Setup",
        "install.html": "安装",
        "two": "附录 B.2",
        "nul": "NUL",
        "x": "../../Up",
    }
    routes = {f"/{path}": page(title, f"<p>All about {path}, at some length.</p>") for path, title in titles.items()}
    mirror(serve({"/": page("首页", links=titles), **routes}).url())
    assert pages() == [
        "index.md",
        "install.md",
        "nul-2.md",
        "setup-b-2.md",
        "setup-b.md",
        "setup.md",
        "two.md",
        "up.md",
    ]


def test_only_its_own_unedited_files_are_overwritten(serve):
    site = serve({"/": page("Start", links=["a", "b"]), "/a": page("Alpha"), "/b": page("Beta")})
    OUT.mkdir()
    theirs = f'---\ntitle: "Alpha"\nsource: "{site.url("/a")}"\ntags: ["clippings"]\n---\n\nAnother tool wrote this.\n'
    (OUT / "alpha.md").write_text(theirs)
    mirror(site.url())
    (OUT / "beta.md").write_text(edited := text(OUT / "beta.md") + "My remark.\n")
    site.routes["/a"] = page("Alpha", "<p>The page has changed since.</p>")
    mirror(site.url())

    assert pages() == ["alpha-2.md", "alpha.md", "beta-2.md", "beta.md", "start.md"]
    assert (text(OUT / "alpha.md"), text(OUT / "beta.md")) == (theirs, edited)
    assert "has changed" in text(OUT / "alpha-2.md")


def test_robots_txt_that_excludes_every_link_fails_the_run(serve):
    site = serve({"/": page("Start", links=["a"]), "/robots.txt": "User-agent: *\nDisallow: /\n"})
    assert "--ignore-robots" in mirror(site.url(), status=1).stderr
    assert site.paths == ["/", "/robots.txt"]


def test_a_failed_start_page_writes_nothing(serve):
    assert "HTTP 404" in mirror(serve({}).url(), status=1).stderr
    assert not OUT.exists()


def test_a_file_that_an_agent_would_load_is_renamed(serve):
    site = serve({"/": page("Agents")})
    mirror(site.url())
    assert pages() == ["agents-page.md"]
    record = OUT / ".webtoskill-mirror.json"
    record.write_text(text(record).replace("agents-page.md", "agents.md"))
    (OUT / "agents-page.md").rename(OUT / "agents.md")
    mirror(site.url())
    assert pages() == ["agents-page.md"]


def test_a_page_named_like_a_file_is_saved_and_makes_other_such_names_worth_asking(serve):
    names = ["_.zip", "Array.map", "logo.png"]
    pages = {f"/docs/{name}": Reply(page(name), headers={"Content-Type": "text/html"}) for name in names[:2]}
    site = serve(pages | {"/docs/": page("Start", links=names), "/docs/logo.png": b"picture"})
    done = mirror(site.url("/docs/"))
    assert "3 fetched, 0 failed, 1 skipped" in done.stdout
    assert site.paths.count("/docs/Array.map") == 1
