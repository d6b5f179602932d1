import json
import socket
from pathlib import Path

import pytest

from webtoskill.mineru import client
from webtoskill.outputs.extract.source import Source
from webtoskill.portable.addresses import AddressRule

from support.folders import listing, text
from support.in_process import webtoskill
from support.mineru import ARTICLE, TOKEN, MinerU, envelope, zipped
from support.server import Reply, page, redirect

WALL = page("环境异常", "<p>当前环境异常，完成验证后即可继续访问。</p>")
PUBLIC = "http://news.example.com/story"
SUBMIT = "/api/v4/extract/task"


def extract(source, *args, status=0, env=None):
    done = webtoskill("extract", source, *args, status=status, env=env)
    report = json.loads(done.stdout)
    assert list(report) == ["ok", "source_url", "engine", "markdown", "artifacts", "sources", "notes"]
    assert list(report["artifacts"]) == ["out_dir", "markdown_path", "zip_path"]
    assert all(isinstance(item, str) for item in report["sources"] + report["notes"])
    assert report["ok"] == (status == 0)
    assert TOKEN not in done.stdout + done.stderr
    assert not any(TOKEN.encode() in Path(name).read_bytes() for name in listing(Path()))
    return report


def notes(report):
    return "\n".join(report["notes"])


class TestLocal:
    def test_a_short_page_is_saved_and_traceable(self, serve):
        site = serve({"/old": redirect("/new"), "/new": page("Short", '<p>See <a href="/x">this</a>.</p>')})
        report = extract(site.url("/old#top"), "--out-dir", "here")
        path = Path(report["artifacts"]["markdown_path"])
        assert report["markdown"] == text(path) == f"# Short\n\nSee [this]({site.url('/x')}).\n"
        assert report["sources"] == [site.url("/old#top"), site.url("/new"), str(path)]
        assert report["artifacts"] == {
            "out_dir": str(Path("here").resolve()),
            "markdown_path": str(path),
            "zip_path": None,
        }
        assert (report["engine"], report["notes"], site.paths) == ("web_fetch", [], ["/old", "/new"])

    def test_markdown_that_a_site_serves_is_kept_as_it_is(self, serve):
        site = serve({"/notes": Reply("# 笔记\n\n- <one>\n", headers={"Content-Type": "text/markdown; charset=utf-8"})})
        assert (extract(site.url("/notes"))["markdown"], site.paths) == ("# 笔记\n\n- <one>\n", ["/notes"])

    def test_a_markdown_file_is_kept_as_it_is(self):
        Path("notes.md").write_text("# Notes\n\n- one\n")
        assert extract("notes.md")["markdown"] == "# Notes\n\n- one\n"

    def test_max_chars_bounds_only_the_inline_text(self, serve):
        url = serve({"/": page("Long", f"<p>{'文字 ' * 10_000}</p>")}).url()
        report = extract(url)
        whole = text(Path(report["artifacts"]["markdown_path"]))
        assert (report["markdown"], len(whole) > 30_000) == (whole[:20_000], True)
        assert "truncated" in notes(report)
        assert webtoskill("extract", url, "--format", "markdown").stdout == whole
        assert webtoskill("extract", url, "--format", "markdown", "--max-chars", 6).stdout == "# Long\n"

    @pytest.mark.parametrize(
        "first", [Reply(status=401), Reply(status=403), WALL, '<div id="app"></div><script></script>']
    )
    def test_the_browser_follows_a_refusal(self, serve, first):
        report = extract(serve({"/": [first, page("Article")]}).url())
        assert report["markdown"].startswith("# Article\n")
        assert "local browser" in notes(report)

    def test_when_all_fails_the_notes_say_why_and_what_next(self, serve):
        url = serve({"/": Reply(status=403)}).url()
        report = extract(url.replace("//", "//me:hunter2@"), status=1)
        assert (report["markdown"], report["sources"]) == ("", [url])
        for part in (
            "plain request failed",
            "browser failed",
            "HTTP 403",
            "MINERU_TOKEN",
            "mirror link",
            "extract page.html",
        ):
            assert part in notes(report)
        assert not listing(Path())

    @pytest.mark.parametrize(
        ("source", "cause"), [("not a url", "not a web address"), ("page.html", "no file"), ("ftp://x/y", "not a web")]
    )
    def test_bad_input_is_json_too(self, source, cause):
        assert cause in notes(extract(source, status=1))

    @pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
    def test_a_saved_page(self, encoding):
        html = page("安装", '<p>先读<a href="/faq">问答</a>。</p><img src="./我的 page_files/a.png" alt="图">')
        saved = "<!-- saved from url=(0029)https://example.com/docs/setup -->\n" + html.replace(
            "utf-8", encoding.removesuffix("-sig")
        )
        (file := Path("我的 page.html").resolve()).write_text(saved, encoding=encoding)
        report = extract(file.name)
        image = (file.parent / "我的 page_files/a.png").as_uri()
        assert report["markdown"] == f"# 安装\n\n先读[问答](https://example.com/faq)。\n\n![图]({image})\n"
        assert report["sources"][:2] == [str(file), "https://example.com/docs/setup"]

    def test_a_saved_page_of_unknown_origin_links_to_its_neighbours(self):
        Path("page.html").write_text(page("Start", '<p>Go on to the <a href="next.html">next</a> page.</p>'))
        assert f"[next]({Path('next.html').resolve().as_uri()})" in extract("page.html")["markdown"]

    def test_a_title_alone_is_no_page(self, serve):
        assert "only a title" in notes(extract(serve({"/": page("Soon", " ")}).url(), "--render", "never", status=1))

    def test_a_saved_wall_is_no_article(self):
        Path("page.html").write_text(WALL, encoding="utf-8")
        assert "captcha" in notes(extract("page.html", status=1))


def test_an_unknown_host_is_private_unless_it_is_listed(monkeypatch):
    def unknown(*_):
        raise socket.gaierror

    monkeypatch.setattr(AddressRule, "route", unknown)
    source = Source.parse(PUBLIC)
    assert (source.is_private(is_listed=False), source.is_private(is_listed=True)) == (True, False)


class TestMinerU:
    @pytest.fixture(autouse=True)
    def services(self, serve, monkeypatch):
        """Public names are answered by a proxy on loopback."""
        monkeypatch.setattr(client, "FIRST_PAUSE", 0.01)
        self.mineru, self.web = MinerU(serve), serve({"*": Reply(status=403)})
        self.env = self.mineru.env | {
            "http_proxy": self.web.origin,
            "no_proxy": "127.0.0.1",
            "WEBTOSKILL_RENDER": "never",
        }

    def extract(self, source, *args, status=0, **env):
        return extract(source, *args, status=status, env=self.env | env)

    def forced(self, *args, status=1, **env):
        return self.extract(PUBLIC, "--engine", "mineru", *args, status=status, **env)

    def test_it_comes_last(self):
        report = self.extract(PUBLIC, WEBTOSKILL_RENDER="auto")
        assert self.web.paths.count("/story") == 2
        assert self.mineru.submitted == [{"url": PUBLIC, "model_version": "MinerU-HTML"}]
        path = Path(report["artifacts"]["markdown_path"])
        assert (report["engine"], report["markdown"], text(path)) == ("mineru", ARTICLE, ARTICLE)
        assert report["sources"] == [PUBLIC, self.mineru.zip_url, str(path)]
        assert (path.parent / "images/a.png").is_file()
        assert Path(report["artifacts"]["zip_path"]).read_bytes() == self.mineru.storage.routes["/result.zip"]
        assert not any(TOKEN in str(request.headers) for request in self.web.seen + self.mineru.storage.seen)

    @pytest.mark.parametrize(("reply", "status"), [(page("Fine"), 0), (Reply(status=404), 1)])
    def test_it_is_not_asked_without_need(self, reply, status):
        self.web.routes["*"] = reply
        self.extract(PUBLIC, status=status)
        assert not self.mineru.api.seen

    @pytest.mark.parametrize("url", ["http://mp.weixin.qq.com/s/abc", "http://zhuanlan.zhihu.com/p/1", PUBLIC])
    def test_difficult_domains_go_straight_there(self, url):
        Path("mine.txt").write_bytes("\ufeff# mine\r\n\r\n  https://Example.COM/ # all of it\r\n".encode())
        assert self.extract(url, "--difficult-domains", "mine.txt")["engine"] == "mineru"
        assert not self.web.seen

    def test_private_parameters_stay_here(self):
        Path("site.toml").write_text('private_parameters = ["ticket"]')
        self.extract(f"{PUBLIC}?id=1&ticket=mine", "--profile", "site.toml")
        assert self.mineru.submitted[0]["url"] == f"{PUBLIC}?id=1"

    def test_a_wrong_domain_file_names_the_line(self):
        Path("mine.txt").write_text("example.com\nnot a domain\n")
        assert "mine.txt, line 2" in notes(self.extract(PUBLIC, status=1, WEBTOSKILL_DIFFICULT_DOMAINS="mine.txt"))

    @pytest.mark.parametrize(("token", "note"), [("", "MINERU_TOKEN set"), ("stale", "token is wrong")])
    def test_a_difficult_domain_is_read_locally_without_a_good_token(self, token, note):
        self.web.routes["*"] = page("Answer")
        report = self.extract("http://zhihu.com/p/1", MINERU_TOKEN=token)
        assert report["engine"] == "web_fetch"
        assert note in notes(report)
        assert bool(self.mineru.api.seen) == bool(token)

    @pytest.mark.parametrize("path", ["/paper.pdf", "/slides.PPTX", "/get?id=1"])
    def test_documents_use_another_model(self, path):
        self.web.routes["*"] = Reply(b"%PDF-1.7", headers={"Content-Type": "application/pdf"})
        self.extract(f"http://example.com{path}")
        assert self.mineru.submitted[0]["model_version"] == "vlm"

    def test_private_addresses_go_only_when_told(self):
        Path("paper.pdf").write_bytes(b"%PDF-1.7")
        for source in (self.web.url("/a.pdf"), "http://wiki.corp/a", "http://me:pw@example.com/a", "paper.pdf"):
            assert "--engine mineru" in notes(self.extract(source, status=1))
        self.extract(PUBLIC, "--engine", "web_fetch", status=1)
        assert not self.mineru.api.seen
        self.extract(self.web.url("/a").replace("//", "//me:pw@"), "--engine", "mineru")
        assert self.mineru.submitted[0]["url"] == self.web.url("/a")

    @pytest.mark.parametrize(("name", "model"), [("page.html", "MinerU-HTML"), ("paper.pdf", "vlm")])
    def test_a_file_is_uploaded_when_told(self, name, model):
        Path(name).write_bytes(b"content")
        assert self.extract(name, "--engine", "mineru")["markdown"] == ARTICLE
        assert self.mineru.submitted == [{"files": [{"name": name}], "model_version": model}]
        upload = self.mineru.storage.seen[0]
        assert (upload.method, upload.body) == ("PUT", b"content")
        assert not {"content-type", "authorization"} & upload.headers.keys()

    @pytest.mark.parametrize(
        ("reply", "note"),
        [
            (envelope(code=-60019, msg="quota"), "quota for HTML"),
            (envelope(code="A0211", msg=f"{TOKEN} expired"), "has expired"),
            (envelope(code=-1, msg="novel"), "code -1, novel"),
            (json.dumps({"success": False, "msgCode": "A0202"}), "token is wrong"),
            (envelope({}), "not what its API describes"),
            ("<html>Maintenance</html>", "not what its API describes"),
        ],
    )
    def test_failures_inside_http_200(self, reply, note):
        self.mineru.api.routes[SUBMIT] = reply
        assert note in notes(self.forced())
        assert len(self.mineru.api.seen) == 1

    def test_passing_faults_are_tried_again(self):
        routes = self.mineru.api.routes
        routes[SUBMIT] = [envelope(code=-60009), routes[SUBMIT]]
        routes[f"{SUBMIT}/task-1"] = [Reply(status=502), routes[f"{SUBMIT}/task-1"]]
        assert self.forced(status=0)["markdown"] == ARTICLE

    @pytest.mark.parametrize(("state", "note"), [("failed", "the page is gone"), ("running", "--mineru-timeout")])
    def test_a_task_that_does_not_succeed(self, state, note):
        self.mineru.states = [state]
        assert note in notes(self.forced("--mineru-timeout", 0.3))

    @pytest.mark.parametrize("token", ["", f"{TOKEN}\nmore"])
    def test_a_missing_or_garbled_token(self, token):
        assert "MINERU_TOKEN" in notes(self.forced(MINERU_TOKEN=token))
        assert not self.mineru.api.seen

    def test_the_token_does_not_follow_a_redirect(self):
        self.mineru.api.routes[f"{SUBMIT}/task-1"] = redirect(self.mineru.storage.url("/elsewhere"))
        self.forced()
        assert ["authorization" in request.headers for request in self.mineru.storage.seen] == [False]

    def test_the_zip_is_fetched_under_the_address_rule(self):
        self.mineru.zip_url = self.mineru.zip_url.replace("127.0.0.1", "localhost")
        assert "--allow-host" in notes(self.forced())
        assert not self.mineru.storage.seen

    def test_unsafe_paths_are_not_unpacked(self, tmp_path):
        unsafe = ["../../up.md", f"{tmp_path}/absolute.md", "..\\back.md", "C:drive.md", "images/nul.png"]
        self.mineru.storage.routes["/result.zip"] = zipped({"full.md": ARTICLE, **dict.fromkeys(unsafe, "x")})
        assert "unsafe paths" in notes(self.forced(status=0))
        assert [Path(name).suffix for name in listing(Path())] == [".zip", ".md"]

    @pytest.mark.parametrize(
        ("content", "note"),
        [
            (b"no zip", "not a readable zip"),
            (zipped({"main.html": "x"}), "no Markdown"),
            (zipped({"full.md": " "}), "no text"),
            (zipped({"full.md": "## 环境异常\n\n当前环境异常，完成验证后即可继续访问。"}), "only a notice"),
        ],
        ids=["broken", "bare", "empty", "wall"],
    )
    def test_a_worthless_result_is_a_failure(self, content, note):
        self.mineru.storage.routes["/result.zip"] = content
        assert note in notes(self.forced())
        assert not listing(Path())
