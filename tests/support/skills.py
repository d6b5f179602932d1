"""Small finished crawl folders, written without a crawl, and skills built from them."""

import json
import zipfile

from webtoskill import urls
from webtoskill.outputs.skill.build import Crawl, build
from webtoskill.outputs.skill.metadata import load
from webtoskill.store import files, log, url_list

SITE = "https://docs.example.com/"
METADATA = {
    "name": "widget-docs",
    "title": "Widget",
    "description": "The Widget manual. Use it for questions about Widget.",
    "source_summary": "All of the manual.",
    "topic_groups": [{"name": "Basics", "summary": "First steps.", "query_terms": ["install"], "page_urls": []}],
}


def page(path, title, body="Some text.", **fields):
    url = path if "://" in path else SITE + path
    stem = urls.file_stem(url)
    row = {"url": url, "title": title, "description": "", "keywords": [], "date": "2026-05-04"}
    return row | {"html_path": f"html/{stem}.html", "markdown_path": f"markdown/{stem}.md", "body": body} | fields


def write_crawl(folder, pages, *, failures=(), duplicates=(), images=None, **done):
    """Writes the folder and returns its index."""
    rows = [{name: value for name, value in page.items() if name not in ("body", "html")} for page in pages]
    for row, source in zip(rows, pages, strict=True):
        front = f"---\ntitle: {json.dumps(row['title'])}\nsource: {json.dumps(row['url'])}\n---\n"
        files.write(folder / row["markdown_path"], f"{front}\n# {' '.join(row['title'].split())}\n\n{source['body']}\n")
        files.write(folder / row["html_path"], source.get("html", "<p>snapshot</p>"))
    for path, content in (images or {}).items():
        files.write(folder / path, content)
    files.write(folder / "index.jsonl", "".join(map(files.json_line, rows)))
    listed = [*(row["url"] for row in rows), *failures, *duplicates]
    url_list.write(folder / "url-list.txt", listed)

    def event(name, **fields):
        log.append(folder / log.NAME, "crawl", name, **fields)

    event("run.start", debug=done.get("debug", False))
    for url in failures:
        event("page.failed", url=url, reason="http_404", detail="Not Found")
    for url in duplicates:
        event("page.duplicate", url=url, duplicate_of=rows[0]["url"])
    counts = {
        "requested": len(listed),
        "attempted": len(listed),
        "succeeded": len(rows),
        "failed": len(failures),
        "duplicate_final_urls": len(duplicates),
        "max_consecutive_timeouts": 4,
        "stopped_by_consecutive_timeouts": False,
        "skipped_pages_after_timeout_stop": 0,
    }
    event("run.done", **counts | done)
    return folder / "index.jsonl"


def write_metadata(folder, **changes):
    files.write(folder / "metadata.json", json.dumps(METADATA | changes, ensure_ascii=False))
    return folder / "metadata.json"


def build_skill(folder, pages, *, target="default", metadata=None, **crawl):
    """Builds `skill.zip` in the folder, unpacks it there, and returns the skill's top folder."""
    index = write_crawl(folder / "crawl", pages, **crawl)
    built = build(Crawl.read(index), load(write_metadata(folder, **metadata or {})), folder / "skill.zip", target)
    with zipfile.ZipFile(built.path) as archive:
        archive.extractall(folder / "unpacked")
    return next((folder / "unpacked").iterdir())
