import pytest

from webtoskill.content.dom.document import parse
from webtoskill.content.navigation.links import survey
from webtoskill.profiles import Profile

DOCS = "https://example.com/docs/"


def surveyed(body, url=DOCS):
    return survey(parse(f"<body>{body}</body>", url), Profile())


def links(body, url=DOCS):
    return [link.removeprefix(DOCS) for link in surveyed(body, url).addresses]


def select(*values, attributes=""):
    return (
        f"<select {attributes}>" + "".join(f'<option value="{value}">Choice</option>' for value in values) + "</select>"
    )


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ('<sl-button size="small" href="a">A</sl-button><x-card data-href="">B</x-card>', ["a"]),
        (select("", "/docs/a", "b.html"), ["a", "b.html"]),
        (select("a", "b", "-1", attributes='onchange="location.href = this.options[this.selectedIndex].value"'), ["a", "b"]),
        (select("a", "b", attributes="onchange=\"location = '/v/' + this.value\""), []),
        (select("Europe/Kyiv", "text/html", "/tmp"), []),
        (f'<form>{select("/tmp", "/var", attributes="name=folder")}</form>', []),
    ],
)  # fmt: skip
def test_a_select_is_a_menu_if_its_values_are_urls(body, expected):
    assert links(body) == expected


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ('<a href="#/a">A</a><a href="#!/b">B</a><a href="#!c">C</a>', ["#/a", "#!/b", "#!c"]),
        ('<a href="#!">Open</a><a href="#part">Part</a><a href="#/pets">Pets</a><h2 id="/pets">Pets</h2>', []),
        ('<nav><a data-route href="#intro">A</a><a data-route href="#page=2">B</a></nav>', ["#intro", "#page=2"]),
        ('<a href="#/a?id=setup">A</a><a href="#/doc?id=12">B</a>', ["#/a", "#/doc?id=12"]),
    ],
)
def test_hash_routes(body, expected):
    assert links(body) == expected


@pytest.mark.parametrize(("heading", "expected"), [('<h2 id="a">A</h2>', []), ("", ["#/doc?id=a", "#/doc?id=b"])])
def test_an_id_in_a_route_is_a_page_if_it_names_no_heading(heading, expected):
    assert links(f'<a href="#/doc?id=a">A</a><a href="#/doc?id=b">B</a>{heading}', f"{DOCS}#/doc") == expected


def test_embedded_documents_are_links():
    body = '<embed src="a.pdf"><object data="b.pdf#page=2"></object><iframe src="/viewer.html?file=%2Fdocs%2Fc.pdf"></iframe>'
    assert links(body) == ["a.pdf", "b.pdf", "c.pdf"]


def test_links_to_other_hosts_are_counted():
    hrefs = ["https://example.org/a", "https://example.org/a#part", "//files.example.com/a.pdf", "mailto:a@example.org"]
    found = surveyed("".join(f'<a href="{href}">Link</a>' for href in hrefs))
    assert found.other_hosts == {"example.org": 1, "files.example.com": 1}
    assert found.documents_elsewhere == ["https://files.example.com/a.pdf"]
