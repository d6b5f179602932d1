"""Leaf pages that show little or nothing of the manual above them."""

import pytest

from support.crawls import manual
from support.in_process import prepare
from support.server import page


def prose(title, *links, head=""):
    return page(title, "".join(f'<p>More on {title} is <a href="{link}">here</a>.</p>' for link in links), head=head)


def test_a_chapters_front_page_shows_the_way_up(serve, tmp_path):
    routes = manual("a", "b", root="/tool/pumps/") | manual("c", "d", root="/tool/valves/")
    routes["/tool/pumps/"] = page("Pumps", links=["a", "b", "../valves/"])
    server = serve(routes)
    assert set(prepare(server, tmp_path, start="/tool/pumps/a").listed) == set(routes)
    assert server.paths.count("/tool/pumps/") == 1


BOOK = {
    "/book/": prose("Book", "pumps/", "valves/"),
    "/book/pumps/": prose("Pumps", "../", "seals/"),
    "/book/pumps/seals/": prose("Seals", "../", "a.html"),
    "/book/pumps/seals/a.html": prose("A", "./"),
    "/book/valves/": prose("Valves", "../"),
}


@pytest.mark.parametrize("start", ["/book/pumps/seals/a.html", "/book/pumps/"])
def test_links_up_lead_to_the_top(serve, tmp_path, start):
    assert set(prepare(serve(BOOK), tmp_path, start=start).listed) == set(BOOK)


def test_a_home_page_of_another_build_is_not_the_top(serve, tmp_path):
    home = prose("Home", "book/", "cats.html", head='<link rel="stylesheet" href="home.css">')
    routes = BOOK | {"/": home, "/cats.html": page("Cats"), "/book/": prose("Book", "../", "pumps/", "valves/")}
    assert set(prepare(serve(routes), tmp_path, start="/book/pumps/").listed) == set(BOOK)


def test_a_folder_is_described_by_the_page_of_its_name(serve, tmp_path):
    routes = {
        "/tool/": prose("Modules", "net.html", "files.html"),
        "/tool/files.html": prose("Files", "./"),
        "/tool/net.html": prose("Net", "./", "net/mail.html"),
        "/tool/net/mail.html": prose("Mail", "../net.html", "mail/a.html", "mail/b.html"),
        "/tool/net/mail/a.html": prose("A", "../mail.html", "b.html"),
        "/tool/net/mail/b.html": prose("B", "../mail.html"),
    }
    assert set(prepare(serve(routes), tmp_path, start="/tool/net/mail/a.html").listed) == set(routes)


LOOSE = {"/tool/src/a.html": prose("Source of A", "b.html"), "/tool/src/b.html": page("Source of B")}


@pytest.mark.parametrize("names", ["ab", "abc"])
def test_loose_pages_belong_to_a_manual_of_three_pages_above(serve, tmp_path, names):
    routes = {f"/tool/{name}.html": prose(name, "src/a.html") for name in names} | LOOSE
    routes["/tool/"] = prose("Tool", *(f"{name}.html" for name in names))
    listed = prepare(serve(routes), tmp_path, start="/tool/src/a.html").listed
    assert set(listed) == set(routes if names == "abc" else LOOSE)


def test_loose_pages_do_not_belong_to_a_list_of_projects(serve, tmp_path):
    projects = prose("Projects", "src/a.html", "other/", "about.html", "news.html", "contact.html")
    routes = LOOSE | {"/tool/": projects, "/tool/other/": page("Other")}
    assert prepare(serve(routes), tmp_path, start="/tool/src/a.html").listed == list(LOOSE)
