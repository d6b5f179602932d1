"""Links to Markdown, text and API descriptions, which are pages unless they repeat one."""

import json

from support.crawls import manual
from support.in_process import build
from support.server import Reply, page


def markdown(title, more=""):
    return Reply(
        f"# {title}\n\n{title} is written in Markdown, and only there. {more}\n",
        headers={"Content-Type": "text/markdown"},
    )


def linking(title, *hrefs):
    return page(
        title,
        f"<p>{title} has further reading.</p>" + "".join(f'<p><a href="{href}">See this</a></p>' for href in hrefs),
    )


def test_documents_are_taken_also_outside_the_folder_but_the_sources_of_pages_are_not(serve, tmp_path):
    operation = {"get": {"summary": "List pumps", "responses": {"200": {"description": "Pumps"}}}}
    description = {"openapi": "3.0.0", "info": {"title": "Pumps", "version": "1"}, "paths": {"/pumps": operation}}
    repeats = ["/docs/v2/a.md", "/docs/v2/_sources/a.rst.txt", "/docs/v2/_sources/b.rst.txt", "/llms-full.txt"]
    never = [*repeats, "/docs/v1/notes.md", "/robots.txt", "/shop/", "/files/further.md"]
    server = serve(
        manual("a", "b", root="/docs/v2/")
        | dict.fromkeys(repeats, markdown("Repeat"))
        | {
            "/docs/v2/a": linking("A", *never[:-1], "notes.md", "/files/terms.md", "/openapi.json", "/data.json"),
            "/docs/v2/b": linking("B", "/blog/why-swagger"),
            "/docs/v2/notes.md": markdown("Notes", "[More](more.md)"),
            "/docs/v2/more.md": markdown("More"),
            "/files/terms.md": markdown("Terms", "[Further](further.md)"),
            "/openapi.json": json.dumps(description),
            "/data.json": "[1, 2]",
            "/blog/why-swagger": page("Why Swagger"),
        }
    )
    found = build(server, tmp_path, start="/docs/v2/")
    inside = {f"/docs/v2/{name}" for name in ("", "a", "b", "notes.md", "more.md")}
    assert {path.partition("#")[0] for path in found.paths} == inside | {"/files/terms.md", "/openapi.json"}
    assert set(never).intersection(server.paths) == {"/robots.txt"}
    assert found.done["failed"] == 0


def test_llms_txt_gives_the_html_page_where_there_is_one_and_else_the_markdown(serve, tmp_path):
    routes = manual("a") | {
        "/llms.txt": "# Acme\n\n- [Both](/docs/both.md)\n- [Only](/docs/only.md)\n",
        "/docs/both": page("Both"),
        "/docs/both.md": markdown("Both"),
        "/docs/only.md": markdown("Only"),
    }
    server = serve(routes)
    assert build(server, tmp_path).paths == ["/docs/", "/docs/a", "/docs/both", "/docs/only.md"]
    assert "/docs/both.md" not in server.paths


def test_exclude_and_robots_txt_govern_documents(serve, tmp_path):
    routes = manual("a") | {
        "/docs/a": linking("A", "/files/a.md", "/private/b.txt"),
        "/robots.txt": "User-agent: *\nDisallow: /private/",
    }
    found = build(serve(routes), tmp_path, exclude=("*.md",))
    assert [event["reason"] for event in found.events("link.left_out")] == ["excluded", "robots"]


def test_one_text_in_two_formats_is_not_the_source_of_the_front_page(serve, tmp_path):
    routes = manual("a") | {"/docs/a": linking("A", "notes.md", "notes.txt"), "/docs/notes.md": markdown("Notes")}
    assert "/docs/notes.md" in build(serve(routes), tmp_path).paths


def test_a_download_script_outside_the_folder_is_asked_and_its_html_is_not_saved(serve, tmp_path):
    scripts = ["/download.php?id=7", "/get?file=terms.docx", "/download?id=8"]
    routes = manual("a") | {
        "/docs/a": linking("A", *scripts, "/download?os=linux"),
        scripts[0]: markdown("Prices"),
        scripts[1]: markdown("Terms"),
        scripts[2]: page("Thank you"),
    }
    server = serve(routes)
    found = build(server, tmp_path)
    assert set(found.paths) == {"/docs/", "/docs/a", *scripts[:2]}
    assert "/download?os=linux" not in server.paths
    assert found.done["failed"] == 0


def test_llms_txt_may_list_odd_addresses_and_the_whole_manual_is_left_out(serve, tmp_path):
    text = " ".join(f"Turn screw {number}." for number in range(30))
    pages = {"/set up.md": markdown("Setup", text), "/run_(old).md": markdown("Running")}
    whole = "".join(reply.body for reply in pages.values())
    listed = "# Acme\n\n- [A](</set up.md>)\n- [B](/run_(old).md): (see also)\n- [All](/llms-full.txt)\n"
    found = build(serve(pages | {"/llms.txt": listed, "/llms-full.txt": whole}), tmp_path, start="/llms.txt")
    assert set(found.paths) == {"/set%20up.md", "/run_(old).md"}
