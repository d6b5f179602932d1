"""Which links that end like files are requested, so that their Content-Type can decide."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from webtoskill import urls
from webtoskill.discovery import endings
from webtoskill.discovery.frontier import Frontier
from webtoskill.discovery.refusals import Refusal, Refused
from webtoskill.readers.detect import is_binary_name, is_whole_manual_name, may_be_description
from webtoskill.records.outcomes import Saved

# Links with one ending in one place are requested until this many were all files. The rest are then taken for files.
MOST_FILES_ASKED = 2
MOST_FILES_ASKED_AMONG_PAGES = 20  # in a folder whose pages have no ending, where `Array.map` may well be one
FEWEST_MIRRORED_SOURCES = 2  # files that repeat the paths of pages, before their folder counts as the pages' sources
_SOURCE_ENDING = re.compile(r"(\.(html|rst|mdx?|ipynb|txt))+$", re.IGNORECASE)
_INDEX = re.compile(r"/(index|readme)$", re.IGNORECASE)
_DOWNLOAD_SCRIPT = re.compile(r"(download|attachment)[^/?]*(\?[^#]*id=|/\d+/?$)", re.IGNORECASE)
_PARAMETER = re.compile(r"[?&][^=&]*=([^&#]*)")
_PLAIN_NAME = re.compile(r"/[A-Za-z_$.%]+$")


class FileSamples:
    """Keeps a manual with a link to a picture or a download on every page from costing twice the requests."""

    def __init__(self) -> None:
        self._asked = defaultdict[tuple[str, str], list[str]](list)  # by place and ending

    def pick_among(self, links: list[str], saved: list[Saved]) -> list[str]:
        """Like `pick`. A link to a picture that a page shows is known to be a file."""
        images = {urls.clean(url) for page in saved for url in page.page.images if not url.startswith("data:")}
        return self.pick([url for url in links if url not in images], (page.url for page in saved))

    def pick(self, links: list[str], pages: Iterable[str]) -> list[str]:
        """The links to request next, given the URLs that have turned out to be pages so far."""
        pages = set(pages)
        folders = {folder for url in pages for folder in _folders_of(url)}
        with_bare_pages = {_folders_of(url)[-1] for url in pages if not endings.of(url)}
        groups = defaultdict[tuple[str, str], list[str]](list)
        for url in links:
            # All of `_downloads/` is one place, however many folders it has.
            above = _folders_of(url)
            groups[next((folder for folder in above if folder not in folders), above[-1]), endings.of(url)].append(url)
        picked: list[str] = []
        for (place, ending), group in groups.items():
            asked = self._asked[place, ending]
            if not any(endings.of(url) == ending and url.startswith(place) for url in pages):
                most = MOST_FILES_ASKED_AMONG_PAGES if place in with_bare_pages else MOST_FILES_ASKED
                # `_.zip` is likelier to be a page than `tool-1.2.zip`.
                group = sorted(group, key=lambda url: not _PLAIN_NAME.search(url))[: max(most - len(asked), 0)]
            asked += group
            picked += group
        return picked


def documents_outside(frontier: Frontier) -> list[str]:
    """The links out of the manual that may lead to a document or an API description."""
    links = frontier.never_admitted(Refusal.OUT_OF_SCOPE, Refusal.BLOG)
    return [url for url in links if endings.is_document(url) or _may_serve_document(urls.with_origin(url, ""))]


def _may_serve_document(address: str) -> bool:
    return (
        may_be_description(address)
        or bool(_DOWNLOAD_SCRIPT.search(address))
        or any(is_binary_name(f"/{value}") for value in _PARAMETER.findall(address))
    )


def repeats_of_pages(links: list[str], pages: Mapping[str, str], root_url: str) -> dict[str, Refused]:
    """The links to Markdown or text that only repeats HTML pages, which are given as page key -> URL.

    Such a file lies beside its page (`intro.md`), or in a folder that mirrors the manual (`_sources/intro.rst.txt`).
    """
    texts = [url for url in links if endings.is_text(url)]
    by_stem = {_stem(key): url for key, url in pages.items() if not endings.is_text(url)}
    root = urls.page_key(root_url)
    found = {url: Refused(url, Refusal.WHOLE_MANUAL) for url in texts if is_whole_manual_name(url)}
    mirrored: list[tuple[str, Refused]] = []
    for url in (url for url in texts if url not in found):
        names = _stem(urls.page_key(url)).split("/")
        if page := by_stem.get("/".join(names)):
            found[url] = Refused(url, Refusal.SOURCE_TEXT, page)
            continue
        for cut in range(1, len(names) + 1):
            if page := by_stem.get("/".join([root, *names[cut:]])):
                mirrored.append(("/".join(names[:cut]), Refused(url, Refusal.SOURCE_TEXT, page)))
    # Pages are counted, not files: `notes.md` and `notes.txt` would both pass for the source of the front page.
    counts = Counter(folder for folder, _ in {(folder, refused.evidence) for folder, refused in mirrored})
    found |= {refused.url: refused for folder, refused in mirrored if counts[folder] >= FEWEST_MIRRORED_SOURCES}
    return found


def _stem(key: str) -> str:
    return _INDEX.sub("", _SOURCE_ENDING.sub("", key.partition("?")[0]))


def _folders_of(url: str) -> list[str]:
    """The folders that hold the URL, outermost first."""
    origin, names = urls.origin(url), urls.with_origin(url, "").partition("?")[0].split("/")[:-1]
    return [origin + "/".join(names[:end]) + "/" for end in range(1, len(names) + 1)]
