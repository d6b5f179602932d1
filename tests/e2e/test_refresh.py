from support.crawls import quick_skill
from support.server import Reply, page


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
