"""`docs` on a terminal, and with a browser."""

import threading
from pathlib import Path

import pytest

from support.commands import webtoskill
from support.crawls import two_levels
from support.folders import listing, pages_in
from support.server import Reply, page, redirect
from support.terminal import Terminal

OUT = Path("out")

pytestmark = pytest.mark.usefixtures("in_own_folder")


@pytest.fixture
def site(serve):
    return serve(two_levels())


def test_a_terminal_is_asked_at_each_depth(site):
    with Terminal("docs", site.url("/docs/"), "--output-dir", OUT, "--depth", 2) as terminal:
        shown = terminal.answer("Select (", "7")
        assert "1. /docs/a  First steps" in shown
        assert "3. /docs/c  Third" in shown
        assert "select from 1 to 3" in terminal.answer("Select (", "1，3")
        shown = terminal.answer("Select (", "none")
        assert "2. /docs/deeper" in shown
        assert "/docs/b" not in shown
        terminal.finish()
    assert pages_in(OUT) == ["en/a.md", "en/c.md", "en/index.md"]


def test_ctrl_c_at_a_prompt_ends_cleanly(site):
    with Terminal("docs", site.url("/docs/"), "--output-dir", OUT) as terminal:
        terminal.wait_for("[all]:")
        terminal.interrupt()
        assert "nothing was written" in terminal.finish(status=1)
    assert not OUT.exists()


def test_ctrl_c_during_the_crawl_ends_cleanly(site):
    asked, interrupted = threading.Event(), threading.Event()

    def stalling(handler):
        asked.set()
        interrupted.wait(60)
        return Reply(page(handler.path), delay=0.5)

    site.routes["/docs/a"] = site.routes["/docs/b"] = site.routes["/docs/c"] = stalling
    with Terminal("docs", site.url("/docs/"), "--output-dir", OUT, "--select", "all") as terminal:
        assert asked.wait(60)
        terminal.interrupt()
        interrupted.set()
        assert "nothing was written" in terminal.finish(status=1)
    assert not OUT.exists()


def test_links_that_scripts_add_are_found(serve):
    script = (
        """<script>document.querySelector('ul').innerHTML = '<li><a href="a">A</a><li><a href="b">B</a>'</script>"""
    )
    site = serve({"/docs/": page("Start") + script, "/docs/a": page("Alpha"), "/docs/b": page("Beta")})
    webtoskill("docs", site.url("/docs/"), "--output-dir", OUT)
    assert pages_in(OUT) == ["en/a.md", "en/b.md", "en/index.md"]


@pytest.mark.parametrize(("reply", "status"), [("y", 0), ("", 1)])
def test_a_terminal_is_asked_before_another_host_is_followed(serve, site, reply, status):
    moved = serve({"/old/": redirect(site.url("/docs/"))})
    with Terminal(
        "docs", moved.url("/old/"), "--output-dir", OUT, "--select", "1", "--allow-host", "127.0.0.1"
    ) as terminal:
        assert site.url("/docs/") in terminal.answer("Follow it?", reply)
        terminal.finish(status)
    assert OUT.exists() == bool(site.seen) == (status == 0)


def test_a_terminal_may_choose_a_new_folder(site):
    (OUT / "en").mkdir(parents=True)
    (OUT / "en/notes.md").write_text("# Notes\n")
    with Terminal("docs", site.url("/docs/"), "--output-dir", OUT, "--select", "none") as terminal:
        terminal.answer("merge or new:", "new")
        terminal.finish()
    assert listing(OUT) == ["en/notes.md"]
    assert pages_in(Path("out-2")) == ["en/index.md"]
