"""Links land on the heading that GitHub would give them, wherever it stands."""

from webtoskill.portable.headings import headings

from support.content import page_of

PAGE = """<h1>T</h1><h2 id="setup">Setup</h2>
<ol><li id="first"><h3>Install</h3><p id="how">a</p></li><li id="plain">b</li><li><h3 id="again">Setup</h3></li></ol>
<blockquote><h4 id="why">Why</h4><ol><li><blockquote><h5 id="deep">Deep</h5></blockquote></li></ol></blockquote>
<p id="after">c</p><pre>- ## Install</pre><p>- ## Install</p><h2 id="last">Install</h2>"""


def test_ids_land_on_headings_in_list_items_and_quotes():
    anchors = page_of(PAGE).anchors
    assert [anchors[name] for name in ("first", "how", "again", "why", "deep")] == [
        *("install", "install", "setup-1", "why", "deep")
    ]


def test_a_nested_heading_ends_with_its_item_or_quote():
    anchors = page_of(PAGE).anchors
    assert anchors["plain"] == anchors["after"] == "setup"


def test_nested_headings_count_when_fragments_are_numbered():
    page = page_of(PAGE)
    assert page.anchors["last"] == "install-1"
    assert page.heading_ids["setup-1"] == "again"
    assert [slug for *_, slug in headings(page.markdown.split("\n"))] == ["t", "setup", "install-1"]
