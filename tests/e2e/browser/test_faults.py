"""A fault costs one page, in bounded time, and leaves no process behind."""

import gzip
import signal
import time
from contextlib import suppress
from select import select

import psutil
import pytest

from support.downloads import Downloader
from support.server import Reply, page


def processes(downloader, word=""):
    found = []
    for child in psutil.Process(downloader.process.pid).children(recursive=True):
        with suppress(psutil.Error):
            found += [child] * (word in " ".join(child.cmdline()))
    return found


def until(condition):
    deadline = time.monotonic() + 45
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def kill_and_wait(downloader, victim):
    for process in processes(downloader, victim):
        with suppress(psutil.NoSuchProcess):
            process.kill()
        until(lambda process=process: has_ended(process))


def assert_renders(downloader, site):
    result = downloader.render(site.url())
    assert not result.error, result.message
    assert result.status == 200


@pytest.fixture
def site(serve):
    return serve(
        {
            "/": page("Fine"),
            "/stall": Reply(delay=120),
            "/hang": "<p>Text</p><script>while (true);</script>",
            "/hang-later": "<p>Text</p><script>onload = () => setTimeout(() => { while (true); })</script>",
            "/starved": "<p>Loading...</p><script>fetch('/stall')</script>",
            "/loop": "<script>location.reload()</script>",
            "/bomb": Reply(gzip.compress(b"<p>" + b"a" * 50_000_000), headers={"Content-Encoding": "gzip"}),
            "/grown": "<p id=p></p><script>p.textContent = 'word '.repeat(30000)</script>",
        }
    )


@pytest.mark.parametrize("path", ["/stall", "/hang", "/hang-later", "/starved"])
def test_a_page_that_hangs_times_out_alone(browser, site, path):
    assert browser.render(site.url(path), download_timeout=1).error == "DownloadTimeoutError"
    assert browser.render(site.url()).css("h1::text").get() == "Fine"


def test_a_dead_server_and_a_reload_loop_are_browser_errors(browser, site, serve):
    dead = serve({})
    dead.stop()
    assert [browser.render(url).error for url in (dead.url(), site.url("/loop"))] == ["BrowserError"] * 2


@pytest.mark.parametrize("path", ["/bomb", "/grown"])
def test_a_page_past_the_size_limit_is_refused(browser, site, path):
    assert browser.render(site.url(path), download_maxsize=100_000).error == "DownloadCancelledError"


@pytest.mark.parametrize("victim", ["--type=renderer", "--remote-debugging-pipe", "run-driver"])
def test_a_killed_process_costs_only_the_page_in_hand(site, victim):
    with Downloader([site.url()]) as downloader:
        downloader.send(site.url("/starved"), render=True)
        until(lambda: "/stall" in site.paths)
        first = processes(downloader)
        for process in processes(downloader, victim):
            with suppress(psutil.NoSuchProcess):
                process.kill()
        assert downloader.receive()[0].error == "BrowserError"
        assert_renders(downloader, site)
        kill_and_wait(downloader, victim)
        assert_renders(downloader, site)
    until(lambda: all(map(has_ended, first)))


@pytest.mark.parametrize("ending", [None, signal.SIGTERM, signal.SIGKILL])
def test_no_browser_process_outlives_the_command(site, ending):
    with Downloader([site.url()]) as downloader:
        assert_renders(downloader, site)
        started = processes(downloader)
        downloader.send(site.url("/hang"), render=True, download_timeout=3)
        # A slow machine may run out of time before it has asked for the page.
        until(lambda: "/hang" in site.paths or select([downloader.process.stdout], [], [], 0)[0])
        if ending:
            downloader.process.send_signal(ending)
    assert len(started) > 2
    until(lambda: all(map(has_ended, started)))


def test_plain_requests_start_nothing(site):
    with Downloader([site.url()]) as downloader:
        result = downloader.get(site.url())
        assert (result.status, result.imported_playwright, processes(downloader)) == (200, False, [])
        assert not [
            link for link in psutil.Process(downloader.process.pid).net_connections() if link.status == "LISTEN"
        ]


@pytest.mark.parametrize(
    ("env", "advice"),
    [
        ({"PATH": "", "PLAYWRIGHT_BROWSERS_PATH": "/nowhere", "WEBTOSKILL_BROWSER": ""}, "playwright install"),
        ({"WEBTOSKILL_BROWSER": "/nowhere/chrome"}, "names /nowhere/chrome"),
        ({"WEBTOSKILL_BROWSER": "false"}, "did not start"),
    ],
)
def test_without_a_browser_the_error_says_how_to_get_one(site, env, advice):
    with Downloader([site.url()], env=env) as downloader:
        result = downloader.render(site.url())
        assert result.error == "BrowserMissing"
        assert advice in result.message
        assert downloader.get(site.url()).status == 200


def test_a_crash_does_not_hang_the_threaded_loop_of_windows(site):
    with Downloader([site.url()], settings={"_PLAYWRIGHT_THREADED_LOOP": True}) as downloader:
        assert_renders(downloader, site)
        kill_and_wait(downloader, "--remote-debugging-pipe")
        assert_renders(downloader, site)
