"""Controls that do not say what they are, clicks that must do no harm, and what the capture reports."""

import pytest

from support.server import Reply

ROWS = "const rows = Array.from({length: 25}, (_, n) => `E${100 + n}`); let at = 0;"
EVERY_ROW = [f"E{100 + n}" for n in range(25)]
TABLE = "const table = () => `<table><tr><th>Code</th></tr>${rows.slice(at * 10, at * 10 + 10).map(row => `<tr><td>${row}</td></tr>`).join('')}</table>`;"
LISTS = {
    "next": "window.draw = () => w.innerHTML = table() + `<div><span>${at + 1} of 3</span><button ${at == 2 ? 'disabled' : ''} onclick='at++;draw()'>Next</button></div>`",
    "icon": "w.innerHTML = `<div id=t></div><ul><li title='Next Page' onclick='at = Math.min(at + 1, 2);draw()'><svg></svg></li></ul>`; window.draw = () => t.innerHTML = table()",
    "numbers": "window.draw = () => w.innerHTML = table() + `<nav>${[0, 1, 2].map(n => `<a href=# onclick='at=${n};draw()'>${n + 1}</a>`).join('')}</nav>`",
    "round": "w.innerHTML = `<div id=t></div><p><button onclick='at = (at + 1) % 3;draw()'>下一页</button></p>`; window.draw = () => t.innerHTML = table()",
    "query": "w.innerHTML = `<div id=t></div><div><button onclick='if (at < 2) { history.pushState(0, 0, \"?page=\" + ++at); draw() }'>Next</button></div>`; window.draw = () => t.innerHTML = table()",
    "more": "window.draw = () => fetch('/?' + at).then(() => w.innerHTML = `<table><tr><th>Code</th></tr>${rows.slice(0, at * 10 + 10).map(row => `<tr><td>${row}</td></tr>`).join('')}</table>` + (at < 2 ? `<div style=cursor:pointer onclick='at++;draw()'>加载更多</div>` : ''))",
}  # fmt: skip


def main(inside="<div id=w></div>"):
    return f"<main><h1>Title</h1>{inside}<p>After</p></main>"


@pytest.mark.parametrize("kind", LISTS)
def test_a_list_that_shows_a_part_gives_every_row_once(show, kind):
    result = show(main(), ROWS + TABLE + LISTS[kind] + "; draw()")
    assert (result.texts("td"), result.texts("th"), result.unopened) == (EVERY_ROW, ["Code"], [])


HEADS = {
    "listener": "w.innerHTML = names.map(name => `<div><div>${name}</div></div>`).join(''); [...w.children].forEach((item, n) => item.firstChild.addEventListener('click', () => item.children[1] ? item.children[1].remove() : item.insertAdjacentHTML('beforeend', text(n)))); w.children[1].firstChild.click()",
    "delegated": "window.draw = chosen => w.innerHTML = names.map((name, n) => `<h3 data-n=${n} style=cursor:pointer>${name}</h3>${n == chosen ? text(n) : ''}`).join(''); document.onclick = event => draw(event.target.dataset.n); draw(-1)",
    "buttons": """w.innerHTML = names.map((name, n) => `<div><button onclick="this.insertAdjacentHTML('afterend', text(${n}))">${name}</button></div>`).join('')""",
    "late listener": """w.innerHTML = names.map(name => `<div><button aria-expanded=false>${name}</button></div>`).join('');
      let clicks = 0; w.onclick = ({target}) => { if (++clicks > 2) { target.ariaExpanded = true; target.insertAdjacentHTML('afterend', text(names.indexOf(target.textContent))) } }""",
    "slow": """w.innerHTML = names.map((name, n) => `<div><button aria-expanded=false onclick="fill(this, ${n})">${name}</button><div></div></div>`).join('');
      window.fill = (button, n) => { button.ariaExpanded = true; AbortSignal.timeout(150).onabort = () => button.nextSibling.innerHTML = text(n) }""",
}  # fmt: skip


@pytest.mark.parametrize("kind", HEADS)
def test_sections_are_opened_by_how_they_behave(show, kind):
    setup = "const names = ['Go', 'Java', 'Rust'], text = n => `<p>All about ${names[n]} here</p>`;"
    result = show(main(), setup + HEADS[kind])
    assert result.texts("main") == ["TitleGoAll about Go hereJavaAll about Java hereRustAll about Rust hereAfter"]
    assert result.unopened == []


@pytest.mark.parametrize(
    "strip",
    [
        "<select onchange=pick(this.selectedIndex)><option>Go<option>Rust</select>",
        "<div><button aria-pressed=true onclick=pick(0)>Go</button><button onclick=pick(1)>Rust</button></div>",
        "<div><label><input type=radio name=a checked onchange=pick(0)>Go</label><label><input type=radio name=a onchange=pick(1)>Rust</label></div>",
        "<div style=display:flex><div onclick=pick(0)>Go</div><div onclick=pick(1)>Rust</div></div>",
    ],
)
def test_whatever_switches_a_panel_counts_as_tabs(show, strip):
    result = show(
        main(f"{strip}<pre id=code></pre>"), "window.pick = n => code.textContent = ['go get', 'cargo add'][n]; pick(0)"
    )
    assert (result.texts("[role=tab]"), result.texts("pre")) == (["Go", "Rust"], ["go get", "cargo add"])


@pytest.mark.parametrize(
    ("control", "is_pressed"),
    [
        ("<button aria-label='Show the source' onclick=add()><svg></svg></button>", True),
        ("<span onclick=add()><img alt='expand code' width=9 height=9></span>", True),
        ("<button role=switch aria-checked=false onclick=add()>Show advanced options</button>", True),
        ("<label><input type=checkbox onchange=add()>Show deprecated</label>", True),
        ("<label><input type=checkbox onchange=add()>Email me</label>", False),
        ("<button aria-label='View full screen' onclick=add()><svg></svg></button>", False),
    ],
)
def test_an_icon_or_switch_is_pressed_if_it_says_that_it_shows_something(show, control, is_pressed):
    result = show(
        main(f"<div>Demo {control}</div><div id=w></div>"), "const add = () => w.innerHTML = '<pre>go()</pre>'"
    )
    assert result.texts("pre") == ["go()"] * is_pressed


def test_a_sample_that_a_dialog_enlarges_comes_once(show):
    script = (
        "const enlarge = () => document.body.insertAdjacentHTML('beforeend', '<div role=dialog><pre>go()</pre></div>')"
    )
    result = show(main("<pre>go()</pre><div><button onclick=enlarge()>Expand code</button></div>"), script)
    assert result.texts("pre") == ["go()"]


def test_a_button_to_the_next_page_gives_its_address(show):
    result = show(
        main("""<div><button onclick="location = '/b'">Next: Installing</button></div>"""), "var navigation = []"
    )
    assert result.css("a::attr(href)").getall() == [result.site.url("/b")]


def test_what_a_script_writes_into_a_field_for_reading_is_kept(show):
    fields = "<textarea id=a></textarea><input id=b readonly><input id=c readonly type=password><input id=d>"
    result = show(main(fields), "for (const field of [a, b, c, d]) field.value = 'in ' + field.id")
    assert (result.texts("textarea"), result.css("input::attr(value)").getall()) == (["in a"], ["in b"])


def test_a_control_that_stays_empty_is_reported(show):
    assert show(main("<button aria-expanded=false aria-controls=p>Limits</button><div id=p></div>")).unopened == [
        "Limits"
    ]


def test_cards_that_lead_to_other_pages_give_their_addresses_and_leave_the_page_as_it_was(show):
    script = """const draw = path => w.innerHTML = path == '/' ? ['a', 'b'].map(name => `<div onclick="go('/${name}')"><p>Card ${name}</p></div>`).join('') : '<p>Elsewhere</p>';
      window.go = path => { history.pushState(0, '', path); draw(path) }; (onpopstate = () => draw(location.pathname))()"""
    result = show(main(), script)
    assert result.css("a::attr(href)").getall() == [result.site.url("/a"), result.site.url("/b")]
    assert (result.texts("p"), result.flags) == (["Card a", "Card b", "After"], ["rendered"])


@pytest.mark.parametrize(
    "action",
    [
        "fetch('/wipe', {method: 'POST'})",
        "fetch(new Request('/wipe', {method: 'DELETE'}))",
        "const x = new XMLHttpRequest(); x.open('PUT', '/wipe'); x.send()",
        "navigator.sendBeacon('/wipe')",
        "document.forms[0].submit()",
        "document.forms[0].requestSubmit()",
        "location = '/wipe'",
    ],
)
def test_no_click_sends_data(show, action):
    controls = "<div onclick=act()>Tidy up</div><h2><button aria-expanded=false onclick=act()>Danger zone</button></h2>"
    body = f"<aside><p onclick=act()>Forget me</p></aside>{main(controls)}<form method=post action=/wipe></form>"
    result = show(body, f"window.act = () => {{ fetch('/tried'); {action} }}", explore=True)
    assert "/tried" in result.site.paths
    assert "/wipe" not in result.site.paths


def test_a_site_that_reads_with_post_may_go_on_doing_so(show):
    script = """const get = body => fetch('/api', {method: 'POST', body}).then(reply => reply.text()); get('page');
      b.onclick = () => { get('mutation { wipe }'); get('panel').then(text => { b.ariaExpanded = true; p.textContent = text }) }"""
    result = show(
        main("<button id=b aria-expanded=false>Limits</button><div id=p></div>"), script, {"/api": "Nine bar"}
    )
    assert result.texts("#p") == ["Nine bar"]
    assert [seen.body for seen in result.site.seen if seen.method == "POST"] == [b"page", b"panel"]


def test_buttons_that_act_are_left_alone(show):
    labels = ["Revoke the key", "Rotate", "Rotate"]
    rows = "".join(f"<li>Key <button onclick=fetch('/clicked')>{label}</button> one</li>" for label in labels[1:])
    result = show(main(f"<div><button onclick=fetch('/clicked')>{labels[0]}</button><div></div></div><ul>{rows}</ul>"))
    assert "/clicked" not in result.site.paths


def test_a_click_stores_nothing_for_the_next_page(show, browser):
    script = "w.textContent = `${localStorage.getItem('tab')} ${document.cookie.includes('tab')}`; b.onclick = () => { localStorage.setItem('tab', 2); document.cookie = 'tab=2'; fetch('/tried') }"
    result = show(main("<p id=w></p><div id=b>Second</div>"), script)
    assert "/tried" in result.site.paths
    assert browser.render(result.site.url()).css("#w::text").get() == "null false"


def test_the_copy_carries_the_styles_that_matter_to_the_text(show):
    sheet = "<style>.a {display:none} .b {display:flex} .c {text-decoration:line-through} .d {white-space:pre;font-family:Menlo}</style>"
    body = "<p class=a>Old</p><div class=b><span>Set</span></div><p><b class=c>six</b> <i>nine</i></p><div class=d><div>x</div></div>"
    result = show(sheet + main(body))
    assert result.css("html[data-computed-styles] main ::attr(data-computed-style)").getall() == [
        "display:none",
        "display:flex",
        "display:block",
        "text-decoration:line-through",
        "white-space:pre;font-family:monospace",
    ]


@pytest.mark.parametrize(
    "draw",
    [
        "w.textContent = source; setTimeout(() => w.innerHTML = svg)",
        "w.innerHTML = `<pre>${source}</pre>`; setTimeout(() => { const host = document.createElement('div'); host.attachShadow({mode: 'closed'}).innerHTML = svg; w.firstChild.replaceWith(host) })",
        "w.innerHTML = svg; w.__reactFiber$x = {return: {memoizedProps: {value: source}}}",
    ],
)
def test_a_diagram_comes_as_its_source(show, draw):
    setup = "const source = 'graph LR\\n  Tank --> Pump', svg = '<svg aria-roledescription=flowchart-v2><text>Tank</text></svg>';"
    result = show(main(), setup + draw)
    assert (result.texts("code.language-mermaid"), result.css("svg")) == (["graph LR\n  Tank --> Pump"], [])


def test_the_api_descriptions_that_a_page_downloads_are_listed(show):
    routes = {
        "/spec": Reply('{"openapi": "3.1.0", "info": {}}', headers={"Content-Type": "text/plain"}),
        "/spec.yaml": "swagger: '2.0'\ninfo: {}",
        "/data.json": '{"sample": {"openapi": "3.1.0", "info": {}}}',
    }
    script = (
        "fetch('/spec'); fetch('/data.json'); const x = new XMLHttpRequest(); x.open('GET', '/spec.yaml'); x.send()"
    )
    result = show(main(), script, routes)
    assert result.css("link[rel=x-downloaded]::attr(href)").getall() == [
        result.site.url(path) for path in ("/spec", "/spec.yaml")
    ]


def test_a_script_can_read_code_that_is_off_screen(show):
    script = "onload = () => w.textContent = far.innerText"
    result = show(main("<p id=w></p><p style=height:9000px>Long</p><pre id=far><code>soak()</code></pre>"), script)
    assert result.texts("#w") == ["soak()"]


def test_a_pager_without_end_stops_when_its_rows_repeat(show):
    script = """let month = 0; (window.draw = () => { h.textContent = `Month ${++month}`;
      w.innerHTML = [0, 1].map(week => `<tr><td>Week ${week} starts on day ${month % 3} of the season</td></tr>`).join('') })()"""
    result = show(main("<div><b id=h></b><button onclick=draw()>›</button></div><table><tbody id=w></table>"), script)
    assert (len(result.texts("td")), result.unopened) == (6, [])


@pytest.mark.parametrize(("idle", "is_reached"), [(2, True), (3, False)])
def test_controls_of_one_look_are_given_up_after_three_idle_clicks(show, idle, is_reached):
    rows = "".join(f"<div onclick=0>Row {n}</div>" for n in range(idle))
    last = """<div onclick="this.insertAdjacentHTML('afterend', '<p>Found it</p>')">Last</div>"""
    assert ("Found it" in show(main(f"<section>{rows}{last}</section>")).texts("p")) == is_reached


def test_a_lone_folder_of_a_file_tree_is_opened(show):
    folder = """<button onclick="this.insertAdjacentHTML('afterend', '<ul><li>valve.js</li></ul>')">src</button>"""
    assert show(main(f"<ul><li>{folder}</li><li>pump.json</li></ul>")).texts("ul ul") == ["valve.js"]
