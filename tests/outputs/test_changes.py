import json

from click.testing import CliRunner

from webtoskill.cli import main
from webtoskill.outputs.changes import as_markdown
from webtoskill.store.changes import short_diff

from support.in_process import build
from support.prose import article, prose, site
from support.server import Reply


def changes(*arguments):
    return CliRunner().invoke(main, ["changes", *map(str, arguments)])


def test_the_last_accepted_refresh_is_reported(serve, tmp_path):
    server = serve(site(*"abcdef"))
    build(server, tmp_path)
    assert "first time" in changes(tmp_path).output
    server.routes |= {
        "/docs/a": article("a", more='<p>Rainwater is allowed in <a href="new">barrels</a>.</p>'),
        "/docs/new": article("new"),
        "/docs/b": Reply(status=410),
        "/docs/c": Reply(status=500),
    }
    crawl = build(server, tmp_path)
    server.routes = {}
    assert build(server, tmp_path).result.error

    report = json.loads(changes(tmp_path, "--format", "json").output)
    for kind, name in {"added": "new", "changed": "a", "removed": "b", "stale": "c"}.items():
        assert [(page["url"], page["title"]) for page in report[kind]] == [(server.url(f"/docs/{name}"), name.title())]
        assert [event["title"] for event in crawl.events(f"change.{kind}")] == [name.title()]
    assert "1 added, 1 changed, 1 removed, 1 stale" in changes(tmp_path).output
    assert "  ```diff\n  + Rainwater is allowed" in changes(tmp_path).output


def test_a_folder_without_a_run_is_one_sentence(tmp_path):
    assert "has no record of changes" in changes(tmp_path).output


def test_a_diff_shows_the_change_at_the_end_of_a_long_paragraph():
    diff = short_diff(f"# A\n\n{prose('a', 200)} old", f"# A\n\n{prose('a', 200)} new")
    assert [(line[:3], line[-3:]) for line in diff.split("\n")] == [("- …", "old"), ("+ …", "new")]


def test_the_message_is_bounded_and_site_text_stays_text():
    diff = short_diff("\n".join(map(prose, range(50))), "```\n" + "\n".join(map(prose, range(50, 100))))
    assert diff.count("\n+") == 6 and diff.endswith("89 more lines")
    pages = [{"url": "https://example.com/a", "title": "[x](y) <b> @everyone", "diff": "+ ```\n+ text" * 20}] * 500
    text = as_markdown({"time": "now", "is_refresh": True, "added": [], "changed": pages, "removed": [], "stale": []})
    assert len(text) < 4000 and "- and 490 more" in text
    assert r"\[x\](y) \<b\> ＠everyone" in text and "````diff" in text


def test_a_diff_keeps_the_indentation_of_code():
    assert short_diff("if a:\n  b()", "if a:\n    b()") == "-   b()\n+     b()"
