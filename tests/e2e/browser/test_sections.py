"""Accordions that mount their content on a click."""

import pytest

SETUP = "const names = ['Go', 'Java', 'Delete'], code = n => `<pre>run ${names[n]}</pre>`;"
SECTIONS = {
    "added": """w.innerHTML = names.map((name, n) => `<section><h3><button aria-expanded=false onclick="pick(this, ${n})">${name}</button></h3></section>`).join('');
      window.pick = (button, n) => { button.ariaExpanded = true; fetch('/?' + n).then(() => button.closest('section').insertAdjacentHTML('beforeend', code(n))) }""",
    "rebuilt": """window.pick = chosen => w.innerHTML = names.map((name, n) => `<div class=accordion-head aria-expanded=${n == chosen} onclick=pick(${n})>${name}</div>${n == chosen ? code(n) : ''}`).join(''); pick(-1)""",
    "emptied": """w.innerHTML = names.map((name, n) => `<div><button id=b${n} aria-controls=p${n} aria-expanded=false onclick=pick(${n})>${name}</button><div id=p${n} hidden></div></div>`).join('');
      window.pick = chosen => names.forEach((_, n) => { window['b' + n].ariaExpanded = n == chosen; Object.assign(window['p' + n], {hidden: n != chosen, innerHTML: n == chosen ? code(n) : ''}) })""",
    "as tabs": """window.pick = chosen => w.innerHTML = `<div role=tablist>${names.map((name, n) => `<div><div role=tab class=collapse-header aria-expanded=${n == chosen} onclick=pick(${n})>${name}</div>${n == chosen ? code(n) : ''}</div>`).join('')}</div>`; pick(-1)""",
    "first open": """window.pick = chosen => w.innerHTML = names.map((name, n) => `<div><div class=accordion-head aria-expanded=${n == chosen} onclick=pick(${n})>${name}</div>${n == chosen ? code(n) : ''}</div>`).join(''); pick(0)""",
    "routed": """w.innerHTML = names.map((name, n) => `<div><button class=summary aria-expanded=false onclick="location.hash = '/${n}'; this.ariaExpanded = true; this.insertAdjacentHTML('afterend', code(${n}))">${name}</button></div>`).join('')""",
    "details": """w.innerHTML = names.map((name, n) => `<details ontoggle="this.insertAdjacentHTML('beforeend', code(${n}))"><summary>${name}</summary></details>`).join('')""",
}  # fmt: skip


@pytest.mark.parametrize("kind", SECTIONS)
def test_every_section_is_there_once(show, kind):
    result = show("<main><h1>Title</h1><div id=w></div><p>After</p></main>", SETUP + SECTIONS[kind])
    assert result.texts("main") == ["TitleGorun GoJavarun JavaDeleterun DeleteAfter"]
    assert result.flags == ["rendered"]
    assert not result.css("button")


def test_a_response_is_opened_although_its_button_does_not_say_that_it_is_closed(show):
    opens = "this.ariaExpanded = true; this.insertAdjacentHTML('afterend', '<p>Fields</p>')"
    buttons = (f'<div><button onclick="{opens}"><svg></svg>{label}</button></div>' for label in ("200 OK", "Like"))
    assert show(f"<main><h1>Title</h1>{''.join(buttons)}</main>").texts("main") == ["Title200 OKFieldsLike"]


def test_sections_without_end_are_cut_and_marked(show):
    script = """const section = '<div><button aria-expanded=false onclick=more(this)>Parent</button></div>'; w.innerHTML = section;
      window.more = button => { button.ariaExpanded = true; button.insertAdjacentHTML('afterend', `<div><p>Field</p>${section}</div>`) }"""
    result = show("<main><h1>Title</h1><div id=w></div></main>", script)
    assert (result.texts("p"), result.flags) == (["Field"] * 4, ["rendered", "partial"])
    assert result.unopened == ["Parent"]


def test_other_controls_are_not_clicked(show):
    button = "<button aria-expanded=false onclick=fetch('/clicked')"
    body = f"""<main><p>Text</p>{button}>Delete account</button>{button} aria-haspopup=menu>Copy page</button>
      <form>{button}>Order</button></form><div>{button}>Mounted</button><p hidden>Here already</p></div></main>"""
    assert "/clicked" not in show(body).site.paths


def test_a_control_that_folds_text_away_is_not_clicked(show):
    links = (
        f'<h2>{name} <a href="#" onclick="fetch(`/{label}`)">{label}</a></h2><p>Text</p>'
        for name, label in (("A", "collapse"), ("B", "details"))
    )
    paths = show(f"<main><h1>Title</h1>{''.join(links)}</main>").site.paths
    assert "/details" in paths
    assert "/collapse" not in paths


@pytest.mark.parametrize(
    "control",
    [
        '<div><button aria-label="expand row" onclick="more()"><svg width=9 height=9></svg></button></div>',
        '<div><div onclick="more()"><svg width=9 height=9></svg></div>zone</div>',
    ],
)
def test_an_icon_at_any_depth_of_a_first_cell_opens_its_row(show, control):
    script = "window.more = () => w.insertAdjacentHTML('beforeend', '<tr><td>bench<td>number')"
    result = show(f"<main><h1>Title</h1><table><tbody id=w><tr><td>{control}<td>object</table></main>", script)
    assert result.texts("td:last-child") == ["object", "number"]


def test_a_dialog_is_opened_if_its_button_promises_something_to_read(show):
    script = "window.pop = text => document.body.insertAdjacentHTML('beforeend', `<div role=dialog><p>${text}</div>`)"
    button = '<div><button aria-haspopup=dialog aria-expanded=false onclick="pop({!r})">{}</button></div>'
    buttons = button.format("E7 is dry.", "View error codes") + button.format("Type here.", "Ask a question")
    assert show(f"<main><h1>Title</h1>{buttons}</main>", script).texts("p") == ["E7 is dry."]


def test_the_copy_has_the_text_and_the_gaps_that_styles_add(show):
    style = '<style>.a::after{content:"new"} .b::after{content:attr(title)} .c{margin-left:2px} .d{margin:1px}</style>'
    spans = "".join(f'<span class={name} title="Tip">zone</span>' for name in "abcd")
    result = show(f"{style}<main><h1>Title</h1><p>{spans}</p></main>")
    styles = [span.attrib.get("data-computed-style") for span in result.css("span")]
    assert styles == [f"after:{b'new'.hex()}", None, "margin:apart", None]


def test_the_rows_that_a_row_adds_are_opened_in_turn(show):
    script = """const row = (name, style = '') => `<tr><td><button style="${style}" aria-expanded=false onclick="more(this, '${name}')"></button>${name}<td>object`;
      window.more = (button, name) => { if (name.length > 2) return; button.ariaExpanded = true;
        button.closest('tr').insertAdjacentHTML('afterend', ['1', '2'].map(n => row(name + n, name[1] && 'visibility:hidden')).join('')) };
      w.innerHTML = row('a')"""
    result = show("<main><h1>Title</h1><table><tbody id=w></table></main>", script)
    assert result.texts("td:first-child") == ["a", "a1", "a11", "a12", "a2", "a21", "a22"]
    assert result.unopened == []


@pytest.mark.parametrize("reuses_rows", [False, True])
def test_the_sections_of_every_page_of_a_list_are_opened(show, reuses_rows):
    script = """let page = 0; const row = '<li><button aria-expanded=false onclick=pick(this)></button><div></div></li>';
      const draw = chosen => [...w.children].forEach(({firstChild: head, lastChild: panel}, n) => {
        head.textContent = `Q${page}${n}`; head.ariaExpanded = head == chosen; panel.textContent = head == chosen ? `A${page}${n}` : '' });
      window.pick = draw; w.innerHTML = row + row; draw();
      next.onclick = () => { page++; next.disabled = true; if (!REUSES) w.innerHTML = row + row; draw() }"""
    body = "<h1>Title</h1><ul id=w></ul><nav><button id=next>Next</button></nav>"
    result = show(body, script.replace("REUSES", str(int(reuses_rows))))
    assert result.texts("li") == ["Q00A00", "Q01A01", "Q10A10", "Q11A11"]


@pytest.mark.parametrize(
    ("labels", "texts"), [(["Linux", "Mac"], ["Use Linux.", "Use Mac."]), (["English", "Deutsch"], ["Use English."])]
)
def test_a_list_that_chooses_a_variant_of_the_text_is_gone_through(show, labels, texts):
    body = """<main><h1>Title</h1><div id=box><div><input role=combobox readonly></div><span id=face></span></div>
      <p id=text></p></main><div id=list hidden></div>"""
    script = f"""const pick = label => {{ face.textContent = label; text.textContent = `Use ${{label}}.`; list.hidden = true }};
      for (const label of {labels}) list.insertAdjacentHTML('beforeend', `<div aria-selected=false>${{label}}</div>`);
      list.onclick = event => pick(event.target.textContent); box.onclick = () => list.hidden = false; pick({labels}[0])"""
    assert show(body, script).texts("main p") == texts


def test_a_control_that_shows_a_hidden_row_is_not_reported(show):
    opens = "this.ariaExpanded = true; child.hidden = false"
    rows = f'<tr><td><button aria-expanded=false onclick="{opens}"></button>zone<td>object<tr id=child hidden><td>bench'
    assert show(f"<main><h1>Title</h1><table>{rows}</table></main>").unopened == []
