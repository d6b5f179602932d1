import pytest

from webtoskill.content.dom.document import parse
from webtoskill.content.navigation.links import survey
from webtoskill.profiles import Profile

A, B, C = (f'<a href="{name.lower()}">{name}</a>' for name in "ABC")


def tree(markup):
    html = f"<header><nav><a href=1>1</a><a href=2>2</a><a href=3>3</a><a href=4>4</a></nav></header>{markup}<main><h1>T</h1></main>"
    menu = survey(parse(html, "https://example.com/docs/"), Profile()).menu
    return [(menu[entry.parent].label if entry.parent >= 0 else "", entry.label) for entry in menu]


@pytest.mark.parametrize(
    "markup",
    [
        f"<nav><ul><li>{A}</li><li>Group<ul><li>{B}</li><li>{C}</li></ul></li></ul></nav>",
        f"<div class=sidebar><ul><li>{A}</li></ul><p>Group</p><ul><li>{B}</li><li>{C}</li></ul></div>",
        f"<aside>{A}<details><summary>Group</summary><ul><li>{B}</li><li>{C}</li></ul></details></aside>",
        f"<section><aside>{A}<h3>Group</h3>{B}{C}</aside></section>",
        f"<aside>{A}<h3>Group</h3>{B}{C}</aside>",
        f"<aside><div class=item>{A}</div><section><div class=item>Group</div><div class=items><div>{B}</div><div>{C}</div></div></section></aside>",
        f"<nav><ul><li>{A}</li><li><label>Group</label><nav><label>Group</label><ul><li>{B}</li><li>{C}</li></ul></nav></li></ul></nav>",
    ],
)
def test_groups_in_any_markup(markup):
    assert tree(markup) == [("", "A"), ("", "Group"), ("Group", "B"), ("Group", "C")]


def test_a_page_with_pages_below_it():
    assert tree(f"<nav><ul><li>{A}<ul><li>{B}</li></ul></li><li>{C}</li></ul></nav>") == [
        ("", "A"),
        ("A", "B"),
        ("", "C"),
    ]


def test_a_box_that_turns_the_page_is_no_menu():
    head = '<link rel="prev" href="a"><link rel="next" href="b">'
    assert tree(f"{head}<aside><h4>Previous topic</h4>{A}<h4>Next topic</h4>{B}{C}</aside>") == []


def test_the_route_of_a_collapsed_section_is_no_page():
    html = '<p><a href="#/guide">Guide</a></p><button aria-expanded=false><a href="#/pumps/list">List</a></button>'
    assert survey(parse(html, "https://example.com/"), Profile()).links == ["https://example.com/#/guide"]


@pytest.mark.parametrize(("links", "entries"), [(A, 0), (A + B, 2)])
def test_one_link_is_no_menu(links, entries):
    assert len(tree(f"<nav>{links}</nav>")) == entries


@pytest.mark.parametrize(
    ("links", "text", "is_menu"), [(3, 40, True), (3, 41, False), (19, 200, False), (20, 200, True)]
)
def test_a_sidebar_with_much_text_and_few_links_is_a_note(links, text, is_menu):
    entries = "".join(f'<a href="p{number}">A</a>' for number in range(links))
    assert bool(tree(f"<aside>{entries}<p>{'x' * text}</p></aside>")) == is_menu


@pytest.mark.parametrize(("depth", "is_read"), [(99, True), (100, False)])
def test_entries_in_very_deep_markup_are_left_out(depth, is_read):
    deep = f'{"<div>" * depth}<a href="deep{depth}">Deep</a>{"</div>" * depth}'
    assert ("Deep" in [label for _, label in tree(f"<nav>{A}{B}{deep}</nav>")]) == is_read


@pytest.mark.parametrize("length", [120, 121])
def test_a_long_label_is_cut(length):
    assert tree(f'<nav>{A}<a href="long">{"x" * length}</a></nav>')[1] == ("", "x" * 120)
