"""Notes, menus and lists that are in the page only while a control is hovered or open."""

import pytest


def main(inside):
    return f"<main><h1>Title</h1>{inside}<p>After</p></main>"


POPUP = "document.body.insertAdjacentHTML('beforeend', `<div id=tip style=position:absolute>${html}</div>`)"
HOVERS = {
    "listener": "terms.forEach((term, n) => { term.addEventListener('mouseenter', () => setTimeout(open, 700, notes[n])); term.onmouseleave = () => tip.remove() })",
    "fetched": "terms.forEach((term, n) => term.onmouseover = () => fetch('/?' + n).then(() => open(notes[n])))",
    "one box": "open(''); terms.forEach((term, n) => term.onmouseenter = () => tip.innerHTML = notes[n])",
    "react": """terms.forEach(term => term.__reactProps$x = {onPointerMove() {}}); document.onpointermove = ({target}) => {
      const note = notes[terms.indexOf(target)]; open(`${note}<span role=tooltip>${note}</span>`) }""",
}  # fmt: skip


@pytest.mark.parametrize("kind", HOVERS)
def test_a_note_that_only_hovering_shows_follows_its_term_once(show, kind):
    text = "<p id=text>Set <code><span>ttl</span></code>, <span>rate</span>, <span>ttl</span> and <span>id</span>.</p>"
    setup = f"""const terms = [...text.querySelectorAll('span')], open = html => {POPUP};
      const ttl = '<p>Time to live.</p><p>In seconds.</p>', notes = [ttl, 'Litres a minute', ttl, 'Copy id'];"""
    result = show(main(text), setup + HOVERS[kind])
    assert result.texts("#text") == ["Set ttl (Time to live. In seconds.), rate (Litres a minute), ttl and id."]
    assert not any(result.texts("#tip"))


def test_links_and_code_samples_are_not_hovered(show):
    body = "<p><a href=/b onmouseover=fetch('/hovered')>B</a></p><ul><li><pre><span onmouseover=fetch('/hovered')>a</pre></ul>"
    assert "/hovered" not in show(main(body)).site.paths


def test_each_row_gets_the_note_that_its_icon_opens(show):
    icon = "<button aria-haspopup=dialog aria-expanded=false onclick=explain()><svg></svg></button>"
    script = f"const explain = (html = 'In litres') => {POPUP}; onkeydown = () => tip.remove()"
    result = show(main(f"<table><tr><td>min{icon}<tr><td>max{icon}</table>"), script)
    assert (result.texts("td"), result.texts("#tip")) == (["min (In litres)", "max (In litres)"], [])


@pytest.mark.parametrize(
    ("control", "is_opened"),
    [
        ("<ul><li onmouseenter=drop()>Guides</ul>", True),
        ("<button aria-haspopup=menu aria-expanded=false onclick=drop()>Guides</button>", True),
        ("<button aria-label='Open menu' onclick=drop()><svg></svg></button>", True),
        ("<button aria-haspopup=dialog onclick=drop()>Search</button>", False),
        ("<button aria-label=Feedback onclick=drop()><svg></svg></button>", False),
    ],
)
def test_a_menu_that_drops_down_gives_its_links(show, control, is_opened):
    script = f"const drop = (html = '<a href=/guides>All guides</a>') => {POPUP}"
    result = show(f"<header>{control}</header>{main('')}", script, explore=True)
    assert result.css("a::attr(href)").getall() == [result.site.url("/guides")] * is_opened
    assert (result.texts("#tip"), result.exploration["converged"]) == ([], True)


@pytest.mark.parametrize("closes_on_escape", [True, False])
def test_a_list_that_chooses_a_samples_language_counts_as_tabs(show, closes_on_escape):
    script = f"""const samples = {{Go: 'go get', Rust: 'cargo add'}};
      const html = Object.keys(samples).map(name => `<div role=option onclick=pick(this)>${{name}}</div>`).join('');
      const pick = option => {{ code.textContent = samples[list.textContent = option.textContent]; tip.remove() }};
      list.onpointerdown = () => window.tip ? tip.remove() : {POPUP};
      onkeydown = () => {int(closes_on_escape)} && tip.remove()"""
    result = show(
        main("<div><div><button id=list role=combobox>Go</button></div><pre id=code>go get</pre></div>"), script
    )
    assert (result.texts("[role=tab]"), result.texts("pre")) == (["Go", "Rust"], ["go get", "cargo add"])
    assert (result.texts("#tip, #list"), result.unopened) == ([], [])
