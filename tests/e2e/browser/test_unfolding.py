"""Content that one look at the DOM would miss."""

import base64

import pytest

PNG = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=="
SPACE = "<p style='height:5000px'>A long introduction.</p>"
# Every tenth block is the same, and so is its neighbour: text alone cannot tell them apart.
BLOCKS = ["}" if n % 10 < 2 else f"Block {n}" for n in range(200)]
BOX = "<main><h1>Title</h1><div id=box style='height:500px;overflow:auto'><div id=list style='position:relative'></div></div><p>End</p></main>"
WINDOW = "<header style='position:fixed;right:0'>Top</header><main><h1>Title</h1><div id=list style='position:relative'></div><p>End</p></main>"
RANGE = f"""const blocks = {BLOCKS}, H = 40, scroller = window.box ?? document.documentElement;
const visible = () => {{
  const first = Math.max(0, Math.floor(scroller.scrollTop / H) - 3);
  return [...blocks.keys()].slice(first, first + Math.ceil(scroller.clientHeight / H) + 5);
}};
const start = (draw) => {{ (window.box ?? window).onscroll = draw; draw() }};
const row = (n, style = '', more = '') => `<div class=b ${{more}} style="height:${{H}}px;${{style}}">${{blocks[n]}}</div>`;
"""
VIRTUAL = {
    "rebuilt": "list.style.height = '8000px'; start(() => list.innerHTML = visible().map(n => row(n, `position:absolute;top:${n*H}px`)).join(''))",
    "keyed": "list.style.height = '8000px'; start(() => list.innerHTML = visible().map(n => row(n, `position:absolute;top:${n*H}px`, `data-index=${n}`)).join(''))",
    "spacers": """start(() => { const v = visible(); list.style.overflowAnchor = 'none';
      list.innerHTML = `<div style="height:${v[0]*H}px"></div><div>${v.map(n => row(n)).join('')}</div><div style="height:${(199-v.at(-1))*H}px"></div>` })""",
    "recycled": """list.style.height = '8000px'; list.innerHTML = row(0, 'position:absolute').repeat(visible().length);
      start(() => visible().forEach(n => { const e = list.children[n % list.children.length]; e.firstChild.data = blocks[n]; e.style.transform = `translateY(${n*H}px)` }))""",
    "placeholders": """list.innerHTML = '<div style="height:40px"></div>'.repeat(200);
      const io = new IntersectionObserver(seen => seen.forEach(({target, isIntersecting}) =>
        target.innerHTML = isIntersecting ? row([...list.children].indexOf(target)) : ''));
      [...list.children].forEach(e => io.observe(e))""",
    "debounced": """list.style.height = '8000px'; let id; start(() => { clearTimeout(id);
      id = setTimeout(() => fetch('/?' + scroller.scrollTop).then(() => list.innerHTML = visible().map(n => row(n, `position:absolute;top:${n*H}px`)).join('')), 200) })""",
    "appended": """let n = 0; start(() => { while (n < 200 && scroller.scrollHeight - scroller.scrollTop < scroller.clientHeight + 200) list.insertAdjacentHTML('beforeend', row(n++)) })""",
}  # fmt: skip


@pytest.mark.parametrize("layout", [BOX, WINDOW], ids=["box", "window"])
@pytest.mark.parametrize("kind", VIRTUAL)
def test_a_virtual_body_gives_all_blocks_in_order_once(show, layout, kind):
    result = show(layout, RANGE + VIRTUAL[kind])
    assert result.texts("h1, .b, main > p") == ["Title", *BLOCKS, "End"]
    assert len(result.texts("header")) <= 1
    assert result.flags == ["rendered"]


def test_a_profile_names_the_scroller_and_key_of_nested_blocks(show):
    script = """list.style.height = '8000px'; start(() => list.innerHTML = `<div data-k=root style="position:absolute;top:${visible()[0]*H}px">`
      + visible().map(n => `<div data-k=${n}>${row(n, '', `data-k=${n}t`)}</div>`).join('') + '</div>')"""
    result = show(BOX, RANGE + script, profile={"body_scroller": ["#box"], "block_key": "data-k"})
    assert result.texts(".b") == BLOCKS


def test_a_recycled_blank_line_keeps_its_place(show):
    lines = ["" if n % 7 == 0 else f"Line {n}" for n in range(200)]
    script = RANGE.replace(str(BLOCKS), str(lines)).replace("${blocks[n]}", "<br>")
    script += VIRTUAL["recycled"].replace("e.firstChild.data = blocks[n]", "e.innerHTML = blocks[n] || '<br>'")
    assert show(BOX, script).texts(".b") == lines


def test_a_body_that_empties_while_scrolled_keeps_what_it_showed(show):
    result = show(f"<main><h1>Title</h1>{SPACE}<p>End</p></main>", "onscroll = () => document.body.innerHTML = ''")
    assert result.texts("h1, p") == ["Title", "A long introduction.", "End"]


def test_a_long_page_that_mounts_nothing_is_not_swept(show):
    script = "let n = 0; onscroll = () => ++n > 3 && fetch('/swept')"
    result = show(f"<main>{SPACE * 5}<div style='height:50px'></div>{SPACE * 5}</main>", script)
    assert "/swept" not in result.site.paths


def test_an_endless_feed_is_cut_and_marked(show):
    script = "let n = 0; const more = () => list.insertAdjacentHTML('beforeend', `<p style='height:600px'>Item ${n++}</p>`); more(); box.onscroll = () => box.scrollHeight - box.scrollTop < 510 && more()"
    result = show(BOX, script)
    assert result.flags == ["rendered", "partial"]
    assert result.texts("#list p")[:40] == [f"Item {n}" for n in range(40)]


def test_an_editor_is_read_through_its_handle(show):
    body = "<main><p>Code:</p><div class=cm-editor><div class=cm-content data-language=go><div class=cm-line>a</div></div></div></main>"
    script = "document.querySelector('.cm-content').cmView = {view: {state: {doc: 'a\\n  b <c>'}}}"
    assert show(body, script).texts("pre code.language-go") == ["a\n  b <c>"]


def test_an_editor_inside_a_lazy_card_is_scrolled(show):
    script = f"""new IntersectionObserver(([{{isIntersecting}}]) => {{ if (isIntersecting && !window.box) {{
      card.innerHTML = "<div id=box style='height:300px;overflow:auto'><div id=list style='position:relative'></div></div>";
      {RANGE}{VIRTUAL["rebuilt"]} }} }}).observe(card)"""
    assert show(f"<main>{SPACE}<div id=card style='height:300px'></div>{SPACE}</main>", script).texts(".b") == BLOCKS


@pytest.mark.parametrize(
    "script",
    [
        "new IntersectionObserver(([seen]) => seen.isIntersecting && load()).observe(picture)",
        "onscroll = () => Math.abs(picture.getBoundingClientRect().top - 600) < 600 && load()",
    ],
)
def test_a_lazy_image_in_mid_page_is_loaded(show, script):
    body = f"<main>{SPACE}<img id=picture class=lazy width=9 height=9>{SPACE}</main>"
    result = show(body, "const load = () => picture.src = '/real.png';" + script)
    assert result.css("img::attr(src)").getall() == ["/real.png"]


@pytest.mark.parametrize("kind", ["image/png", "application/octet-stream"])
def test_a_blob_image_becomes_data(show, kind):
    script = f"""fetch('/p').then(r => r.arrayBuffer()).then(bytes => {{
      picture.src = URL.createObjectURL(new Blob([bytes], {{type: '{kind}'}})); picture.onload = () => URL.revokeObjectURL(picture.src) }})"""
    result = show("<p>Figure:</p><img id=picture>", script, {"/p": base64.b64decode(PNG)})
    assert result.css("img::attr(src)").get().startswith("data:image/png;base64,iVBOR")


def test_shadow_roots_are_flattened_with_their_slots(show):
    script = """card.attachShadow({mode: 'open'}).innerHTML = '<style>p{}</style><h2><slot name=title>None</slot></h2><p>Inside</p><slot></slot><p><slot name=x>Default</slot></p><x-y></x-y>';
      setTimeout(() => card.shadowRoot.querySelector('x-y').attachShadow({mode: 'open'}).innerHTML = '<p>Nested</p>', 1000)"""
    result = show("<div id=card><p>Light</p><b slot=title>Title</b></div>", script)
    assert result.texts("#card h2, #card p") == ["Title", "Inside", "Light", "Default", "Nested"]


def test_frames_of_the_same_origin_are_inlined(show, serve):
    other = serve({"/": "<p>Elsewhere</p>"})
    inner = "<body><a href=next.html>Next</a><script>setTimeout(() => document.body.append('Late'), 1500)</script>"
    result = show(
        f"<p>Outer</p><iframe src=/sub/a.html></iframe><iframe src={other.url()}></iframe>", "", {"/sub/a.html": inner}
    )
    assert result.css("a::attr(href)").getall() == [result.site.url("/sub/next.html")]
    assert result.texts("body > div") == ["NextLate"]
    assert result.css("iframe::attr(src)").getall() == [other.url()]


def test_a_frameset_becomes_a_body(browser, serve):
    frames = "<frameset cols=*,*><frame src=m/menu.html><frame src=text.html><noframes>Upgrade</noframes></frameset>"
    site = serve({"/": frames, "/m/menu.html": "<a href=../two.html>Two</a>", "/text.html": "<h1>One</h1>"})
    result = browser.render(site.url())
    assert result.css("body a::attr(href), body h1::text").getall() == [site.url("/two.html"), "One"]
    assert "Upgrade" not in result.text


TABS = {
    "aria": """w.innerHTML = `<div role=tablist>${names.map((name, n) => `<button role=tab aria-selected=${n == 1} onclick=pick(${n})>${name}</button>`).join('')}</div><div role=tabpanel id=panel></div>`;
      window.pick = n => panel.innerHTML = code(n); pick(1)""",
    "fetched": """w.innerHTML = `<ul class=tabs>${names.map((name, n) => `<li onclick=pick(${n})>${name}</li>`).join('')}</ul><div id=panel></div>`;
      window.pick = n => { panel.textContent = 'Loading…'; fetch('/?' + n).then(() => setTimeout(() => panel.innerHTML = code(n), 300)) }; pick(0)""",
    "rebuilt": """window.pick = chosen => w.innerHTML = `<div><div>${names.map((name, n) => `<div class="tab-item ${n == chosen ? 'active' : ''}" onclick=pick(${n})>${name}</div>`).join('')}</div></div><div>${code(chosen)}</div>`; pick(0)""",
    "kept": """w.innerHTML = `<div role=tablist>${names.map((name, n) => `<div role=tab aria-controls=p${n} onmousedown=pick(${n})>${name}</div>`).join('')}</div>${names.map((_, n) => `<div role=tabpanel id=p${n}></div>`).join('')}`;
      window.pick = chosen => { names.forEach((_, n) => window['p' + n].hidden = n != chosen); window['p' + chosen].innerHTML = code(chosen) }; pick(0)""",
}  # fmt: skip


@pytest.mark.parametrize("kind", TABS)
def test_tabs_that_mount_on_click_are_all_there(show, kind):
    script = "const names = ['Go', 'Java', 'Rust'], code = n => `<pre>run ${names[n]}</pre>`;" + TABS[kind]
    result = show("<main><h1>Title</h1><div id=w></div><p>After</p></main>", script)
    labels = [result.texts(f"[role=tab]#{id}") for id in result.css("[role=tabpanel]::attr(aria-labelledby)").getall()]
    assert labels == [["Go"], ["Java"], ["Rust"]]
    assert result.texts("main") == ["TitleGoJavaRustrun Gorun Javarun RustAfter"]


def test_tabs_that_are_routes_do_not_replace_the_page(show):
    script = """const draw = () => w.innerHTML = `<div role=tablist><b role=tab onclick=go('/x')>X</b><b role=tab onclick=go('/y')>Y</b></div><p>Page ${location.pathname}</p>`;
      window.go = path => { history.pushState(0, '', path); draw() }; onpopstate = draw; draw()"""
    result = show("<main id=w></main>", script)
    assert (result.url, result.texts("p"), result.flags) == (result.site.url(), ["Page /"], ["rendered"])


def test_buttons_links_and_forms_are_not_clicked(show):
    body = """<main><p>Text</p><button onclick="fetch('/clicked')">Delete</button>
      <div role=tablist><a role=tab href=/one>One</a><a role=tab href=/two>Two</a></div>
      <form action=/sent class=tabs><button>Buy</button><button>Sell</button></form><p>More</p></main>"""
    assert set(show(body, explore=True).site.paths) <= {"/", "/favicon.ico"}
