import base64
import re

import pytest

from support.crawls import png
from support.in_process import crawl_list, webtoskill
from support.server import Reply, page, redirect

SIGNED = "/signed?b=%2f%7E+&a=1&X-Amz-Signature=ab%3D"


def test_images_are_saved_once_by_content_and_failures_keep_their_link(serve, tmp_path):
    sources = [
        "/one.png",
        "/copy.png",
        SIGNED.replace("&", "&amp;"),
        f"data:image/png;base64,{base64.b64encode(png(3)).decode()}",
        "/gone.png",
        "/error.png",
        "/large.png",
    ]
    figures = "".join(f'<p><img src="{source}" alt="Figure"></p>' for source in sources)
    server = serve(
        {
            "/a": page("A", figures),
            "/b": page("B", '<p>Again: <img src="one.png" alt="Figure"></p>'),
            "/one.png": [Reply(status=503), png(1)],
            "/copy.png": png(1),
            "/signed": Reply(png(2), headers={"Content-Type": "application/octet-stream"}),
            "/error.png": "<html><body>No hotlinking <svg></svg></body></html>",
            "/large.png": png(4) + bytes(2000),
        }
    )
    crawl = crawl_list(server, tmp_path, ["/a", "/b"], {"WEBTOSKILL_IMAGE_MAXSIZE": 1000})
    targets = re.findall(r"!\[Figure\]\((.*)\)", crawl.markdown("/a"))
    assert [(tmp_path / "markdown" / target).read_bytes() for target in targets[:4]] == [png(1), png(1), png(2), png(3)]
    assert targets[4:] == [server.url(source) for source in sources[4:]]
    assert (crawl.done["images"], crawl.done["images_failed"], crawl.done["failed"]) == (3, 3, 0)
    assert SIGNED in server.paths
    assert next(request for request in server.seen if request.path == "/copy.png").headers["referer"] == server.url(
        "/a"
    )
    assert f'src="{targets[0]}"' in (tmp_path / crawl.row("/b")["html_path"]).read_text()


def test_a_drawing_loses_its_scripts(serve, tmp_path):
    drawing = '<svg xmlns="http://www.w3.org/2000/svg" onload="x()"><script>x()</script><text>Flow</text></svg>'
    crawl_list(serve({"/a": page("A", '<p>See <img src="d.svg" alt="Flow"></p>'), "/d.svg": drawing}), tmp_path, ["/a"])
    [saved] = (tmp_path / "images").iterdir()
    assert saved.read_text() == '<svg xmlns="http://www.w3.org/2000/svg"><text>Flow</text></svg>'


def test_a_page_cannot_reach_another_port(serve, tmp_path):
    private = serve({"*": png()})
    crawl = crawl_list(
        serve({"/a": page("A", f'<p>See <img src="{private.url("/x.png")}" alt="X"></p>')}), tmp_path, ["/a"]
    )
    assert private.seen == []
    assert crawl.done["refused_hosts"] == [private.origin.removeprefix("http://")]


def test_a_redirected_image_keeps_its_referer_and_its_last_good_copy(serve, tmp_path, caplog):
    server = serve(
        {
            "/a": page("A", '<p>See <img src="old.png" alt="X"></p>'),
            "/old.png": redirect("/new.png"),
            "/new.png": lambda handler: png() if handler.headers["Referer"] else Reply(status=403),
        }
    )
    crawl = crawl_list(server, tmp_path, ["/a"])
    assert crawl.done["images"] == 1
    assert "WARNING" not in caplog.text
    for fault in (Reply(status=503), Reply("<h1>One moment</h1>", headers={"Content-Type": "text/html"})):
        server.routes["/old.png"] = fault
        assert crawl_list(server, tmp_path, ["/a"]).done["images"] == 1


def test_images_follow_the_referrer_policy(serve, tmp_path):
    other = serve({"/hop.png": redirect("/landed.png"), "*": png()})
    images = {
        "/default": f'<img src="own.png"><img src="{other.url("/far.png")}"><img src="away.png"><img src="shy.png">',
        "/header": '<img src="by-header.png"><img src="by-attribute.png" referrerpolicy="origin">',
        "/meta": f'<img src="by-meta.png" referrerpolicy="nonsense"><img src="{other.url("/hop.png")}" referrerpolicy="unsafe-url">',
    }
    routes = {path: page(path, f"<p>On {path}: {markup}</p>") for path, markup in images.items()}
    routes["/header"] = Reply(
        routes["/header"], headers={"Content-Type": "text/html", "Referrer-Policy": "origin, no-referrer"}
    )
    routes["/meta"] = routes["/meta"].replace("<p>", '<meta name="referrer" content="never"><p>')
    routes["/away.png"] = redirect(other.url("/arrived.png"))
    routes["/shy.png"] = Reply(status=302, headers={"Location": "/unnamed.png", "Referrer-Policy": "no-referrer"})
    server = serve({**routes, "*": png()})
    pages = [server.url(path) for path in ("/default?bench=north", "/header", "/meta")]
    webtoskill("skill", *pages, "--task-dir", tmp_path, "--allow-host", other.origin.removeprefix("http://"))

    told = {request.path: request.headers.get("referer") for request in server.seen + other.seen}
    assert told["/own.png"] == told["/away.png"] == server.url("/default?bench=north")
    assert {told[f"/{name}.png"] for name in ("far", "arrived", "by-attribute", "hop", "landed")} == {server.url("/")}
    assert {told[f"/{name}.png"] for name in ("by-header", "by-meta", "unnamed")} == {None}


@pytest.mark.parametrize(
    ("routes", "are_kept"),
    [
        ({"/1.png": redirect("/no-hotlinks.png"), "/2.png": redirect("/no-hotlinks.png")}, True),
        ({"/1.png": png(9), "/2.png": png(9)}, True),
        ({"/1.png": redirect("/nowhere")}, True),
        ({"/1.png": png(8), "/2.png": png(9)}, False),
        ({"/1.png": png(2)}, False),
    ],
)
def test_a_placeholder_does_not_replace_images_that_differed(serve, tmp_path, routes, are_kept):
    figures = page("A", '<p>See <img src="1.png" alt="X"> and <img src="2.png" alt="Y"></p>')
    server = serve({"/a": figures, "/1.png": png(1), "/2.png": png(2), "/no-hotlinks.png": png(9)})
    before = crawl_list(server, tmp_path, ["/a"]).files()
    server.routes |= routes
    for _ in range(2):
        assert (crawl_list(server, tmp_path, ["/a"]).files() == before) == are_kept


def test_a_host_that_refuses_every_image_is_left_alone(serve, tmp_path):
    figures = "".join(f'<img src="{number}.png" alt="X">' for number in range(30))
    server = serve({"/a": page("A", f"<p>See {figures}</p>"), "*": Reply(status=429)})
    assert crawl_list(server, tmp_path, ["/a"]).done["images_failed"] == 30
    assert len(set(server.paths)) < 10
