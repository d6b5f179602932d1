"""Small sites, and crawls of them through the real commands."""

import struct
import zipfile
import zlib
from pathlib import Path

from .commands import json_lines, scrapy_crawl, webtoskill
from .server import Reply, page

WORDS = ["anchor", "buffer", "cursor", "daemon", "engine", "filter", "gadget", "header", "import", "journal"]


def topic(number):
    """A title that differs in words, not only in digits."""
    return " ".join(WORDS[int(digit)] for digit in str(number)).capitalize()


def manual(*names, root="/docs/"):
    """An index and one page for each name, all with the same menu."""
    links = [root, *(root + name for name in names)]
    return {link: page(f"About {link.removeprefix(root) or 'the manual'}", links=links) for link in links}


def with_validator(body, tag):
    def answer(handler):
        unchanged = handler.headers.get("If-None-Match") == f'"{tag}"'
        return Reply("" if unchanged else body, 304 if unchanged else 200, {"ETag": f'"{tag}"'})

    return answer


def png(shade=0):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", 1, 1, 8, 0, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", zlib.compress(bytes([0, shade]))) + chunk(b"IEND", b"")


class Crawl:
    """A crawl folder, and the process that made it."""

    def __init__(self, folder, process, origin=""):
        self.folder, self.process, self.origin = Path(folder), process, origin
        self.stderr = process.stderr

    @property
    def rows(self):
        return json_lines(self.folder / "index.jsonl")

    @property
    def paths(self):
        return [row["url"].removeprefix(self.origin) for row in self.rows]

    @property
    def listed(self):
        return [url.removeprefix(self.origin) for url in (self.folder / "url-list.txt").read_text().split()]

    @property
    def done(self):
        last = json_lines(self.folder / "crawl.log")[-1]
        assert last["event"] == "run.done"
        return last

    @property
    def zip(self):
        return Path(self.process.stdout.splitlines()[-1])

    def events(self, name):
        return [event for event in json_lines(self.folder / "crawl.log") if event["event"] == name]

    def row(self, path):
        return next(row for row in self.rows if row["url"] == self.origin + path)

    def markdown(self, path):
        return (self.folder / self.row(path)["markdown_path"]).read_text(encoding="utf-8")

    def skill_md(self):
        with zipfile.ZipFile(self.zip) as archive:
            return archive.read(f"{self.zip.stem}/SKILL.md").decode()

    def files(self):
        found = (file for kind in ("markdown", "html", "images") for file in (self.folder / kind).glob("*"))
        return {str(file.relative_to(self.folder)): file.read_bytes() for file in found}


def skill(server, task, *options, start="/docs/", **more):
    process = webtoskill("skill", server.url(start), "--task-dir", task, *options, **more)
    return Crawl(Path(task, "crawl"), process, server.origin)


def quick_skill(server, task, *options, start="/docs/", **more):
    """The same job through Scrapy, where the pause before a retry can be shortened."""
    arguments = ["-a", f"url={server.url(start)}", "-a", f"task_dir={task}", "-s", "WEBTOSKILL_RETRY_PAUSE=0"]
    return Crawl(Path(task, "crawl"), scrapy_crawl("pages", *arguments, *options, **more), server.origin)


def prepare(server, folder, start="/docs/", **more):
    process = webtoskill("prepare", "--out", Path(folder, "url-list.txt"), server.url(start), **more)
    return Crawl(folder, process, server.origin)


def crawl_list(server, folder, paths, *settings, **more):
    listing = Path(folder, "url-list.txt")
    listing.write_text("".join(f"{server.url(path)}\n" for path in paths), encoding="utf-8")
    options = [word for setting in ("WEBTOSKILL_RETRY_PAUSE=0", *settings) for word in ("-s", setting)]
    process = scrapy_crawl("pages", "-a", f"url_list={listing}", "-a", f"out_dir={folder}", *options, **more)
    return Crawl(folder, process, server.origin)


def two_levels():
    """A start page with three links, the first of which leads two levels further."""
    return {
        "/docs/": page(
            "Widget",
            '<p>Widget makes widgets.</p><p><a href="a">First steps</a> <a href="b">Second</a> <a href="c">Third</a></p>',
        ),
        "/docs/a": page("Alpha", links=["/docs/deep", "/docs/deeper", "/docs/b"]),
        "/docs/b": page("Beta"),
        "/docs/c": page("Gamma"),
        "/docs/deep": page("Deep", links=["/docs/too-deep"]),
        "/docs/deeper": page("Deeper"),
    }
