"""The skill's fetch_rendered_html.py, as it is copied into a skill. `-S` hides Playwright from it."""

import gzip

import pytest

from webtoskill.outputs.skill.resources import scripts

from support.commands import run
from support.server import Reply, page, redirect

PLAIN, RENDERED = ["-S"], []
both_ways = pytest.mark.parametrize("way", [PLAIN, RENDERED], ids=["plain", "rendered"])


@pytest.fixture
def fetch(tmp_path):
    for name, content in scripts().items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content)
    return lambda way, *args, **options: run(
        "python", *way, tmp_path / "scripts/fetch_rendered_html.py", *args, **options
    )


def test_it_renders_when_it_can_and_says_when_it_cannot(fetch, serve):
    script = "<script>fetch('/data').then(r => r.text()).then(text => late.textContent = text)</script>"
    site = serve(
        {"/指南": page("安装", f"<pre class=x>a\n  &lt;b&gt;</pre><p id=late></p>{script}", ["/menu"]), "/data": "Late"}
    )
    url, content = site.url("/%E6%8C%87%E5%8D%97"), "<main><h1>安装</h1><pre>a\n  &lt;b&gt;</pre><p>%s</p></main>\n"
    assert fetch(RENDERED, site.url("/指南")).stdout == f"<!-- {url}: rendered -->\n" + content % "Late"
    notice, _, rest = fetch(PLAIN, url, env={"LC_ALL": "C"}).stdout.partition("\n")
    assert "plain, not rendered (Playwright is not installed)" in notice
    assert rest == content % ""
    assert "no browser was found" in fetch(RENDERED, url, env={"WEBTOSKILL_BROWSER": "/nowhere"}).stdout


def test_a_careless_server_and_an_ascii_locale_spoil_no_text(fetch, serve):
    headers = {"Content-Encoding": "gzip", "Content-Type": "text/html; charset=utf8mb4"}
    site = serve({"/指南": Reply(gzip.compress(page("安装").encode()), headers=headers)})
    assert "<h1>安装</h1>" in fetch(PLAIN, site.url("/指南"), env={"LC_ALL": "C", "PYTHONUTF8": "0"}).stdout


def test_the_output_is_bounded(fetch, serve):
    output = fetch(PLAIN, serve({"/": page("Long", "<p>word</p>" * 50_000)}).url()).stdout
    assert len(output) < 41_000
    assert "cut at 40000 of" in output


@both_ways
def test_it_follows_the_address_rule(fetch, serve, way):
    inner = serve({"/": page("Secret")})
    site = serve({"/": redirect(inner.url())})
    place = f"127.0.0.1:{inner.server_port}"
    assert f"--allow-host {place}" in fetch(way, site.url(), status=1, env={"no_proxy": "*"}).stderr
    assert inner.seen == []
    assert "Secret" in fetch(way, site.url().replace("//", "//user:hidden@"), "--allow-host", place).stdout
    assert not any("authorization" in seen.headers for seen in inner.seen)


@both_ways
def test_it_uses_the_proxy_and_verifies_tls(fetch, secure, tunnel, way):
    proxy = {"https_proxy": tunnel.origin}
    assert "<h1>Secure</h1>" in fetch(way, "docs.example", env=secure.env | proxy).stdout
    assert "issuer is not trusted" in fetch(way, "docs.example", env=proxy, status=1).stderr


@both_ways
@pytest.mark.parametrize(("path", "cause"), [("/gone", "404"), ("/a.zip", "not a page")])
def test_a_failure_is_one_line(fetch, serve, way, path, cause):
    done = fetch(way, serve({"/a.zip": "PK"}).url(path), status=1)
    assert (done.stdout, done.stderr.count("\n")) == ("", 1)
    assert cause in done.stderr


@both_ways
def test_it_runs_no_bot_check_and_shows_no_token(fetch, serve, way):
    solve = "<script>location = '/solved'</script>"
    anubis = page("Wait", solve, head='<script id="anubis_challenge" type="application/json">{}</script>')
    site = serve({"/a": anubis, "/b": Reply(page("Wait", solve), 403, {"cf-mitigated": "challenge"})})
    for path in ("/a", "/b"):
        said = fetch(way, site.url(f"{path}?token=hush"), status=1).stderr
        assert "bot check" in said
        assert "hush" not in said
    assert site.paths == ["/a?token=hush", "/b?token=hush"]
    assert {seen.headers["accept-language"] for seen in site.seen} == {"mul"}


@both_ways
def test_it_ends_in_time(fetch, serve, way):
    assert "Cannot fetch" in fetch(way, serve({"/": Reply(delay=600)}).url(), "--timeout", 1, status=1).stderr


def test_a_local_file_is_not_read(fetch, tmp_path):
    assert "http or https" in fetch(PLAIN, tmp_path.as_uri(), status=2).stderr
