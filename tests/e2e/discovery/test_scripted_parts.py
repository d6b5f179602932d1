"""A manual whose first pages are whole, and whose later ones each leave something to its one script."""

from support.crawls import skill, topic
from support.server import page

TEXT = "<p>This page has enough text of its own to look complete to anyone who reads it without a browser.</p>" * 3
SCRIPT = """const fill = (selector, html) => document.querySelectorAll(selector).forEach(one => one.innerHTML = html);
fill('tbody#rows', '<tr><td>E17<td>Dry run'); fill('pre[data-src] code', 'pump.start()');
fill('.options', '<p>Timeout sets seconds before giving up.</p>');
document.querySelectorAll('[x-data] button').forEach(one => one.onclick = () => one.after(one.nextSibling.content));
const go = name => location = '/docs/' + name;"""
PARTS = {
    "Dry run": '<table><thead><tr><th>Code<th>Meaning</thead><tbody id="rows"></tbody></table>',
    "pump.start()": '<pre data-src="start.py"><code></code></pre>',
    "before giving up": '<div class="options"></div>',
    "Purge first": "<div x-data><button>Winter care</button><template><p>Purge first.</p></template></div>",
    "Framed words": '<iframe srcdoc="<p>Framed words.</p>"></iframe>',
}
LINKS = {
    "seals": """<p>See <a href="javascript:go('seals')">the seals</a>.</p>""",
    "hoses": """<p>See <a href="javascript:go('hoses')">the hoses</a>.</p>""",
    "tanks": """<p>See <a href="#" onclick="go('tanks'); return false">the tanks</a>.</p>""",
    "valves": '<div data-href="/docs/valves"><h3>Valves</h3><p>All kinds.</p></div>',
    "timers": '<svg><a xlink:href="/docs/timers"><text>Timers</text></a></svg>',
}


def test_their_text_and_the_pages_that_they_lead_to_are_saved(serve, tmp_path):
    parts = ["", "", "", *PARTS.values(), *LINKS.values()]
    paths = ["/docs/", *(f"/docs/{number}" for number in range(1, len(parts)))]
    routes = {
        path: page(topic(number), TEXT + part, paths, head='<script defer src="/app.js"></script>')
        for number, (path, part) in enumerate(zip(paths, parts, strict=True))
    }
    hidden = {f"/docs/{name}": page(f"About {name}") for name in LINKS}
    crawl = skill(serve(routes | hidden | {"/app.js": SCRIPT}), tmp_path)
    assert set(crawl.paths) == {*paths, *hidden}
    assert [text for path, text in zip(paths[3:], PARTS, strict=False) if text not in crawl.markdown(path)] == []
    assert crawl.row("/docs/2")["fetched_by"] == "plain"
