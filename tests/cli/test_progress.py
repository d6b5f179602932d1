from types import SimpleNamespace

import pytest

from webtoskill.cli.display.progress import time_left
from webtoskill.cli.display.summary import show_summary
from webtoskill.crawl import downloads
from webtoskill.plan import Options, Plan

from support.in_process import run_plan
from support.prose import site
from support.server import Reply


@pytest.mark.parametrize(
    ("done", "seconds", "text"),
    [(10, 4, ""), (50, 6, ", about 6 s left"), (10, 20, ", about 3 min left"), (100, 20, "")],
)
def test_the_time_left_is_shown_once_it_can_be_told(done, seconds, text):
    assert time_left(done, 100, seconds) == text


@pytest.mark.parametrize(
    ("long_run", "seconds", "options", "mentions"),
    [(0.1, 0.1, {}, 1), (60, 0.1, {}, 0), (0.1, 600, {}, 0), (0.1, 0.1, {"parallel": 2}, 0)],
)
def test_parallel_is_mentioned_after_a_long_wait(
    serve, tmp_path, monkeypatch, capsys, long_run, seconds, options, mentions
):
    """The answers take at least 0.06 seconds of a run that seems to last `seconds`."""
    server = serve({path: Reply(body, delay=0.03) for path, body in site("a").items()})
    monkeypatch.setattr(downloads, "LONG_RUN", long_run)
    monkeypatch.setattr(downloads, "time", SimpleNamespace(monotonic=lambda: seconds if server.seen else 0))
    plan = Plan.skill([server.url("/docs/")], Options(task_dir=tmp_path, **options))
    show_summary(plan, run_plan(plan, server).result)
    assert capsys.readouterr().err.count("--parallel") == mentions
