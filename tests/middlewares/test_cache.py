import gzip

import pytest

from support.in_process import build
from support.prose import site, validated
from support.server import Reply


@pytest.mark.parametrize("by_redirect", [False, True])
def test_a_resumed_run_gets_its_cookies_again_and_stores_none(serve, tmp_path, by_redirect):
    def guarded(body, refusal=None):
        refusal = refusal or Reply(status=403)
        return lambda handler: body if "visit=k7Qw2Z" in handler.headers.get("Cookie", "") else refusal

    pages = site(*"abcdefgh")
    server = serve({path: guarded(body) for path, body in pages.items()})
    headers = {"Set-Cookie": "visit=k7Qw2Z; Path=/", "Location": "/docs/"}
    server.routes["/docs/"] = guarded(pages["/docs/"], Reply(pages["/docs/"], 302 if by_redirect else 200, headers))
    assert build(server, tmp_path, {"CLOSESPIDER_PAGECOUNT": 7 + by_redirect}).result.error
    assert len(build(server, tmp_path).rows) == 9
    assert server.paths.count("/docs/a") == 1
    assert not any(b"k7Qw2Z" in file.read_bytes() for file in tmp_path.rglob("*") if file.is_file())


def test_fresh_sends_no_validators(serve, tmp_path):
    server = serve(validated(site("a", "b")))
    build(server, tmp_path)
    build(server, tmp_path, fresh=True)
    assert not any("if-none-match" in request.headers for request in server.seen)


def test_a_token_that_the_site_repeats_in_a_header_or_a_packed_sitemap_is_not_stored(serve, tmp_path):
    token = "k7Qw2ZxP9vLm4RtY8bNc"
    routes = {
        "/docs/": Reply(site()["/docs/"], headers={"ETag": f'"1-{token}"'}),
        "/docs/a": site("a")["/docs/a"],
        "/sitemap.xml": gzip.compress(f"<urlset><loc>/docs/a?preview={token}</loc></urlset>".encode()),
    }
    assert build(server := serve(routes), tmp_path, start=f"/docs/?preview={token}").paths == ["/docs/", "/docs/a"]
    assert f"/docs/a?preview={token}" in server.paths
    assert not any(token.encode() in file.read_bytes() for file in tmp_path.rglob("*") if file.is_file())
