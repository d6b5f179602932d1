"""PDFs, Office files and Markdown through the real commands."""

import json
import zipfile

import pytest

from support import crawls, in_process
from support.commands import json_lines
from support.documents import docx, image, lines, paragraph, pdf, text
from support.in_process import webtoskill
from support.server import Reply, Server, page

SUBJECTS = ("Pumps", "Valves", "Tanks")


def sentences(subject, count):
    return [
        f"{subject} part {n} needs {subject.lower()}{n} oil, checked {subject.lower()}{n + 1} times."
        for n in range(count)
    ]


def sheet(subject, start=0):
    return lines(sentences(subject, 400)[start : start + 40], 200)


def handbook(note="Drain it in winter."):
    """Three chapters of seven pages each, after a cover."""
    pages = [text("Handbook", 200, size=24) + text("For the workshop.", 240)]
    for subject in SUBJECTS:
        pages.append(text(subject, 180, size=18) + sheet(subject))
        pages += [sheet(subject, 40 * n) for n in range(1, 6)]
        pages.append(text(f"Care of {subject}", 200, size=14) + text(note, 230) + image(72, 300, 60, 60))
    return pdf(*pages)


GUIDE = "<p>" + " ".join(sentences("Guide", 20)) + "</p>"
LINKS = (
    '<p>See the <a href="handbook.pdf">handbook</a>, its <a href="handbook.pdf#page=15&zoom=80">care of valves</a>, '
)
LINKS += 'a <a href="scan.pdf">scan</a> and the <a href="guide.pdf">guide in print</a>.</p>'
CHAPTERS = [f"/docs/handbook.pdf#page={n}" for n in (2, 9, 16)]


def routes():
    return {
        "/docs/": page("Workshop", GUIDE + LINKS),
        "/docs/handbook.pdf": Reply(handbook(), headers={"Content-Type": "application/octet-stream"}),
        "/docs/scan.pdf": pdf(image(0, 0, 612, 792)),
        "/docs/guide.pdf": pdf(lines(sentences("Guide", 20), 200), title="Workshop"),
        "/docs/prices": Reply(
            docx(paragraph("Prices", "H1"), paragraph("A pump costs ten.")), headers={"Content-Type": ""}
        ),
        "/docs/notes.md": "---\ntitle: Notes\n---\n\n## First use\n\nRead the [handbook](handbook.pdf#page=9).\n",
        "/docs/twin.md": "# Workshop\n\nAs Markdown. " + " ".join(sentences("Guide", 20)),
        "/docs/wiring.txt": "Wiring\n======\n\n  L --- brown\n",
        "/docs/install.sh": Reply("echo hi", headers={"Content-Type": "text/plain"}),
    }


@pytest.fixture(scope="module")
def site():
    server = Server(routes())
    yield server
    server.stop()


@pytest.fixture(scope="module")
def listed(site, tmp_path_factory):
    folder = tmp_path_factory.mktemp("listed")
    return crawls.crawl_list(site, folder, list(site.routes), f'FEEDS={{"{folder}/feed.jsonl": {{"format": "jsonl"}}}}')


def test_each_kind_gives_rows_whose_files_open(listed):
    assert [(path, row["source_type"]) for path, row in zip(listed.paths, listed.rows, strict=True)] == [
        ("/docs/", "html"),
        ("/docs/handbook.pdf", "pdf"),
        *((chapter, "pdf") for chapter in CHAPTERS),
        ("/docs/prices", "word"),
        ("/docs/notes.md", "markdown"),
        ("/docs/wiring.txt", "text"),
    ]
    for row in listed.rows:
        assert f"{row['title']}</h1>" in (listed.folder / row["html_path"]).read_text()
    assert listed.markdown("/docs/wiring.txt").endswith("# Wiring\n\n```\nWiring\n======\n\n  L --- brown\n```\n")


def test_chapters_stand_below_their_document_with_their_figures(listed):
    row = listed.row(CHAPTERS[1])
    assert (row["title"], row["trail"], row["part_of"]) == (
        "Valves",
        ["Handbook"],
        listed.origin + "/docs/handbook.pdf",
    )
    assert row["heading_ids"]["care-of-valves"] == "page=15"
    assert f"![Figure on page 15](../{row['images'][0]})" in listed.markdown(CHAPTERS[1])


def test_links_lead_to_the_saved_text_or_else_stay(listed):
    first, valves = (
        listed.row(path)["markdown_path"].removeprefix("markdown/") for path in ("/docs/handbook.pdf", CHAPTERS[1])
    )
    start = listed.markdown("/docs/")
    assert f"[handbook]({first}), its [care of valves]({valves}#care-of-valves)" in start
    assert f"[scan]({listed.origin}/docs/scan.pdf) and the [guide in print]({listed.origin}/docs/guide.pdf)" in start
    assert f"[handbook]({valves})" in listed.markdown("/docs/notes.md")
    assert f"[Valves]({valves})" in listed.markdown("/docs/handbook.pdf")


def test_what_gives_no_page_is_named_with_its_reason(listed):
    failed = {event["url"].rpartition("/")[2]: event["reason"] for event in listed.events("page.failed")}
    assert failed == {"scan.pdf": "scanned", "install.sh": "not HTML"}
    repeats = [(event["url"].rpartition("/")[2], event["detail"]) for event in listed.events("page.duplicate")]
    assert sorted(repeats) == [(name, "it only repeats the HTML pages") for name in ("guide.pdf", "twin.md")]


def test_chapters_that_repeat_the_manual_are_counted_in_the_summary_and_the_skill(serve, tmp_path):
    repeated = " ".join(sentences("Pumps", 240) + sentences("Valves", 240))
    start = page("Workshop", f'<p>{repeated}</p><a href="handbook.pdf">Handbook</a>')
    made = in_process.skill(serve({"/docs/": start, "/docs/handbook.pdf": handbook()}), tmp_path, "--render", "never")
    gap = "Not saved, on 1 page: 2 × chapter that only repeats the HTML pages."
    assert made.done["gaps"] == [gap]
    assert gap in made.stderr


def test_the_totals_and_items_count_every_page(listed):
    totals = [
        listed.done[name] for name in ("requested", "further_pages", "succeeded", "failed", "duplicate_final_urls")
    ]
    assert totals == [12, 3, 8, 2, 2]
    assert len(json_lines(listed.folder / "feed.jsonl")) == 12
    assert json.loads(webtoskill("validate", "--index", listed.folder / "index.jsonl").stdout)["status"] == "complete"


def test_a_refresh_reports_changed_chapters_and_keeps_them_when_the_file_breaks(tmp_path):
    site = Server(routes())
    paths = ["/docs/", "/docs/handbook.pdf", "/docs/notes.md", "/docs/prices"]
    try:
        in_process.crawl_list(site, tmp_path, paths)
        site.routes["/docs/handbook.pdf"] = handbook("Drain it in autumn.")
        changed = in_process.crawl_list(site, tmp_path, paths)
        assert [event["url"] for event in changed.events("change.changed")] == [site.url(path) for path in CHAPTERS]
        files, rows = changed.files(), changed.rows
        site.routes["/docs/handbook.pdf"] = handbook()[:5000]
        broken = in_process.crawl_list(site, tmp_path, paths)
    finally:
        site.stop()
    assert (broken.done["stale"], broken.done["removed"]) == (4, 0)
    assert broken.files() == files
    assert [row | {"stale": False} for row in broken.rows] == rows


def test_a_document_as_the_start_url_gives_a_skill(site, tmp_path):
    crawl = crawls.skill(site, tmp_path, "--target", "claude-ai", start="/docs/handbook.pdf")
    assert (crawl.listed, crawl.paths[1:]) == (["/docs/handbook.pdf"], CHAPTERS)
    with zipfile.ZipFile(crawl.zip) as archive:
        assert any(b"Care of Tanks" in archive.read(name) for name in archive.namelist())


@pytest.mark.parametrize("command", [("docs", "--output-dir"), ("mirror", "--delay", 0, "--output")])
def test_docs_and_mirror_write_a_file_for_each_chapter(site, tmp_path, command):
    webtoskill(command[0], site.url("/docs/handbook.pdf"), *command[1:], tmp_path)
    (valves,) = tmp_path.rglob("*valves.md")
    assert "Valves part 239" in valves.read_text()
    assert any(f"[Valves]({valves.name})" in file.read_text() for file in valves.parent.glob("handbook.md"))


@pytest.mark.parametrize("is_file", [True, False])
def test_extract_gives_a_document_as_one_file(site, tmp_path, is_file):
    (file := tmp_path / "C# handbook").write_bytes(handbook())
    source = file if is_file else site.url("/docs/handbook.pdf")
    report = json.loads(
        webtoskill("extract", source, "--out-dir", tmp_path, "--max-chars", 0, env={"MINERU_TOKEN": ""}).stdout
    )
    outline = [line for line in report["markdown"].split("\n") if line.startswith("#")]
    assert outline[:4] == ["# Handbook", "## Pumps", "### Care of Pumps", "## Valves"]
    (figure,) = tmp_path.glob("*/*.png")
    assert f"({figure.relative_to(tmp_path)})" in report["markdown"]


def linking_site():
    embed = '<embed src="/files/prices.docx"><a href="notes.md">Notes</a> <a href="/private/plan.pdf">Plan</a>'
    return routes() | {
        "/docs/": page("Workshop", GUIDE + LINKS + embed),
        "/files/prices.docx": docx(paragraph("Prices", "H1"), paragraph("A pump costs ten.")),
        "/robots.txt": "User-agent: *\nDisallow: /private/\n",
    }


def test_a_manual_brings_the_documents_that_it_links_and_embeds(serve, tmp_path):
    site = serve(linking_site())
    crawl = in_process.build(site, tmp_path)
    assert set(crawl.paths) == {"/docs/", "/docs/handbook.pdf", *CHAPTERS, "/files/prices.docx", "/docs/notes.md"}
    assert "/private/plan.pdf" not in site.paths
    assert site.paths.count("/docs/handbook.pdf") == 1
    assert f"could not be read (1): {site.origin}/docs/scan.pdf: scanned" in crawl.skill_md()
    assert "only repeat the HTML pages: 1" in crawl.skill_md()
    files = crawl.files()
    again = in_process.build(site, tmp_path)
    assert ([again.done[name] for name in ("added", "changed", "removed")], again.files()) == ([0, 0, 0], files)


@pytest.mark.parametrize(
    ("reply", "is_wall"),
    [
        (Reply(status=302, headers={"Location": "/login"}), True),
        (Reply(page("Members", "<p>" + "word " * 90 + "</p>"), headers={"Content-Type": "text/html"}), True),
        (Reply(page("page.pdf()", "<p>Prints the page.</p>"), headers={"Content-Type": "text/html"}), False),
        (Reply(page("Printing", "<p>" + "word " * 110 + "</p>"), headers={"Content-Type": "text/html"}), False),
    ],
)
def test_a_document_behind_a_wall_is_named(serve, tmp_path, reply, is_wall):
    start = page("Workshop", GUIDE + '<a href="page.pdf">Handbook</a>')
    site = serve({"/docs/": start, "/docs/page.pdf": reply, "/login": page("Members", GUIDE.replace("uide", "ate"))})
    crawl = in_process.build(site, tmp_path)
    assert crawl.paths == ["/docs/", "/docs/page.pdf"][: 2 - is_wall]
    assert crawl.done["unread_documents"] == [f"{site.origin}/docs/page.pdf: blocked"] * is_wall


def test_an_attachment_is_read_and_a_document_on_another_site_is_counted(serve, tmp_path):
    links = '<a href="/hc/attachments/7">Prices</a> <a href="https://example.org/a.pdf">Paper</a>'
    routes = {"/docs/": page("Workshop", GUIDE + links), "/hc/attachments/7": docx(paragraph("A pump costs ten."))}
    crawl = in_process.build(serve(routes), tmp_path)
    assert crawl.paths == list(routes)
    assert crawl.done["gaps"] == ["Left out 1 document on other sites; the links to them stay."]


def test_a_document_in_a_file_store_is_cited_by_its_link_and_not_by_a_signed_url(serve, tmp_path):
    signed = [f"/blob?X-Amz-Signature={night}" for night in range(2)]
    routes = {"/docs/": page("Workshop", GUIDE + '<a href="prices.docx">Prices</a>')}
    site = serve(routes | dict.fromkeys(signed, docx(paragraph("A pump costs ten."))))
    for target in signed:
        site.routes["/docs/prices.docx"] = Reply(status=302, headers={"Location": target})
        crawl = in_process.build(site, tmp_path)
        assert crawl.paths == ["/docs/", "/docs/prices.docx"]
    assert [crawl.done[name] for name in ("added", "changed", "removed", "stale")] == [0, 0, 0, 0]


def test_exclude_leaves_out_every_pdf_unasked(serve, tmp_path):
    site = serve(linking_site())
    assert "/files/prices.docx" in in_process.build(site, tmp_path, exclude=("*.pdf",)).paths
    assert not [path for path in site.paths if path.endswith(".pdf")]
