"""A month of nightly refreshes against a site that changes and fails at random. MONTH_SEEDS sets how many months."""

import itertools
import os
import random
import shutil

import pytest

from support.in_process import build
from support.prose import NOTICE, article, prose, validated
from support.server import Reply, page, redirect

NIGHTS = 30


class Site:
    """Pages come, change, move and go. `versions` has every text that each existing page has had."""

    def __init__(self, chance):
        self.chance, self.versions, self.moved, self.count = chance, {}, {}, 0
        self.unlinked = set()  # only the sitemap leads to these
        for _ in range(10):
            self.add()

    def text(self, length=40):
        self.count += 1
        return prose(f"text {self.count}", length)

    def add(self):
        name = prose(f"name {self.count}", 1).strip(".").lower()
        self.versions[name] = [self.text()]
        if self.chance.random() < 0.25:
            self.unlinked.add(name)

    def change(self):
        name = self.chance.choice(sorted(self.versions))
        kind = self.chance.choice(["add", "add", "edit", "edit", "shorten", "delete", "redirect", "rewrite"])
        if kind == "add" or len(self.versions) < 8:
            self.add()
        elif kind == "edit":
            self.versions[name].append(f"{self.versions[name][-1]} {self.text(8)}")
        elif kind == "shorten":
            self.versions[name].append(self.text(7))
        elif kind == "rewrite":
            for texts in self.versions.values():
                texts.append(self.text())
        else:
            del self.versions[name]
            if kind == "redirect":
                self.moved[f"/docs/{name}"] = redirect("/docs/", 301)

    def routes(self):
        self.menu = ["/docs/", *(f"/docs/{name}" for name in self.versions if name not in self.unlinked)]
        pages = {f"/docs/{name}": article(name, texts[-1], menu=self.menu) for name, texts in self.versions.items()}
        sitemap = "<urlset>" + "".join(f"<url><loc>{path}</loc></url>" for path in pages) + "</urlset>"
        others = {"/docs/": article("home", menu=self.menu), "/sitemap.xml": sitemap, "/notice": NOTICE}
        return validated(pages | others) | self.moved

    def faults(self):
        def firewall(handler):
            return f"<title>Declined</title><p>This visit was declined. Quote {self.chance.getrandbits(60)} to us.</p>"

        def in_layout(handler):
            return article(handler.path[6:], "This could not be shown. Try it again later.", menu=self.menu)

        def headings_only(handler):
            return page(handler.path[6:].title(), "<h2>Usage</h2>", self.menu)

        def quota(handler):
            return Reply(status=429) if next(requests) >= 0 else healthy[handler.path](handler)

        requests, healthy = itertools.count(-self.chance.randrange(8)), self.routes()
        another = self.chance.choice(sorted(self.saved & self.versions.keys()))
        statuses = [Reply(status=status) for status in (403, 429, 500)]
        fault = self.chance.choice([NOTICE, firewall, in_layout, headings_only, redirect("/notice"), "", *statuses])
        pages = [f"/docs/{name}" for name in self.versions if name in self.saved]
        broken = self.chance.sample(pages, min(self.chance.choice([2, 3, 4, 99]), len(pages)))
        if self.chance.random() < 0.15:
            return dict.fromkeys(pages, quota)
        if self.chance.random() < 0.1:
            return {broken[0]: healthy[f"/docs/{another}"]}
        others = [
            {"/sitemap.xml": "<urlset><url><loc>/docs/</loc></url><url><lo"},
            {"/sitemap.xml": Reply(status=503), "/robots.txt": Reply(status=503)},
            {"/docs/": fault},
            {},
            {},
        ]
        return validated(dict.fromkeys(broken, fault)) | self.chance.choice(others)


@pytest.mark.parametrize("seed", range(int(os.environ.get("MONTH_SEEDS", 2))))
def test_the_skill_always_holds_a_true_version_of_every_page(serve, tmp_path, seed):
    chance, task = random.Random(seed), tmp_path / "task"
    site = Site(chance)
    server, site.saved = serve(site.routes()), set()
    for night in range(NIGHTS):
        for _ in range(chance.randrange(3) * bool(night)):
            site.change()
        is_healthy = not night or chance.random() < 0.45
        server.routes = site.routes() | ({} if is_healthy else site.faults())
        if night and chance.random() < 0.1:
            shutil.rmtree(task / "crawl/.state")
        crawl = build(server, task)
        assert not crawl.result.crash
        saved = {path[6:]: crawl.markdown(path) for path in crawl.paths if path != "/docs/"}

        for name in site.versions.keys() & (site.saved | saved.keys()):
            assert any(f"\n{text}\n" in saved.get(name, "") for text in site.versions[name]), (night, name)
        site.saved = set(saved)
        if is_healthy:
            fresh = build(server, tmp_path / f"fresh-{night}")
            assert not crawl.result.error, night
            assert (crawl.rows, crawl.files()) == (fresh.rows, fresh.files()), night
            shutil.rmtree(tmp_path / f"fresh-{night}")
