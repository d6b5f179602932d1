"""Sitemaps and `llms.txt` that were built for another place than the one they are served from."""

import gzip

import pytest

from support.crawls import manual, prepare
from support.server import page


def sitemap(base, *names):
    return "<urlset>" + "".join(f"<url><loc>{base}{name}</loc></url>" for name in names) + "</urlset>"


NAMES = ("a.html", "b.html", "unlinked.html")


@pytest.mark.parametrize(
    "lists",
    [
        {"/docs/sitemap.xml": sitemap("https://example.com/", *NAMES)},
        {"/docs/sitemap.xml": sitemap("https://example.com/team/project/", *NAMES)},
        {
            "/sitemap.xml": sitemap("https://example.com/", "pricing"),
            "/docs/sitemap.xml.gz": gzip.compress(sitemap("https://example.com/docs/", *NAMES).encode()),
        },
        {"/llms.txt": "- [A](/docs/a.md)\n- [More](/docs/unlinked.md): notes"},
        {"/llms.txt": "".join(f"- [Page](https://example.com/docs/{name}.md)\n" for name in NAMES)},
    ],
)
def test_an_unlinked_page_is_found(serve, tmp_path, lists):
    server = serve(manual("a.html", "b.html") | {"/docs/unlinked.html": page("Unlinked")} | lists)
    assert prepare(server, tmp_path).listed == ["/docs/", *(f"/docs/{name}" for name in NAMES)]


def test_the_list_of_another_part_of_the_site_is_not_moved(serve, tmp_path):
    server = serve(manual("a.html") | {"/sitemap.xml": sitemap("https://example.com/shop/", "", "cart", "shoes")})
    prepare(server, tmp_path)
    assert not [path for path in server.paths if "shoes" in path]
