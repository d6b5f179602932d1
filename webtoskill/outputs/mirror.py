"""A flat folder of Markdown, which may also hold files that are not ours."""

import json
import re
import time
from pathlib import Path

from webtoskill import urls
from webtoskill.content.write.front_matter import front_matter
from webtoskill.crawl.result import Result
from webtoskill.outputs.folders import LinkedPages, Names, is_instruction_file, pages_by_source
from webtoskill.plan import Plan
from webtoskill.records.outcomes import Saved
from webtoskill.store import files
from webtoskill.urls import path_segments

# Other tools write the same front matter, so only a record can tell which files are ours and unedited.
RECORD = ".webtoskill-mirror.json"
Record = dict[str, list[str]]  # a file's name -> its page's key, then the digests that its content may have


def write_mirror(folder: Path, plan: Plan, result: Result, pages: list[Saved]) -> dict[str, str]:
    """Returns each page's file name, by address."""
    published = pages_by_source(result)
    pages = [part for page in pages for part in published.get(page.final_url, ())]
    record = _own_files(folder)
    earlier = {key: name for name, (key, _) in record.items() if not is_instruction_file(name)}
    names = Names(path.name for path in folder.glob("*"))
    paths = {page.final_url: earlier.get(urls.page_key(page.final_url)) or names.take(*_stems(page)) for page in pages}
    linked = LinkedPages(plan, result, paths)
    texts = {paths[page.final_url]: _front_matter(page) + linked.markdown(page.final_url) for page in pages}
    for url, name in paths.items():
        record.setdefault(name, [urls.page_key(url)]).append(urls.digest(texts[name]))
    # First, and with the old digests too, so that an interrupted run still knows every file.
    files.write(folder / RECORD, json.dumps(record, indent=1))
    for name, text in texts.items():
        files.write(folder / name, text)
    for name, (key, *_) in record.items():
        if is_instruction_file(name) and key in map(urls.page_key, paths):  # it now has a safe name
            (folder / name).unlink()
    return paths


def _own_files(folder: Path) -> Record:
    try:
        record = json.loads((folder / RECORD).read_bytes())
    except (FileNotFoundError, ValueError):
        return {}
    own = {}
    for path in folder.glob("*.md") if isinstance(record, dict) else ():
        if isinstance(known := record.get(path.name), list) and path.is_file() and not path.is_symlink():
            # Git and editors may change line endings, which is no edit.
            digest = urls.digest(path.read_bytes().replace(b"\r\n", b"\n"))
            if digest in known[1:]:
                own[path.name] = [known[0], digest]
    return own


def _stems(page: Saved) -> list[str]:
    """The heading's slug, else the address's; then the same with the parent folder's."""
    *folders, last = ["", *(name for name in path_segments(page.final_url) if name)]
    stem = urls.slug(page.page.title)
    if not re.search("[a-z]{2}", stem) and not (stem and page.page.title.isascii()):
        stem = urls.slug(re.sub(r"\.x?html?$", "", last or "index")) or urls.file_stem(page.final_url)
    return [stem, urls.slug(f"{stem} {''.join(folders[-1:])}")]


def _front_matter(page: Saved) -> str:
    known = {"title": page.page.title, "source": page.final_url, "author": "", "published": ""}
    return front_matter({**known, "created": time.strftime("%Y-%m-%d"), "description": "", "tags": ["clippings"]})
