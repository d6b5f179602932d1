import json

from support.crawls import Crawl, manual, png
from support.in_process import prepare, skill, webtoskill
from support.server import Reply, page

NAMES = [f"p{number}" for number in range(16)]


def site(names=NAMES):
    return manual(*names) | {"/docs/p0": page("Figure", '<p>See <img src="f.png" alt="F"></p>'), "/docs/f.png": png()}


def test_a_refused_list_does_not_replace_the_one_that_was_discovered(serve, tmp_path):
    server = serve(site())
    listed = skill(server, tmp_path, server.url("/docs/p1"), "--discover").listed
    server.routes = site(NAMES[:2])
    assert skill(server, tmp_path, server.url("/docs/p1"), status=1).listed == listed


def stage_crawl(server, listing, out_dir):
    return Crawl(out_dir, webtoskill("crawl", "--url-list", listing, "--out-dir", out_dir), server.origin)


def test_the_stages_too_keep_what_only_a_failing_page_links_to(serve, tmp_path):
    hub = page("Hub", '<p>Read <a href="leaf">this</a> next.</p>')
    server = serve(manual("hub", "other") | {"/docs/hub": hub, "/docs/leaf": page("Leaf")})
    listed = prepare(server, tmp_path).listed
    before = stage_crawl(server, tmp_path / "url-list.txt", tmp_path).files()
    server.routes["/docs/hub"] = Reply(status=403)
    assert prepare(server, tmp_path).listed == listed
    again = stage_crawl(server, tmp_path / "url-list.txt", tmp_path)
    assert (again.files(), again.done["stale"]) == (before, 1)


def test_lists_in_one_folder_keep_each_others_last_good_copies(serve, tmp_path):
    server = serve(site())
    for name, pages in {"a": ("p1", "p2"), "b": ("p3", "p4")}.items():
        webtoskill("prepare", "--out", tmp_path / f"{name}.txt", *(server.url(f"/docs/{page}") for page in pages))
        stage_crawl(server, tmp_path / f"{name}.txt", tmp_path / name)
    server.routes["/docs/p2"] = Reply(status=403)
    assert stage_crawl(server, tmp_path / "a.txt", tmp_path / "a").row("/docs/p2")["stale"]


def test_edited_metadata_survives(serve, tmp_path):
    server = serve(site())
    skill(server, tmp_path)
    metadata = json.loads((tmp_path / "skill-metadata.json").read_text())
    metadata["description"] = "Written by its owner."
    metadata["topic_groups"][0]["page_urls"] = [server.url("/docs/p1"), server.url("/docs/p2")]
    (tmp_path / "skill-metadata.json").write_text(json.dumps(metadata))
    del server.routes["/docs/p2"]
    again = skill(server, tmp_path)
    assert "Written by its owner." in again.skill_md()
    assert "page_urls" in again.stderr
