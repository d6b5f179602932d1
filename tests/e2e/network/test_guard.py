"""The address rule, credentials, TLS and proxies, for plain and rendered requests, on two loopback ports."""

from itertools import product

from support.commands import webtoskill
from support.downloads import Downloader
from support.replicas import png
from support.server import Handler, Reply, page, redirect

LOGIN = "Basic dXNlcjpwQHNz"  # user:p@ss
ASKS = Reply("Who?", 407, {"Proxy-Authenticate": 'Basic realm="company"'})
BOTH_WAYS = (False, True)


def test_another_port_is_refused_directly_and_by_redirect(serve):
    inner = serve({"/": page("Secret")})
    site = serve({"/hop": redirect(inner.url()), "/script": f"<script>location = '{inner.url()}'</script>"})
    by_name = f"localhost:{inner.server_port}"
    with Downloader([site.url()]) as downloader:
        for render in BOTH_WAYS:
            for url in (inner.url(), site.url("/hop"), f"http://{by_name}/"):
                assert downloader.get(url, render=render).error == "AddressRefused"
        result = downloader.render(site.url("/script"))
    assert (result.error, result.refused) == ("AddressRefused", [f"127.0.0.1:{inner.server_port}", by_name])
    assert inner.seen == []


def test_nothing_in_a_rendered_page_reaches_another_port(serve, tmp_path):
    inner = serve({"*": "Secret"})
    inner.verify_request = lambda link, client: inner.seen.append(client)
    secret = tmp_path / "secret.html"
    secret.write_text("Secret")
    url = inner.url("/")
    body = f"""<p>Text</p><img src={url}><img src=/hop><iframe src={url}></iframe>
      <iframe src={secret.as_uri()}></iframe>
      <script src={url}></script><link rel=stylesheet href={url}><link rel=preconnect href={url}>
      <a id=a target=_blank href={url}></a>
      <script>fetch('{url}'); fetch('https{url[4:]}'); navigator.sendBeacon('{url}'); new WebSocket('ws{url[4:]}');
      new EventSource('{url}'); new Worker('/worker.js'); a.click()</script>"""
    worker = f"fetch('{url}').finally(() => postMessage(1))"
    site = serve({"/": page("Page", body), "/hop": redirect(url), "/worker.js": worker})
    with Downloader([site.url()]) as downloader:
        result = downloader.render(site.url())
    assert (result.status, result.refused) == (200, [f"127.0.0.1:{inner.server_port}"])
    assert "Secret" not in result.text
    assert inner.seen == []


def test_only_http_is_fetched(tmp_path):
    (tmp_path / "secret").write_text("Secret")
    with Downloader() as downloader:
        for url in ((tmp_path / "secret").as_uri(), "data:,Secret"):
            assert [downloader.get(url, render=render).error for render in BOTH_WAYS] == ["AddressRefused"] * 2


def test_credentials_go_to_their_origin_only(serve):
    other = serve({"*": page("Other")})
    body = f"<p>Text</p><script src=/a.js></script><script src={other.url('/b.js')}></script><script src=/hop></script>"
    site = serve({"/": page("Page", body), "/a.js": "", "/hop": redirect(other.url())})
    allowed = [f"127.0.0.1:{other.server_port}"]
    with Downloader([site.url().replace("//", "//user:p%40ss@")], allowed) as downloader:
        for render in BOTH_WAYS:
            assert downloader.get(site.url(), render=render).status == 200
            assert downloader.get(site.url("/hop"), render=render).url == other.url()
    assert {"/a.js", "/b.js"} <= {*site.paths, *other.paths}
    assert {seen.headers.get("authorization") for seen in site.seen} == {LOGIN}
    assert {seen.headers.get("authorization") for seen in other.seen} == {None}


def test_http_goes_through_the_users_proxy_unless_exempt(serve):
    direct = serve({"/": page("Direct")})
    tracked = page("Proxied", head="<script src=http://www.google-analytics.com/a.js></script>")
    proxy = serve({"docs.example/": tracked, "docs.example/out": redirect(direct.url())})
    env = {"http_proxy": f"http://user:p%40ss@127.0.0.1:{proxy.server_port}", "no_proxy": "127.0.0.1"}
    with Downloader(["http://docs.example/", direct.url()], env=env) as downloader:
        for render in BOTH_WAYS:
            titles = [
                downloader.get(f"http://docs.example/{path}", render=render).css("h1::text").get()
                for path in ("", "out")
            ]
            assert titles == ["Proxied", "Direct"]
    assert {(seen.host, seen.headers["proxy-authorization"]) for seen in proxy.seen} == {("docs.example", LOGIN)}
    assert not any("proxy-authorization" in seen.headers for seen in direct.seen)


def test_https_goes_through_a_tunnel(secure, tunnel):
    env = secure.env | {"https_proxy": f"user:p%40ss@127.0.0.1:{tunnel.server_port}"}
    with Downloader(["https://docs.example/"], env=env) as downloader:
        for render in BOTH_WAYS:
            assert downloader.get("https://docs.example/", render=render).css("h1::text").get() == "Secure"
    assert set(tunnel.tunnels) == {("docs.example:443", LOGIN)}
    assert not any("proxy-authorization" in seen.headers for seen in secure.site.seen)


def test_all_proxy_is_used_and_a_proxys_407_has_one_sentence(serve, tmp_path):
    class Guarded(Handler):
        def do_CONNECT(self):
            self.answer(ASKS, "/")

    proxy = serve({"docs.example/": page("Proxied"), "docs.example/guarded": ASKS})
    proxy.RequestHandlerClass = Guarded
    for url, render in product(("http://docs.example/guarded", "https://docs.example/"), ("never", "always")):
        said = webtoskill(
            "extract", url, "--render", render, env={"all_proxy": proxy.origin}, cwd=tmp_path, status=1
        ).stdout
        assert "HTTP 407: your proxy needs a login; write it as" in said
    with Downloader(["http://docs.example/"], env={"ALL_PROXY": proxy.origin}) as downloader:
        downloader.render("http://docs.example/guarded")
        assert [downloader.get("http://docs.example/", render=render).status for render in BOTH_WAYS] == [200, 200]


def test_a_socks_proxy_in_all_proxy_is_refused_by_name(serve, tmp_path):
    site = serve({"/": page("Direct")})
    env = {"all_proxy": f"socks5://127.0.0.1:{site.server_port}", "no_proxy": ""}
    assert "all_proxy is not an HTTP proxy" in webtoskill("skill", site.url(), env=env, cwd=tmp_path, status=1).stderr
    assert site.seen == []


def test_host_names_use_idna_2008(serve, tmp_path):
    host = "xn--fa-hia.example"
    moved = redirect("http://faß.example/new".encode().decode("latin-1"))
    routes = {
        f"{host}/": moved,
        f"{host}/new": page("New", '<p>Text <img src="http://faß.example/a.png"></p>'),
        f"{host}/a.png": png(),
    }
    proxy = serve(routes)
    webtoskill("skill", "http://faß.example/", env={"http_proxy": proxy.origin}, cwd=tmp_path)
    assert {seen.host for seen in proxy.seen} == {host}
    assert "/a.png" in proxy.paths
