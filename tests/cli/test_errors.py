import shutil
import socket
import zipfile

import pytest

from webtoskill.errors import explain
from webtoskill.store import files

from support.crawls import manual, png, with_validator
from support.in_process import skill, webtoskill
from support.server import Reply, page, redirect

LOGIN = '<title>Sign in</title><h1>Sign in</h1><form><input name="user"><input type="password"><button>Sign in</button></form>'


def sentence(process):
    [line] = process.stderr.splitlines()
    assert process.stdout == ""
    return line


def test_a_bad_address(tmp_path):
    assert "is not a web address" in sentence(webtoskill("skill", "not an address", cwd=tmp_path, status=1))
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Reply(status=404), "HTTP 404"),
        (Reply(status=401), "login"),
        (redirect("/login"), "login"),
        (Reply("PK", headers={"Content-Type": "application/zip"}), "not HTML"),
    ],
)
def test_a_start_page_that_fails(serve, tmp_path, reply, cause):
    server = serve({"/docs/": reply, "/login": LOGIN})
    assert cause in sentence(skill(server, tmp_path, status=1).process)
    assert not list(tmp_path.rglob("*.zip"))
    server.routes |= manual("a")
    assert len(skill(server, tmp_path).rows) == 2  # the failure was not remembered


def test_a_dead_host(tmp_path):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        process = webtoskill("skill", f"127.0.0.1:{unused.getsockname()[1]}", cwd=tmp_path, status=1)
    assert "the connection was refused" in sentence(process)


def test_a_dead_proxy_is_named_as_the_cause(tmp_path):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        proxy = {"http_proxy": f"127.0.0.1:{unused.getsockname()[1]}"}
        process = webtoskill("skill", "http://docs.example/", cwd=tmp_path, env=proxy, status=1)
    assert "your proxy does not answer" in sentence(process)


def test_a_folder_that_cannot_be_written(serve, tmp_path):
    (tmp_path / "file").touch()
    server = serve(manual("a"))
    assert "Cannot write to" in sentence(skill(server, tmp_path / "file/task", status=1).process)
    assert server.seen == []


def test_a_failed_write_names_the_file_and_not_its_draft(tmp_path):
    with pytest.raises(OSError, match="too long") as raised:
        files.write(path := tmp_path / ("n" * 250), "text")
    assert explain(raised.value).startswith(f"Cannot write to {path} (")


def test_wrong_options_are_refused_before_the_crawl(serve, tmp_path):
    server = serve(manual("a"))
    assert "name" in sentence(skill(server, tmp_path, "--name", "Not A Name", status=1).process)
    assert "--selector" in sentence(skill(server, tmp_path, "--selector", "div[", status=1).process)
    assert "--allow-host" in sentence(skill(server, tmp_path, "--allow-host", "a.corp,b.corp", status=1).process)
    assert "sometimes" in sentence(skill(server, tmp_path, env={"WEBTOSKILL_RENDER": "sometimes"}, status=1).process)
    assert server.seen == []


def test_a_task_folder_refuses_other_addresses(serve, tmp_path):
    server = serve(manual("a") | manual("b", root="/other/"))
    skill(server, tmp_path)
    assert "belongs to" in sentence(skill(server, tmp_path, start="/other/", status=1).process)
    shutil.rmtree(tmp_path / "crawl/.state")
    assert "belongs to" in sentence(skill(serve(manual("a")), tmp_path, status=1).process)
    skill(server, tmp_path)


def test_credentials_are_used_and_never_written(serve, tmp_path):
    def guarded(html):
        return lambda handler: (
            with_validator(html, 1)(handler)
            if handler.headers["Authorization"] == "Basic bWU6aHVudGVyMg=="
            else Reply(status=401)
        )

    server = serve({path: guarded(html) for path, html in manual("a").items()} | {"/docs/b": page("B")})
    process = webtoskill("skill", server.url("/docs/").replace("//", "//me:hunter2@"), cwd=tmp_path)
    [built] = tmp_path.rglob("*.zip")
    with zipfile.ZipFile(built) as archive:
        written = [archive.read(name) for name in archive.namelist()]
    written += [file.read_bytes() + bytes(file) for file in tmp_path.rglob("*") if file.is_file()]
    assert "Saved 2 pages" in process.stderr
    assert not any(
        secret in data for data in (*written, process.stderr.encode()) for secret in (b"hunter2", b"bWU6aHVudGVyMg")
    )


def test_prepare_says_that_the_list_holds_no_login(tmp_path):
    done = webtoskill("prepare", "--out", tmp_path / "list", "https://me:pw@docs.example/a", "https://docs.example/b")
    assert "WEBTOSKILL_LOGINS" in done.stderr
    assert (tmp_path / "list").read_text() == "https://docs.example/a\nhttps://docs.example/b\n"


def test_a_login_in_a_sites_own_addresses_is_dropped(serve, tmp_path):
    server = serve({"/docs/new": page("New")})
    origin = server.origin.replace("//", "//me:hunter2@")
    body = f'<p>See <a href="old">this</a>, <a href="{origin}/elsewhere">that</a> and <img src="{origin}/x.png"></p>'
    server.routes |= {"/docs/": page("Start", body), "/docs/old": redirect(f"{origin}/docs/new")}
    crawl = skill(server, tmp_path)
    assert crawl.paths == ["/docs/", "/docs/new"]
    assert not any(b"hunter2" in data for data in (*crawl.files().values(), (crawl.folder / "crawl.log").read_bytes()))


def test_the_stages_take_the_options_that_their_messages_name(serve, tmp_path):
    images = serve({"*": png()})
    figure = page("Figure", f'<p>See <img src="{images.url("/x.png")}" alt="X"></p>')
    server = serve(manual("a") | {"/docs/a": figure, "/robots.txt": "User-agent: *\nDisallow: /"})
    prepare = "prepare", "--out", tmp_path / "list", server.url("/docs/")
    assert "--ignore-robots" in webtoskill(*prepare, status=1).stderr
    webtoskill(*prepare, "--ignore-robots")
    crawl = "crawl", "--url-list", tmp_path / "list", "--out-dir", tmp_path
    assert "--allow-host" in webtoskill(*crawl).stderr
    assert "2 pages and 1 image" in webtoskill(*crawl, "--allow-host", images.origin).stderr
