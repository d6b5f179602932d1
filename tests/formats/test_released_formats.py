"""Task folders and skills of every released format still open, whole.

`N.zip` is the task folder that format N's release made of `SITE`. It is written once, by the first test, and never again.
"""

import json
import shutil
from pathlib import Path

import pytest

from webtoskill.store.crawl import FORMAT_VERSION

from support.commands import json_lines
from support.crawls import png, with_validator
from support.in_process import webtoskill
from support.server import Reply, page

HERE = Path(__file__).parent
START = "http://docs.example.com/guide/"
LINKS = ["/guide/", "/guide/retries", "/guide/安装"]
RETRIES = '<h2 id="backoff">Backoff</h2><p>A failed job waits twice as long each time.</p><pre>queue.retry(limit=3)</pre><img src="flow.png" alt="Flow">'
SITE = {
    "/guide/": page("Tidepool", '<p>Tidepool runs jobs, and <a href="retries#backoff">retries</a> them.</p>', LINKS),
    "/guide/retries": page("Retries", RETRIES, LINKS),
    "/guide/安装": page("安装", "<p>先下载安装包，再启动调度服务。</p>", LINKS, lang="zh"),
    "/guide/flow.png": png(),
}
released = pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))


@pytest.fixture
def site(serve):
    return serve({f"docs.example.com{path}": with_validator(body, "1") for path, body in SITE.items()})


@pytest.fixture
def task(version, tmp_path):
    shutil.unpack_archive(HERE / f"{version}.zip", tmp_path / "task")
    return tmp_path / "task"


def build_skill(site, task):
    return webtoskill("skill", START, "--task-dir", task, env={"http_proxy": site.origin})


def test_the_current_format_is_on_record(site, tmp_path):
    if not (HERE / f"{FORMAT_VERSION}.zip").exists():
        build_skill(site, tmp_path)
        pytest.fail(f"Commit {shutil.make_archive(HERE / str(FORMAT_VERSION), 'zip', tmp_path)}")


@released
def test_a_stored_skill_is_searched(task):
    [skill] = task.glob("generate_skill/*.zip")
    best = json.loads(webtoskill("search", skill, "how long does a failed job wait").stdout)["results"][0]
    assert best["url"].startswith(f"{START}retries") and "twice as long" in best["passage"]


@released
def test_a_stored_crawl_is_validated_and_built(task, tmp_path):
    index, skill = task / "crawl/index.jsonl", tmp_path / "again.zip"
    assert json.loads(webtoskill("validate", "--index", index).stdout)["status"] == "complete"
    assert json.loads(webtoskill("outline", "--index", index).stdout)["pages"] == 3
    webtoskill("build", "--index", index, "--metadata", task / "skill-metadata.json", "--zip-out", skill)
    assert (
        "queue.retry(limit=3)" in json.loads(webtoskill("search", skill, "queue.retry").stdout)["results"][0]["passage"]
    )


@released
def test_a_stored_task_is_refreshed_from_its_own_copies(task, site):
    site.routes["docs.example.com/guide/retries"] = Reply("Forbidden", 403)
    build_skill(site, task)

    rows = {row["title"]: row for row in json_lines(task / "crawl/index.jsonl")}
    assert {title: row["stale"] for title, row in rows.items()} == {"Tidepool": False, "Retries": True, "安装": False}
    assert "queue.retry(limit=3)" in (task / "crawl" / rows["Retries"]["markdown_path"]).read_text(encoding="utf-8")
    assert (task / "crawl" / rows["Retries"]["images"][0]).read_bytes() == png()
    assert all(request.headers.get("if-none-match") for request in site.seen if request.path == "/guide/")
