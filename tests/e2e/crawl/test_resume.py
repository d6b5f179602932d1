import contextlib
import os
import random
import signal
import subprocess
import threading
import time
from collections import Counter
from functools import partial

import psutil
import pytest

from support import in_process
from support.commands import BIN, PROJECT, environment
from support.crawls import manual, png, quick_skill, skill, topic
from support.server import Reply, page

NAMES = [f"p{number}" for number in range(40)]
STOP_TIMEOUT = 45  # seconds: ample on a busy machine, and less than the download that must not be awaited


def start(server, task):
    command = [BIN / "webtoskill", "skill", server.url("/docs/"), "--task-dir", task]
    return subprocess.Popen(
        command, env=environment(), stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, start_new_session=True
    )


def wait_for(condition):
    deadline = time.monotonic() + 180
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.002)


def illustrated_site():
    routes = manual(*NAMES)
    for number in range(0, 40, 8):
        routes[f"/docs/p{number}"] = page(
            topic(number), f'<p>See <img src="{number}.png" alt="F"> and <a href="p1">more</a>.</p>'
        )
        routes[f"/docs/{number}.png"] = png(number)
    return routes


def test_a_run_killed_at_any_moment_resumes_to_the_same_skill(serve, tmp_path):
    server, chance = serve(illustrated_site()), random.Random(7)
    undisturbed = skill(server, tmp_path / "undisturbed")
    requests = len(server.seen)
    for attempt in range(10):
        server.seen.clear()
        task = tmp_path / str(attempt)
        process = start(server, task)
        # A third of the moments fall after the last request, into the last pass and the build.
        moment = min(chance.randrange(1, requests * 3 // 2), requests)
        wait_for(lambda: len(server.seen) >= moment or process.poll() is not None)  # noqa: B023
        time.sleep(chance.uniform(0, 0.15 if moment == requests else 0.005))
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.communicate()
        had_finished = any(task.rglob("*.zip"))
        resumed = in_process.skill(server, task)
        assert (resumed.rows, resumed.files()) == (undisturbed.rows, undisturbed.files())
        assert resumed.zip.read_bytes() == undisturbed.zip.read_bytes()
        assert not list(task.rglob("*.part"))
        repeats = Counter(path for path in server.paths if path.removeprefix("/docs/") in NAMES) - Counter(
            set(server.paths)
        )
        assert had_finished or repeats.total() <= 1


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_signal_ends_the_run_at_once_with_no_process_left(serve, tmp_path, stop):
    release = threading.Event()
    routes = illustrated_site()
    server = serve(routes | {"/docs/p20": [lambda handler: release.wait(300) and None, routes["/docs/p20"]]})
    process = start(server, tmp_path)
    wait_for(lambda: "/docs/p20" in server.paths)
    assert "Another run is using" in skill(server, tmp_path, status=1).stderr
    children = psutil.Process(process.pid).children(recursive=True)
    process.send_signal(stop)
    errors = process.communicate(timeout=STOP_TIMEOUT)[1]
    release.set()
    assert process.returncode != 0
    assert stop == signal.SIGKILL or errors.endswith("the same command continues it.\n")

    def is_running(child):
        with contextlib.suppress(psutil.NoSuchProcess):
            return child.status() != psutil.STATUS_ZOMBIE

    wait_for(lambda: not any(map(is_running, children)))
    assert len(in_process.skill(server, tmp_path).rows) == 41
    assert server.paths.count("/docs/p19") == 1


@pytest.mark.parametrize("signals", [[signal.SIGTERM], [signal.SIGINT] * 2])
def test_an_interrupted_spider_is_no_success(serve, tmp_path, signals):
    server = serve({"/docs/": Reply(delay=300)})
    command = [BIN / "scrapy", "crawl", "pages", "-a", f"url={server.url('/docs/')}", "-a", f"task_dir={tmp_path}"]
    process = subprocess.Popen(command, cwd=PROJECT, env=environment(), stderr=subprocess.DEVNULL)
    wait_for(lambda: server.seen)
    for stop in signals:
        process.send_signal(stop)
    assert process.wait(STOP_TIMEOUT) != 0


@pytest.mark.parametrize("kilobytes", [40, 300, 900])
def test_a_full_disk_is_one_sentence_and_the_run_resumes(serve, tmp_path, kilobytes):
    server = serve(illustrated_site())
    stopped = skill(server, tmp_path, status=1, largest_file_kb=kilobytes)
    assert stopped.stderr.splitlines()[-1].startswith("Error: Cannot write to")
    assert not list(tmp_path.rglob("*.zip"))
    assert len(in_process.skill(server, tmp_path).rows) == 41
    assert server.paths.count("/docs/p1") <= 2


def test_a_continued_refresh_renders_the_earlier_pages_again(serve, tmp_path):
    server = serve(routes := manual(*NAMES[:7]))
    refresh = partial(quick_skill, server, tmp_path, "-a", "render=always", "-s", "WEBTOSKILL_LONGEST_PAUSE=0")
    refresh()
    server.routes = routes | {f"/docs/{name}": Reply(status=429) for name in NAMES[1:]}
    refresh(status=1)
    server.routes = {path: body.replace("</main>", "<p>Second edition.</p></main>") for path, body in routes.items()}
    assert refresh().done["changed"] == 8
