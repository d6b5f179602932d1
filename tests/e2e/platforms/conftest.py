import json
import zipfile
from dataclasses import dataclass

import pytest

from support import commands, in_process
from support.commands import json_lines
from support.server import Server


@dataclass
class Built:
    site: Server
    stderr: str
    rows: dict  # by title, in the index's order
    pages: dict  # each title's Markdown, without front matter
    files: dict
    events: list

    @property
    def failures(self):
        return {event["url"]: event["reason"] for event in self.events if event["event"] == "page.failed"}

    @property
    def images(self):
        return [name for name in self.files if name.startswith("references/images/")]

    @property
    def fetched_by(self):
        return {row["fetched_by"] for row in self.rows.values()}


@pytest.fixture
def skill(serve, tmp_path):
    """Runs `webtoskill skill` with a replica as its proxy for everything, so that no request leaves loopback."""

    def build(routes, *arguments, status=0, browser=True):
        site = serve(routes)
        env = {"http_proxy": site.origin, "https_proxy": site.origin}
        if not browser:
            env["WEBTOSKILL_BROWSER"] = str(tmp_path / "no-browser")
        webtoskill = commands.webtoskill if browser else in_process.webtoskill
        done = webtoskill("skill", *arguments, cwd=tmp_path, env=env, status=status)
        files = {}
        if not status:
            with zipfile.ZipFile(tmp_path / done.stdout.splitlines()[-1]) as archive:
                files = {name.partition("/")[2]: archive.read(name) for name in archive.namelist()}
        rows = {row["title"]: row for row in map(json.loads, files.get("references/web-index.jsonl", b"").splitlines())}
        pages = {
            title: files[row["markdown_path"]].decode().split("\n---\n", 1)[1].strip() for title, row in rows.items()
        }
        events = [event for log in tmp_path.glob("output/*/crawl/crawl.log") for event in json_lines(log)]
        assert not any(event.get("lost_words") for event in events)
        return Built(site, done.stderr, rows, pages, files, events)

    return build
