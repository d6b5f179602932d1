"""An app whose routes look like anchors, as `#pumps` does."""

import pytest

from support.commands import webtoskill
from support.crawls import Crawl, manual, prepare, skill
from support.server import page

APP = """<!doctype html><html lang="en"><title>Acme</title><body><div id="root"></div><script>
const names = %s;
root.innerHTML = `<nav>${names.map(name => `<p><a href="#${name}">${name}</a></p>`).join("")}</nav><main id="view"></main>`;
const show = () => {
  const name = location.hash.slice(1) || "welcome";
  view.innerHTML = `<h1>${name}</h1><p>${`Everything there is to know about ${name} is here. `.repeat(8)}</p>
    <p>Go on with <a href="#${names[0]}">the first chapter</a>.</p>`;
};
addEventListener("hashchange", show);
show();
</script>"""


@pytest.mark.parametrize(("count", "is_few"), [(4, True), (5, False)])
def test_its_pages_are_saved_and_linked_and_a_handful_is_remarked_on(serve, tmp_path, count, is_few):
    names = ["pumps", "valves", "seals", "hoses", "tanks"][:count]
    found = skill(serve({"/docs/": APP % names}), tmp_path)
    assert found.paths == ["/docs/", *(f"/docs/#{name}" for name in names)]
    assert "](docs-pumps-" in found.markdown("/docs/#valves")
    assert ("Only 5 pages turned up" in found.stderr) is ("Only 5 pages" in found.skill_md()) is is_few


def test_its_routes_get_from_prepare_to_crawl(serve, tmp_path):
    server = serve({"/docs/": APP % ["pumps", "valves", "seals"]})
    prepare(server, tmp_path)
    done = webtoskill("crawl", "--url-list", tmp_path / "url-list.txt", "--out-dir", tmp_path)
    assert Crawl(tmp_path, done, server.origin).paths == ["/docs/", "/docs/#pumps", "/docs/#valves", "/docs/#seals"]


def test_an_id_that_is_spelled_like_a_route_gives_no_second_page(serve, tmp_path):
    cut = '<p>Predicates steer the search.</p><h2 id="!/0">Cut</h2><p>It discards the choices made so far.</p>'
    script = "<script>document.querySelector('h2').append(' rule')</script>"
    routes = manual("control", "use") | {
        "/docs/control": page("Control", cut * 3) + script,
        "/docs/use": page("Use", '<p>Commit with <a href="control#!/0">the cut</a> once a clause fits.</p>'),
    }
    assert skill(serve(routes), tmp_path).paths == ["/docs/", "/docs/control", "/docs/use"]
