"""When the browser is used. How it captures a page is tested with the browser itself."""

import json

from support.commands import webtoskill
from support.crawls import crawl_list, manual, prepare, quick_skill, skill, topic
from support.server import Reply, page, redirect

NO_BROWSER = {"WEBTOSKILL_BROWSER": "/nonexistent"}
TEXT = "<p>This page has enough text of its own to look complete to anyone who reads it without a browser.</p>" * 3


def shell(html):
    return f'<title>App</title><div id="app"></div><script>app.innerHTML = {json.dumps(html)}</script>'


def scripted(count, script):
    links = [f"/docs/{number}" for number in range(count)]
    pages = {
        link: page(topic(number), f"{TEXT}<div id=more></div><script>{script}</script>", links)
        for number, link in enumerate(links)
    }
    return {"/docs/": page("Home", TEXT, links), **pages}


def ways(crawl):
    return [row["fetched_by"] for row in crawl.rows]


def test_only_the_shell_is_rendered(serve, tmp_path):
    routes = {"/a": page("A"), "/app": shell("<h1>Built</h1><p>Text that a script wrote.</p>"), "/b": page("B")}
    crawl = crawl_list(serve(routes), tmp_path, list(routes))
    assert ways(crawl) == ["plain", "browser", "plain"]
    assert "Text that a script wrote." in crawl.markdown("/app")


def test_without_a_browser_static_pages_work_and_a_shell_says_how_to_get_one(serve, tmp_path):
    crawl = skill(serve(scripted(3, "") | {"/docs/2": shell("<h1>Built</h1>")}), tmp_path, env=NO_BROWSER)
    assert crawl.paths == ["/docs/", "/docs/0", "/docs/1"]
    assert "needs a browser (WEBTOSKILL_BROWSER" in crawl.stderr


def test_text_that_scripts_add_gets_every_such_page_rendered(serve, tmp_path):
    script = "more.innerHTML = '<p>Parameter timeout sets seconds before giving up on ' + location.pathname + '</p>'"
    crawl = skill(serve(scripted(14, script)), tmp_path)
    assert ways(crawl) == ["plain"] + ["browser"] * 14
    assert all(f"giving up on /docs/{number}" in crawl.markdown(f"/docs/{number}") for number in range(14))


def test_scripts_that_add_nothing_cost_two_renders(serve, tmp_path):
    server = serve(scripted(6, "fetch('/ran')"))
    assert ways(skill(server, tmp_path)) == ["plain"] * 7
    assert server.paths.count("/ran") == 2


def test_checking_pages_in_the_browser_repeats_one_download(serve, tmp_path):
    routes = scripted(6, "")
    for number in (3, 4, 5):
        routes[f"/docs/{number}"] += f'<script src="/{number}.js"></script>'
    server = serve(routes)
    skill(server, tmp_path)
    assert {"/3.js", "/4.js", "/5.js"} <= set(server.paths)
    assert sum(map(server.paths.count, routes)) == len(routes) + 1


def test_a_list_of_pages_has_no_menu_opened(serve, tmp_path):
    menu = "<nav><ul><li><button aria-expanded=false onclick=fetch('/clicked')>Guides</button></ul></nav>"
    server = serve({"/a": page("A", TEXT) + f"{menu}<script>fetch('/ran')</script>"})
    crawl_list(server, tmp_path, ["/a"])
    assert ("/ran" in server.paths, "/clicked" in server.paths) == (True, False)


def test_a_static_profile_and_never_start_no_browser(serve, tmp_path):
    server = serve(scripted(3, "fetch('/ran')"))
    (tmp_path / "static.toml").write_text('render = "static"')
    skill(server, tmp_path / "profile", "--profile", tmp_path / "static.toml")
    skill(server, tmp_path / "never", "--render", "never")
    assert "/ran" not in server.paths


def test_the_variable_reaches_the_stages(serve, tmp_path):
    crawl = crawl_list(serve(manual("a")), tmp_path, ["/docs/", "/docs/a"], env={"WEBTOSKILL_RENDER": "always"})
    assert ways(crawl) == ["browser"] * 2


def test_a_static_site_whose_links_lead_nowhere_gets_its_menu_from_the_browser(serve, tmp_path):
    script = """<script>document.querySelector("nav").innerHTML = '<a href="a">A</a><a href="b">B</a>'</script>"""
    server = serve({path: page(path, TEXT) + script for path in ("/docs/", "/docs/a", "/docs/b")})
    (tmp_path / "static.toml").write_text('render = "static"')
    assert ways(skill(server, tmp_path / "task", "--profile", tmp_path / "static.toml")) == ["plain"] * 3


def test_a_menu_that_only_scripts_build(serve, tmp_path):
    menu = "".join(f'<li><a href="/docs/{name}">{name}</a></li>' for name in ("guide/a", "guide/b", "api/c"))
    script = f"<script>document.querySelector('nav ul').innerHTML = {json.dumps(menu)}</script>"
    routes = {f"/docs/{name}": page(name, TEXT) + script for name in ("guide/a", "guide/b", "api/c")}
    crawl = skill(serve(routes), tmp_path, start="/docs/guide/a")
    assert crawl.paths == list(routes)
    assert crawl.events("navigation.explored")[0]["converged"]


def test_hash_routes_are_pages_and_are_refreshed_behind_an_unchanged_shell(serve, tmp_path):
    app = """<title>App</title><nav><a href="#/">Home</a><a href="#/a">A</a><a href="#/b">B</a></nav><main id=app></main>
    <script>(onhashchange = async () => app.innerHTML = await (await fetch('/text' + (location.hash.slice(1) || '/'))).text())()</script>"""
    texts = {f"/text/{name}": f"<h1>Route {name}</h1><p>All about route {name} here.</p>" for name in ("", "a", "b")}
    server = serve({"/docs/": app, **texts})
    assert skill(server, tmp_path).paths == ["/docs/", "/docs/#/a", "/docs/#/b"]
    server.routes["/text/b"] += "<p>News.</p>"
    again = skill(server, tmp_path)
    assert "News." in again.markdown("/docs/#/b")
    assert again.done["changed"] == 1


def test_a_page_with_scripts_of_its_own_is_probed_too(serve, tmp_path):
    routes = scripted(5, "")
    routes["/docs/4"] += "<script>more.textContent = 'Only this one page gains a list of parameters.'</script>"
    assert "gains a list of parameters" in skill(serve(routes), tmp_path).markdown("/docs/4")


def test_a_frame_is_part_of_its_page(serve, tmp_path):
    routes = manual("a") | {
        "/docs/a": page("A", f'{TEXT}<iframe src="part"></iframe>'),
        "/docs/part": "<p>Framed words.</p>",
    }
    crawl = skill(serve(routes), tmp_path / "browser")
    assert crawl.paths == ["/docs/", "/docs/a"]
    assert "Framed words." in crawl.markdown("/docs/a")
    assert "/docs/part" in skill(serve(routes), tmp_path / "none", env=NO_BROWSER).paths


def test_an_empty_place_for_a_reference_is_filled_even_on_a_static_site(serve, tmp_path):
    script = "<script>redoc.innerHTML = '<p>Lists all pumps.</p>'</script>"
    routes = manual("a", "api") | {"/docs/api": page("API", f'{TEXT}<div id="redoc"></div>{script}')}
    (tmp_path / "static.toml").write_text('render = "static"')
    crawl = skill(serve(routes), tmp_path / "task", "--profile", tmp_path / "static.toml")
    assert ways(crawl) == ["plain", "plain", "browser"]
    assert "Lists all pumps." in crawl.markdown("/docs/api")


def test_an_app_with_one_shell_for_every_address_is_soon_left_to_the_browser(serve, tmp_path):
    paths = ["/docs/", *(f"/docs/{name}" for name in "abcdefgh")]
    menu = "".join(f'<a href="{path}">{path}</a>' for path in paths)
    app = f"""<title>App</title><div id="app"></div><script>app.innerHTML =
    `<nav>{menu}</nav><main><h1>At ${{location.pathname}}</h1>{TEXT}</main>`</script></html>"""
    server = serve(dict.fromkeys(paths, app))
    assert skill(server, tmp_path).paths == paths
    assert [server.paths.count(path) for path in paths] == [2] * 3 + [1] * 6


def test_each_section_has_a_menu_that_only_scripts_build(serve, tmp_path):
    sections = ["/docs/one/", "/docs/two/", "/docs/three/", "/docs/four/"]
    script = """<script>if (location.pathname != "/docs/") more.innerHTML = '<a href="x">x</a>'</script>"""
    paths = ["/docs/", *sections, *(f"{section}x" for section in sections)]
    server = serve({path: page(path, TEXT, sections) + f"<aside id=more></aside>{script}" for path in paths})
    assert set(prepare(server, tmp_path).listed) == set(paths)


def test_a_section_whose_menu_is_all_collapsed_is_opened(serve, tmp_path):
    app = f"""<title>App</title><header><a href="#/one/">One</a><a href="#/two/">Two</a></header>
    <aside id=side></aside><main id=app></main><script>
    const section = location.hash.split("/")[1];
    app.innerHTML = `<h1>At ${{location.hash}}</h1>{TEXT}`;
    if (section) side.innerHTML = "<ul><li><button aria-expanded=false>Group</button><ul id=rows></ul></li></ul>";
    side.onclick = () => rows.innerHTML = `<li><a href="#/${{section}}/x">X</a></li>`;
    </script></html>"""
    assert {"/docs/#/one/x", "/docs/#/two/x"} <= set(prepare(serve({"/docs/": app}), tmp_path).listed)


def test_a_part_that_is_still_loading_gets_its_page_rendered(serve, tmp_path):
    routes = scripted(5, "late.textContent = 'Seconds before giving up.'")
    routes["/docs/4"] = routes["/docs/4"].replace("<div id=more>", f"{TEXT}<p id=late>Loading…</p><div id=more>")
    crawl = skill(serve(routes), tmp_path)
    assert ways(crawl) == ["plain"] * 5 + ["browser"]
    assert "Seconds before giving up." in crawl.markdown("/docs/4")


def test_an_app_that_sends_its_front_page_for_every_address(serve, tmp_path):
    paths = ["/docs/", "/docs/a", "/docs/b"]
    script = """<script>if (location.pathname != "/docs/") document.querySelector("main").innerHTML =
    `<h1>At ${location.pathname}</h1><p>Quite other words stand here, which only a script knows.</p>`</script>"""
    assert prepare(serve(dict.fromkeys(paths, page("Home", TEXT, paths) + script)), tmp_path).listed == paths


def test_the_status_of_a_search_box_calls_for_no_browser(serve, tmp_path):
    box = '<div id="SearchResults"><div>Loading...</div></div>'
    server = serve({"/a": f"<title>A</title>{box}<div>A short list of members.</div><script></script></html>"})
    assert ways(crawl_list(server, tmp_path, ["/a"], env=NO_BROWSER)) == ["plain"]


def test_a_closed_panel_is_opened_on_any_page_whatever_the_profile_says(serve, tmp_path):
    opens = "this.ariaExpanded = true; this.nextSibling.textContent = 'Only for a minute.'"
    routes = scripted(14, "")
    routes["/docs/12"] = page("Dry", f'{TEXT}<button aria-expanded=false onclick="{opens}">Dry?</button><div></div>')
    routes["/docs/13"] = page("Wet", f"{TEXT}<button aria-expanded=false onclick=''>Wet?</button><div></div>")
    (tmp_path / "static.toml").write_text('render = "static"')
    crawl = skill(serve(routes), tmp_path / "task", "--profile", tmp_path / "static.toml")
    assert ways(crawl) == ["plain"] * 13 + ["browser"] * 2
    assert "Only for a minute." in crawl.markdown("/docs/12")
    assert [event["reason"] for event in crawl.events("render.needed")] == [
        "a collapsed control has an empty panel"
    ] * 2


def test_rendered_pages_are_the_same_at_any_number_in_flight(serve, tmp_path):
    tabs = "".join(f"<b role=tab onclick=pick('{name}')>{name}</b>" for name in ("Go", "Rust"))
    script = f"""more.innerHTML = `<div role=tablist>{tabs}</div><pre role=tabpanel id=code></pre><p>Id ${{Math.random()}}</p>`;
      window.pick = name => {{ localStorage.setItem('tab', name); code.textContent = name + location.pathname }};
      code.textContent = (localStorage.getItem('tab') ?? 'Go') + location.pathname"""
    server = serve(scripted(5, script))
    one, many = (skill(server, tmp_path / n, "--render", "always", "--parallel", n) for n in ("1", "16"))
    assert [many.markdown(path) for path in many.paths] == [one.markdown(path) for path in one.paths]
    assert "Rust/docs/4" in many.markdown("/docs/4")


def test_explain_gives_the_reason_for_the_browser(serve):
    script = 'root.innerHTML = "<h1>Timers</h1><p>A timer opens a valve at the hour that you set.</p>"'
    server = serve({"/docs/": f'<div id="root"></div><script>{script}</script>'})
    shown = webtoskill("explain", server.url("/docs/")).stdout
    assert "in the browser, because the page is empty until its scripts run" in shown
    assert "Title:    Timers" in shown


def the_zip(task):
    [built] = task.rglob("*.zip")
    return built.read_bytes()


def test_text_that_scripts_add_survives_a_night_without_them(serve, tmp_path):
    links = ["/docs/", "/docs/a", "/docs/b"]
    text = "<p>This page has enough text of its own to look complete to anyone who reads it without a browser.</p>" * 3
    script = "<p id=more></p><script>fetch(location.pathname + '.txt').then(r => r.text()).then(t => more.append(t))</script>"
    server = serve({link: page(f"About {link}", text + script, links) for link in links})
    server.routes |= {f"{link}.txt": "Parameter timeout sets seconds before giving up" for link in links}
    quick_skill(server, tmp_path)
    before = the_zip(tmp_path)
    files = quick_skill(server, tmp_path).files()
    assert the_zip(tmp_path) == before
    assert "needs a browser" in quick_skill(server, tmp_path, env={"WEBTOSKILL_BROWSER": "/none"}, status=1).stderr
    server.routes["/docs/a.txt"] = Reply(status=503)
    again = quick_skill(server, tmp_path)
    assert (again.files(), [row["stale"] for row in again.rows]) == (files, [False, True, False])
    server.routes["/docs/a"] = redirect("/nowhere")
    assert quick_skill(server, tmp_path).files() == files
