"""The readers of sitemaps and of generators' indexes, without a crawl."""

import asyncio
import base64
import gzip
import zlib

import pytest

from webtoskill.discovery.lists import inventories, sitemaps
from webtoskill.discovery.lists.site_lists import moved_to_root

ROOT = "https://example.com/docs/"
ENTRY = f"<url><loc>{ROOT}a</loc></url>"
WHOLE = f"<urlset>{ENTRY}{ENTRY}</urlset>".encode()


@pytest.mark.parametrize(
    ("body", "is_whole"),
    [
        (WHOLE, True),
        (gzip.compress(WHOLE), True),
        (f"{ROOT}a\r\n{ROOT}a\n".encode(), True),
        (WHOLE[:-20], False),
        (gzip.compress(WHOLE)[:-8], False),
    ],
)
def test_a_sitemap_that_is_cut_short_still_gives_its_entries(body, is_whole):
    sitemap = sitemaps.parse(body, f"{ROOT}sitemap.xml")
    assert (sitemap.entries[0], sitemap.is_whole) == (f"{ROOT}a", is_whole)


@pytest.mark.parametrize("body", [b"", b"Busy", b"<html><body>Not found</body></html>", b"\x1f\x8bnonsense"])
def test_what_is_no_sitemap(body):
    assert sitemaps.parse(body, f"{ROOT}sitemap.xml") is None


@pytest.mark.parametrize(("extra", "is_whole"), [(0, True), (1, False)])
def test_a_packed_sitemap_is_unpacked_only_up_to_the_limit(monkeypatch, extra, is_whole):
    monkeypatch.setattr(sitemaps, "LARGEST_SITEMAP", len(WHOLE))
    assert sitemaps.parse(gzip.compress(WHOLE + b" " * extra), ROOT).is_whole is is_whole


@pytest.mark.parametrize(("known", "is_moved"), [("a", False), ("ab", True)])
def test_a_list_is_moved_to_the_root_on_two_matches(known, is_moved):
    listed = [f"https://example.com/build/{name}" for name in "abc"]
    moved = moved_to_root(listed, ROOT, {f"example.com/docs/{name}" for name in known})
    assert moved == ([ROOT + name for name in "abc"] if is_moved else listed)


SPHINX = '<script src="../_static/documentation_options.js?v=1"></script>'
INVENTORY = b"# Sphinx inventory version 2\n# Project: A\n# Version: 1\n# zlib\n" + zlib.compress(
    b"a std:doc -1 a.html A\nrun py:function 1 a.html#$ -\nb/c std:doc -1 b/c.html C\ngenindex std:label -1 genindex.html I\n"
)
ROWS = b'{"rows":[{"name":"A","url":"a.html"},{"name":"C","url":"b/c.html#run"}]}'
TYPEDOC = '<script async src="../assets/search.js" id="tsd-search-script"></script>'
DOXYGEN = '<meta name="generator" content="Doxygen 1.9.4"/><script src="../%s"></script>'
LOCATIONS = b'{"docs":[{"location":"a.html","text":"\\"location\\": \\"no\\""},{"location":"b\\/c.html#part"}]}'


@pytest.mark.parametrize(
    ("html", "files"),
    [
        (SPHINX, {"objects.inv": INVENTORY}),
        (SPHINX, {"searchindex.js": b'Search.setIndex({"docnames":["a","b/c"],"terms":{}})'}),
        ('<meta name="generator" content="mkdocs-1.6.1"><script>{"base": ".."}</script>', {"search/search_index.json": LOCATIONS}),
        ('<meta name="generator" content="zensical-0.1"><script>{"base":".."}</script>', {"search.json": LOCATIONS}),
        ('<!-- Book generated using mdBook --><script>const path_to_root = "../";</script>', {"searchindex.js": b'{"doc_urls":["a.html#a","b/c.html"],"body":"x.html"}'}),
        (TYPEDOC, {"assets/search.js": b'window.searchData = "%s";' % base64.b64encode(zlib.compress(ROWS))}),
        (TYPEDOC, {"assets/navigation.js": b'window.navigationData = "data:application/octet-stream;base64,%s"' % base64.b64encode(gzip.compress(ROWS))}),
        (TYPEDOC, {"assets/search.js": b'window.searchData = JSON.parse("%s");' % ROWS.replace(b'"', b'\\"')}),
        (DOXYGEN % "navtreedata.js", {"navtreedata.js": b'var NAVTREE = [["A", "a.html"]]; var NAVTREEINDEX = ["a.html"];', "navtreeindex0.js": b'{"b/c.html#x":[0]}'}),
        (DOXYGEN % "menudata.js", {"menudata.js": b'{text:"A",url:"a.html"},{text:"C",url:"b/c.html#index_c"}'}),
        ('<meta name="docfx:rel" content="../">', {"index.json": b'{"1": {"href": "a.html"}, "2": {"href": "b/c.html"}}'}),
        ('<script src="../search_index.js"></script>', {"search_index.js": b"var index = " + LOCATIONS}),
    ],
)  # fmt: skip
def test_a_generators_index_names_its_pages(html, files):
    [(generator, folder)] = inventories.find(f"{ROOT}b/c.html", html, "https://example.com/")

    def pages(files):
        async def get(name):
            return files.get(name, b"")

        return set(asyncio.run(generator.read(inventories.Site(get, html, ".html"))))

    assert (folder, pages(files)) == (ROOT, {"a.html", "b/c.html"})
    for length in range(0, 200, 7):
        assert pages({name: body[:length] for name, body in files.items()}) <= {"a.html", "b/c.html"}


def test_a_page_that_names_no_generator_costs_no_request():
    assert inventories.find(ROOT, "<p>Sphinx, MkDocs and Doxygen write a search_index.json.</p>", ROOT) == []
