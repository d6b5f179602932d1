import gzip

import pytest

from support.in_process import crawl_list
from support.prose import article, prose
from support.server import Reply

WHOLE = article("long", prose("long", 900))


def chunked(body):
    def answer(handler):
        head = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nTransfer-Encoding: chunked\r\n\r\n"
        handler.wfile.write(head + b"%x\r\n%s\r\n0\r\n\r\n" % (len(body), body.encode()))

    return answer


def compressed(data):
    return Reply(data, headers={"Content-Encoding": "gzip"})


@pytest.mark.parametrize(
    "cut",
    [
        chunked(WHOLE[:3000]),
        compressed(gzip.compress(WHOLE[:3000].encode())),
        compressed(gzip.compress(WHOLE.encode())[:2000]),
    ],
)
def test_a_page_cut_short_is_fetched_again_and_else_never_passes_for_whole(serve, tmp_path, cut):
    routes = {"/first": article("first"), "/once": [cut, WHOLE], "/always": cut}
    crawl = crawl_list(serve(dict(routes)), tmp_path, routes)
    assert prose("long", 900) in crawl.markdown("/once") and not crawl.row("/once")["partial"]
    assert "/always" not in crawl.paths or crawl.row("/always")["partial"]


def test_a_site_that_leaves_out_closing_tags_is_asked_twice_only_once(serve, tmp_path):
    routes = {f"/{name}": chunked(article(name).removesuffix("</body></html>")) for name in "abc"}
    server = serve(routes)
    assert [row["partial"] for row in crawl_list(server, tmp_path, routes).rows] == [False] * 3
    assert server.paths == ["/a", "/a", "/b", "/c"]


def test_a_compressed_file_that_is_cut_short_is_fetched_again_and_else_fails(serve, tmp_path):
    packed, headers = gzip.compress(prose("long", 900).encode()), {"Content-Type": "text/markdown"}
    whole, cut = (Reply(data, headers=headers | {"Content-Encoding": "gzip"}) for data in (packed, packed[:2000]))
    routes = {"/once.md": [cut, whole], "/always.md": cut}
    crawl = crawl_list(serve(dict(routes)), tmp_path, routes)
    assert prose("long", 900) in crawl.markdown("/once.md")
    assert [event["reason"] for event in crawl.events("page.failed")] == ["network error"]
