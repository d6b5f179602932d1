"""Tokens, passwords and headers reach their own origin, and nothing else."""

import zipfile
from urllib.parse import urlsplit

import pytest

from support.commands import PROJECT, run, webtoskill
from support.replicas import png
from support.server import Reply, page, redirect

SECRET = "k7Qw2ZxP9vLm4RtY8bNc"
both_ways = pytest.mark.parametrize("render", ["auto", "always"])


def written(folder):
    """The name and the content of everything below a folder, zips unpacked."""
    found = []
    for path in folder.rglob("*"):
        found.append(path.name.encode() + (path.read_bytes() if path.is_file() else b""))
        if path.suffix == ".zip":
            with zipfile.ZipFile(path) as archive:
                found += map(archive.read, archive.namelist())
    return b"".join(found).lower()


def private(reply):
    return lambda request: reply if SECRET in f"{request.path} {request.headers}" else Reply("Sign in", 401)


def manual(serve, query=""):
    """Three private pages that repeat the secret, and the other origin that they lead to."""
    other = serve({"*": png(), "/out": page("Outside"), "/a.js": ""})
    links = [f"/docs/{name}{query}" for name in ("", "second", "third")]
    body = (
        f'<p>Your key is {SECRET}, as ever.</p><img alt=a src="/docs/own.png"><img alt=b src="/docs/hop.png">'
        f'<img alt=c src="{other.url("/c.png")}"><script src="{other.url("/a.js")}"></script><script src=/docs/hop.png></script>'
    )
    routes = {
        urlsplit(link).path: page(f"Topic{number}", f"<p>About topic {number}.</p>{body}", links)
        for number, link in enumerate(links)
    }
    routes |= {"/docs/own.png": png(7), "/docs/hop.png": redirect(other.url("/b.png"))}
    return serve({path: private(reply) for path, reply in routes.items()}), other


def assert_kept_secret(done, folder, other):
    assert SECRET.lower().encode() not in written(folder) + (done.stdout + done.stderr).lower().encode()
    assert SECRET not in str(other.seen)


@both_ways
@pytest.mark.parametrize("way", ["query", "cookie", "variable"])
def test_a_private_manual(serve, tmp_path, render, way):
    query = f"?access_token={SECRET}" * (way == "query")
    site, other = manual(serve, query)
    header = ["--header", f"Cookie: visit={SECRET}"] * (way == "cookie")
    env = {"WEBTOSKILL_HEADERS": f"X-Api-Key: {SECRET}"} if way == "variable" else {}
    options = ["--render", render, "--allow-host", other.origin, *header]
    done = webtoskill("skill", site.url(f"/docs/{query}"), *options, cwd=tmp_path, env=env)
    assert len(list(tmp_path.glob("output/*/crawl/markdown/*.md"))) == 3
    assert png(7).lower() in written(tmp_path)
    assert {"/b.png", "/c.png"} <= set(other.paths)
    assert_kept_secret(done, tmp_path, other)


@pytest.mark.parametrize(
    "command", [["docs"], ["mirror", "--delay", "0"], ["extract"], ["prepare", "--out", "urls.txt"]]
)
def test_the_other_commands(serve, tmp_path, command):
    site, other = manual(serve)
    done = webtoskill(
        *command, site.url(f"/docs/?token={SECRET}"), cwd=tmp_path, env={"WEBTOSKILL_HEADERS": "X-Team: green"}
    )
    assert b"topic" in written(tmp_path)
    assert {seen.headers["x-team"] for seen in site.seen} == {"green"}
    assert_kept_secret(done, tmp_path, other)


def test_a_list_of_signed_urls(serve, tmp_path):
    def signed(name, reply):
        return lambda request: (
            reply if request.path.endswith(f"?Expires=9&Signature={name}{SECRET}") else Reply("No", 403)
        )

    routes = {
        f"/{name}": signed(name, page(name, f"<p>About {name}.</p><img alt=a src=/open.png>"))
        for name in ("one", "two")
    }
    site = serve(routes | {"/open.png": lambda request: Reply("No", 403) if "?" in request.path else png(7)})
    names = ("one", "two", "gone")
    (tmp_path / "urls.txt").write_text(
        "".join(site.url(f"/{name}?Expires=9&Signature={name}{SECRET}\n") for name in names)
    )
    done = webtoskill("crawl", "--url-list", "urls.txt", "--out-dir", "out", cwd=tmp_path)
    assert len(list(tmp_path.glob("out/markdown/*.md"))) == 2
    assert png(7).lower() in written(tmp_path)
    assert SECRET in (tmp_path / "urls.txt").read_text()
    (tmp_path / "urls.txt").unlink()
    assert_kept_secret(done, tmp_path, serve({}))


def test_a_site_that_trades_the_token_for_a_cookie(serve, tmp_path):
    def trade(request):
        if SECRET in request.path:
            return Reply("", 302, {"Location": "/docs/", "Set-Cookie": f"visit={SECRET}"})
        return private(page("Inside"))(request)

    done = webtoskill("skill", serve({"/docs/": trade}).url(f"/docs/?token={SECRET}"), cwd=tmp_path)
    assert_kept_secret(done, tmp_path, serve({}))


def test_a_redirect_that_drops_the_token_by_accident(serve, tmp_path):
    site = serve({"/docs": redirect("/docs/", 301), "/docs/": private(page("Inside"))})
    assert "Inside" in webtoskill("extract", site.url(f"/docs?token={SECRET}"), cwd=tmp_path).stdout


def test_the_spiders_log_shows_no_secret(serve, tmp_path):
    site, other = manual(serve, f"?token={SECRET}")
    site.routes["/docs/third"] = page("Large", "<p>word</p>" * 2000)
    settings = ["-s", "LOG_LEVEL=DEBUG", "-s", "DOWNLOAD_MAXSIZE=10000", "-a", f"task_dir={tmp_path}"]
    done = run("scrapy", "crawl", "pages", "-a", f"url={site.url(f'/docs/?token={SECRET}')}", *settings, cwd=PROJECT)
    assert "max size" in done.stderr
    assert_kept_secret(done, tmp_path, other)


@pytest.mark.parametrize("command", ["skill", "docs", "extract"])
def test_a_failure_shows_no_secret(serve, tmp_path, command):
    site = serve({"*": lambda request: redirect(request.path)})
    for url in (site.url(f"/?token={SECRET}"), site.url().replace("//", f"//bob:{SECRET}#x@")):
        assert_kept_secret(webtoskill(command, url, cwd=tmp_path, status=1), tmp_path, serve({}))


ROUTED_APP = """<title>Acme</title><nav><a href="#/one">One</a> <a href="#/two">Two</a></nav><main></main><script>
onhashchange = onload = async () => {
  const [route, query] = location.hash.slice(2).split("?");
  document.querySelector("main").innerHTML = await (await fetch(`/api/${route}?${query}`)).text();
};
</script>"""


def test_a_token_in_a_hash_route_opens_every_route_and_is_written_nowhere(serve, tmp_path):
    texts = {f"/api/{name}": private(f"<h1>{name}</h1><p>Private words of part {name}.</p>") for name in ("one", "two")}
    site, other = serve({"/": ROUTED_APP, **texts}), serve({})
    done = webtoskill("skill", site.url(f"/#/one?token={SECRET}"), cwd=tmp_path)
    assert all(f"private words of part {name}".encode() in written(tmp_path) for name in ("one", "two"))
    assert_kept_secret(done, tmp_path, other)


def test_routes_that_differ_only_in_their_tokens_stay_two_pages(serve, tmp_path):
    tokens = {SECRET: "first", SECRET[::-1]: "second"}
    share = {"/api/share": lambda request: f"<h1>Shared</h1><p>The {tokens[request.path.split('=')[1]]} share.</p>"}
    site, other = serve({"/": ROUTED_APP, **share}), serve({})
    done = webtoskill("skill", *(site.url(f"/#/share?token={token}") for token in tokens), cwd=tmp_path)
    assert all(f"the {name} share".encode() in written(tmp_path) for name in tokens.values())
    assert_kept_secret(done, tmp_path, other)
