"""Exploring menus for the pages they hide."""

import time

import pytest

from support.server import Reply

TREE = """const tree = ['a', 'b', 'c'].map(id => ({id, kids: [{id: id + '1'}, {id: id + '2', name: 'More', kids: [{id: id + '21'}]}, {id: id + '3'}]}));
const opened = new Set(), link = node => `<a href="/${node.id}">${node.name ?? 'Page ' + node.id}</a>`;"""
EVERY_PAGE = [f"/{top}{rest}" for top in "abc" for rest in ("", "1", "2", "21", "3")]
REDRAWN = """const list = nodes => `<ul>${nodes.map(node => node.kids ? group(node, opened.has(node.id)) : `<li>${link(node)}</li>`).join('')}</ul>`;
const draw = () => side.innerHTML = list(tree); draw();"""
BUTTON = """const group = (node, open) => `<li>${link(node)}<button aria-expanded=${open} onclick="toggle('${node.id}')"></button>${open ? list(node.kids) : ''}</li>`;"""
TOGGLE = "window.toggle = id => { opened.delete(id) || opened.add(id); draw() };"
MENUS = {
    "buttons": BUTTON + TOGGLE + REDRAWN,
    "submenus": BUTTON.replace("<button", "<button role=menuitem aria-haspopup=true") + TOGGLE + REDRAWN,
    "accordion": BUTTON + "window.toggle = id => { opened.clear(); opened.add(id).add(id[0]); draw() };" + REDRAWN,
    "fetched": BUTTON + "window.toggle = id => fetch('/?' + id).then(() => { opened.add(id); setTimeout(draw, 200) });" + REDRAWN,
    "double click": BUTTON.replace("onclick", "ondblclick") + TOGGLE + REDRAWN,
    "classes": """const group = (node, open) => `<li class="${open ? '' : 'is-collapsed'}"><div><i class=arrow onclick="toggle('${node.id}')">▸</i>${link(node)}</div>${open ? list(node.kids) : ''}</li>`;""" + TOGGLE + REDRAWN,
    "links": """const group = (node, open) => `<li><a href=/${node.id} aria-expanded=${open} onclick="toggle('${node.id}')">${node.id}</a>${open ? list(node.kids) : ''}</li>`;""" + TOGGLE + REDRAWN,
    "arrows": """const group = (node, open) => `<li>${link(node)}<i class=caret onclick="toggle('${node.id}')"></i>${open ? list(node.kids) : ''}</li>`;""" + TOGGLE + REDRAWN,
    "details": """const fill = (parent, nodes) => nodes.forEach(node => {
      parent.insertAdjacentHTML('beforeend', node.kids ? `<details><summary>${link(node)}</summary></details>` : link(node));
      const element = parent.lastChild; element.ontoggle = () => fill(element, node.kids) }); fill(side, tree)""",
}  # fmt: skip
LAYOUT = "<aside id=side></aside><main><h1>Start</h1><p>Welcome.</p></main>"


@pytest.mark.parametrize("kind", MENUS)
def test_collapsed_groups_are_opened(show, kind):
    result = show(LAYOUT, TREE + MENUS[kind], explore=True)
    assert result.css("aside a::attr(href)").getall() == EVERY_PAGE
    assert result.exploration == {"passes": 1, "converged": True, "truncated": False}
    assert result.url == result.site.url()
    assert not set(EVERY_PAGE) & set(result.site.paths)


def test_nothing_is_opened_unless_asked(show):
    result = show(LAYOUT, TREE + MENUS["buttons"])
    assert (result.css("aside a::attr(href)").getall(), result.exploration) == (["/a", "/b", "/c"], None)


def test_a_group_that_is_only_hidden_is_not_clicked(show):
    menu = """<nav><ul><li><button aria-expanded=false onclick="fetch('/clicked')">Guide</button><ul hidden><li><a href=/a>A</a></ul></ul>
      <button aria-expanded=false aria-haspopup=menu onclick="fetch('/clicked')">Account</button></nav>"""
    result = show(
        menu + """<main><button aria-expanded=false onclick="fetch('/clicked')">Run</button>Text</main>""", explore=True
    )
    assert "/clicked" not in result.site.paths
    assert result.exploration["converged"]


def test_a_click_that_changes_the_route_leaves_the_body_alone(show):
    script = (
        TREE
        + BUTTON
        + "window.toggle = id => { opened.add(id); draw(); history.pushState(0, '', id); document.querySelector('h1').textContent = id };"
    )
    result = show(LAYOUT, script + REDRAWN, explore=True)
    assert (result.url, result.texts("h1")) == (result.site.url(), ["Start"])
    assert result.css("aside a::attr(href)").getall() == EVERY_PAGE


VIRTUAL_TREE = """const opened = new Set(), H = 30;
const rows = () => [...Array(tops).keys()].flatMap(n => [{id: `${n}`, group: n %% 10 == 0}, ...(opened.has(`${n}`) ? [...Array(25).keys()].map(k => ({id: `${n}-${k}`})) : [])]);
function draw() {
  const all = rows(), first = Math.floor(box.scrollTop / H);
  list.style.height = all.length * H + 'px';
  list.innerHTML = all.slice(first, first + 12).map((row, n) => `<div style="position:absolute;height:30px;top:${(first + n) * H}px" %s</div>`).join('');
}
box.onscroll = draw; draw();"""
VIRTUAL_BOX = "<div id=box style='height:300px;overflow:auto'><div id=list style='position:relative'></div></div>"


def every_row(tops):
    return [row for n in range(tops) for row in [f"{n}", *(f"{n}-{k}" for k in range(25 * (n % 10 == 0)))]]


@pytest.mark.parametrize("tops", [3, 40])
def test_a_virtual_tree_gives_every_row_in_order(show, tops):
    row = """>${row.group ? `<button aria-expanded=${opened.has(row.id)} onclick="opened.add('${row.id}');draw()"></button>` : ''}<a href=${row.id}>${row.group ? 'Group' : 'Page'}</a>"""
    result = show(
        f"<nav>{VIRTUAL_BOX}</nav><main>Text</main>", f"const tops = {tops};" + VIRTUAL_TREE % row, explore=True
    )
    assert result.css("nav a::attr(href)").getall() == every_row(tops)
    assert result.exploration == {"passes": 2, "converged": True, "truncated": False}


def test_a_profile_names_the_controls_of_a_tree_without_links(show):
    row = """data-node-uid=${row.id}>${row.group && !opened.has(row.id) ? `<i class=shut onclick="opened.add('${row.id}');draw()"></i>` : ''}Page"""
    profile = {"expand": [".shut"], "navigation_scroller": ["#box"]}
    result = show(
        f"{VIRTUAL_BOX}<main>Text</main>", "const tops = 40;" + VIRTUAL_TREE % row, explore=True, profile=profile
    )
    assert result.css("::attr(data-node-uid)").getall() == every_row(40)


def test_a_tree_without_end_is_truncated(show):
    script = """let n = 0; window.more = () => side.insertAdjacentHTML('beforeend',
      `<div><a href=/${++n}>${n}</a><button aria-expanded=false onclick="this.ariaExpanded = true; more()"></button></div>`); more()"""
    result = show(LAYOUT, script, explore=True, profile={"navigation_timeout": 1})
    assert (result.exploration["converged"], result.exploration["truncated"]) == (False, True)
    assert (result.texts("h1"), result.flags) == (["Start"], ["rendered"])


HANDLERS = {
    "history": "const go = id => { history.pushState(0, '', '/' + id); fetch('/stall'); document.querySelector('h1').textContent = id };",
    "location": "const go = id => location.href = '/' + id;",
    "window": "const go = id => open('/' + id);",
    "late": "const go = id => fetch('/?' + id).then(() => history.pushState(0, '', '/' + id));",
}  # fmt: skip
LINKLESS = """const list = nodes => `<ul>${nodes.map(node => node.kids
  ? `<li><div aria-expanded=${opened.has(node.id)} onclick="toggle('${node.id}')">Group ${node.id}</div>${opened.has(node.id) ? list(node.kids) : ''}</li>`
  : `<li onclick="go('${node.id}'); draw()"><span>Page ${node.id}</span></li>`).join('')}</ul>`;
const draw = () => side.innerHTML = list(tree) + `<ul><li onclick="fetch('/clicked')">Log out</ul><button onclick="fetch('/clicked')">Like</button>`; draw();
window.toggle = id => { opened.clear(); opened.add(id).add(id[0]); draw() };"""


@pytest.mark.parametrize("kind", HANDLERS)
def test_rows_that_are_click_handlers_become_links(show, kind):
    result = show(LAYOUT, TREE + HANDLERS[kind] + LINKLESS, {"/stall": Reply(status=503)}, explore=True)
    leaves = [path for path in EVERY_PAGE if path[-1] in "13"]
    assert result.css("aside a::attr(href)").getall() == [result.site.url(path) for path in leaves]
    assert result.texts("aside a") == [f"Page {path[1:]}" for path in leaves]
    assert (result.url, result.texts("h1"), result.flags) == (result.site.url(), ["Start"], ["rendered"])
    assert result.exploration["converged"]
    assert not {"/clicked", *leaves} & set(result.site.paths)


def test_plain_labels_in_a_menu_of_links_are_not_clicked(show):
    menu = "<nav onclick=fetch('/clicked')><p>Guides</p><a href=/a>A</a><p>Reference</p><a href=/b>B</a></nav>"
    assert "/clicked" not in show(menu + "<main>Text</main>", explore=True).site.paths


@pytest.mark.parametrize("control", ["<button>Show more</button>", "<div style=cursor:pointer>Guides</div>"])
def test_a_group_is_known_by_its_words_or_its_cursor(show, control):
    script = "side.lastChild.onclick = () => window.c ?? side.insertAdjacentHTML('beforeend', '<a id=c href=/c>C</a>')"
    result = show(
        f"<nav id=side><a href=/a>A</a><a href=/b>B</a>{control}</nav><main>Text</main>", script, explore=True
    )
    assert result.css("nav a::attr(href)").getall() == ["/a", "/b", "/c"]


UNNAMED = """const add = (parent, tag, more) => parent.appendChild(Object.assign(document.createElement(tag), more));
const list = (parent, nodes) => nodes.forEach(node => {
  if (!node.kids) return add(add(parent, 'div'), 'a', {href: '/' + node.id, textContent: node.id});
  const title = add(parent, 'div', {textContent: 'Part ' + node.id}), box = add(parent, 'div');
  const toggle = () => box.firstChild ? box.replaceChildren() : list(box, node.kids);
  title.addEventListener('click', toggle); if (node.id == 'b') toggle() }); list(box, tree)"""


@pytest.mark.parametrize("layout", ["display:flex", "display:flex;flex-direction:row-reverse", "display:block"])
def test_a_menu_is_known_by_its_place_and_its_groups_by_their_listeners(show, layout):
    body = f"<div style={layout}><div id=box style=width:200px></div><div style=flex:1><h1>Start</h1><p>Welcome.</p></div></div>"
    result = show(body, TREE + UNNAMED, explore=True)
    assert result.css("a::attr(href)").getall() == [path for path in EVERY_PAGE if path[-1] in "13"]


def test_pages_without_an_address_become_parts_of_the_page(show):
    rows = "".join(
        f"<li onclick=\"document.querySelector('h1').textContent = 'Part {n}'\">Page {n}</li>" for n in range(3)
    )
    result = show(LAYOUT.replace("</aside>", f"<ul>{rows}</ul></aside>"), explore=True)
    assert result.texts("main h1") == ["Start", "Part 0", "Part 1", "Part 2"]


def test_a_menu_that_loads_pages_into_a_frame_gives_their_addresses(show):
    rows = "".join(f"<li onclick=\"view.src = '/{name}'\">Part {name}</li>" for name in "bc")
    result = show(f"<ul>{rows}</ul><iframe id=view src=/a></iframe>", routes={"/a": "<h1>Part a</h1>"}, explore=True)
    assert result.css("li a::attr(href)").getall() == [result.site.url("/b"), result.site.url("/c")]
    assert result.texts("h1") == ["Part a"]


def test_the_choices_of_a_select_menu_become_addresses(show):
    menu = """<select onchange="location = '/docs/' + this.value"><option>a<option>b</select>
      <form><select onchange="fetch('/clicked')"><option>x<option>y</select></form>"""
    result = show(menu + LAYOUT, explore=True)
    assert result.css("option::attr(value)").getall() == [result.site.url(f"/docs/{name}") for name in "ab"]
    assert "/clicked" not in result.site.paths


@pytest.mark.parametrize(("prefix", "draws"), [("#", True), ("#page=", True), ("#", False)])
def test_a_fragment_is_a_route_if_it_replaces_the_content(show, prefix, draws):
    menu = f"<nav><a href={prefix}one>One</a><a href={prefix}two>Two</a><a href=#here>Here</a></nav>"
    script = "onhashchange = () => here.textContent = location.hash" if draws else ""
    result = show(f"{menu}<main><h1 id=here>Start</h1></main>", script)
    assert result.texts("a[data-route]") == ["One", "Two"] * draws
    assert (result.url, result.texts("h1")) == (result.site.url(), ["Start"])


def test_a_heading_named_in_the_query_becomes_a_fragment(show):
    body = "<h2 id=use><a href=/?id=use>Use</a></h2><a href=/b?id=top>B</a><a href=/b?page=2>More</a>"
    assert show(body).css("a::attr(href)").getall() == ["#use", "/b#top", "/b?page=2"]
    assert show("<h2 id=n><a href=/?id=7>Item</a></h2>").css("a::attr(href)").getall() == ["/?id=7"]


def test_a_profile_holds_although_the_page_arrives_slowly(browser, serve):
    def slowly(handler):
        handler.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nConnection: close\r\n\r\n")
        time.sleep(0.3)
        handler.wfile.write(b"<div><i class=shut onclick=\"this.outerHTML = '<a href=/a>A</a>'\">+</i></div><main>Text")
        handler.close_connection = True

    result = browser.render(serve({"/": slowly}).url(), explore=True, profile={"expand": [".shut"]})
    assert result.css("a::attr(href)").getall() == ["/a"]


def test_a_leaf_that_calls_itself_closed_gives_its_address(show):
    rows = "".join(
        f"<div role=treeitem aria-expanded=false><b onclick=\"location = '/{name}'\">{name}</b></div>" for name in "ab"
    )
    result = show(f"<div role=tree>{rows}</div><main><h1>Start</h1></main>", explore=True)
    assert (result.css("a::attr(href)").getall(), result.unopened) == (
        [result.site.url("/a"), result.site.url("/b")],
        [],
    )


def test_a_row_named_like_an_action_is_a_page_if_its_fellows_are(show):
    names = ("Install", "Usage", "Delete", "Log out")
    rows = "".join(f"<div onclick=\"location = '/{name[0]}'\">{name}</div>" for name in names)
    result = show(f"<aside>{rows}</aside><main><h1>Start</h1></main>", explore=True)
    assert result.texts("aside a") == ["Install", "Usage", "Delete"]


def test_a_row_that_only_a_double_click_opens(show):
    script = """side.innerHTML = '<div>Guides</div>';
      side.firstChild.addEventListener('dblclick', () => side.insertAdjacentHTML('beforeend', '<a href=/a>A</a>'))"""
    assert show(LAYOUT, script, explore=True).css("aside a::attr(href)").getall() == ["/a"]
