"""An app whose routes look like anchors, as `#pumps` does."""

import pytest

from support.commands import webtoskill
from support.crawls import Crawl, prepare, skill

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
