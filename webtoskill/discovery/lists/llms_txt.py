"""Reads `llms.txt`, a Markdown list of a site's pages."""

import asyncio
import re
from collections import Counter

from webtoskill import urls
from webtoskill.discovery.lists.downloads import ListDownloads

MOST_FILES = 200  # an `llms.txt` may link one for each section
NAME = "llms.txt"
# In angle brackets an address may have spaces, and without them balanced parentheses.
_LINK = re.compile(r"\]\(\s*(?:<([^<>\n]+)>|((?:[^\s()]|\([^\s()]*\))++))|^[-* \t]*(https?://\S+)", re.MULTILINE)
_MARKDOWN_ENDING = re.compile(r"((?<=/)index(\.html)?)?\.mdx?$")
_IS_HTML = re.compile(r"\s*<(!doctype html|html|head|body)", re.IGNORECASE)


async def read(files: list[str], downloads: ListDownloads) -> list[list[str]]:
    """The links of each file, and of the further files that they link below the first one's folder."""
    folder = files[0].removesuffix(NAME)
    found: list[list[str]] = []
    level, seen = files, set(files)
    while level:
        bodies = await asyncio.gather(*map(downloads.body, level))
        linked = [_links(body, url) for body, url in zip(bodies, level, strict=True)]
        found += ([link for link in links if not link.endswith(f"/{NAME}")] for links in linked)
        further = (link for links in linked for link in links if link.endswith(f"/{NAME}") and link.startswith(folder))
        new = [link for link in dict.fromkeys(further) if link not in seen]
        level = new[: MOST_FILES - len(seen)]
        if len(level) < len(new):
            downloads.note_problem(f"The site has more than {MOST_FILES} {NAME} files; the others were not read.")
        seen.update(level)
    return found


def on_origin(files: list[list[str]], origin: str) -> list[str]:
    """The links to this site. A file that has none was built for another host: the one that it names most."""
    return [urls.with_origin(link, origin) for links in files for link in of_main_site(links, origin)]


def of_main_site(links: list[str], origin: str) -> list[str]:
    sites = Counter(map(urls.site, links))
    main = max(sites, key=lambda site: (site == urls.site(f"{origin}/"), sites[site]), default="")
    return [link for link in links if urls.site(link) == main]


def with_html_pages(links: list[str], suffix: str) -> list[str]:
    """Before each link to Markdown, the HTML page that it is probably the source of. Such pages end in `suffix`."""
    found = []
    for link in links:
        if (page := _MARKDOWN_ENDING.sub("", link)) != link:
            found.append(page if page.endswith(("/", suffix)) else page + suffix)
        found.append(link)
    return found


def _links(body: bytes, url: str) -> list[str]:
    text, resolve = body.decode("utf-8-sig", "replace"), urls.resolver(url)
    written = () if _IS_HTML.match(text) else _LINK.finditer(text)
    return [link for found in written if (link := urls.clean(resolve(found[1] or found[2] or found[3])))]
