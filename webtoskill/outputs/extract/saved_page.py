"""A page that was saved from a browser."""

import asyncio
import re
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote, urljoin

from w3lib.encoding import html_to_unicode

from webtoskill import urls
from webtoskill.content.classify.verdict import judge
from webtoskill.content.clean.template import Template
from webtoskill.content.convert import convert
from webtoskill.content.dom.document import parse
from webtoskill.content.write.links import localize_markdown
from webtoskill.errors import WebToSkillError
from webtoskill.platforms.base import UnreadablePage, platform_for
from webtoskill.portable.bot_checks import BotCheck, check_html
from webtoskill.profiles import Profile, Profiles
from webtoskill.records.outcomes import Reason
from webtoskill.records.reading import Page, Verdict
from webtoskill.settings import DOWNLOAD_MAXSIZE

# Conversion keeps only web addresses, so a page that does not say where it is from is read as if it were here.
NOWHERE = "https://saved.invalid"
_SAVED_FROM = re.compile(r"<!-- saved from url=\(\d+\)(\S+)")
_OWN_ADDRESS = "//link[@rel='canonical']/@href | //meta[@property='og:url']/@content"


class SavedPage(NamedTuple):
    markdown: str
    origin: str = ""  # the address that it was saved from, if it tells
    converted: Page | None = None  # None for a file that needed no conversion


def read(file: Path, profiles: Profiles) -> SavedPage:
    """Converts the file as a crawl would convert the page. Markdown and plain text are kept as they are."""
    if file.stat().st_size > DOWNLOAD_MAXSIZE:
        raise WebToSkillError(f"{file} is over the limit of {DOWNLOAD_MAXSIZE >> 20} MB for a page; split it.")
    try:
        _, html = html_to_unicode(None, file.read_bytes())
    except OSError as error:
        raise WebToSkillError(f"Cannot read {file} ({error.strerror}); check its permissions.") from None
    if "\0" in html[:4096] or "Content-Type: multipart/related" in html[:4096]:
        raise WebToSkillError(f"{file} is not HTML; in the browser, save the page as 'Webpage, Complete'.")
    if file.suffix.lower() in (".md", ".markdown", ".txt") and "<html" not in html[:4096].lower():
        return SavedPage(html)
    document = parse(html, NOWHERE + file.as_uri().removeprefix("file://"))
    claimed = [*_SAVED_FROM.findall(html[:4096]), *document.root.xpath(_OWN_ADDRESS)]
    if origin := next(filter(None, (urls.clean(str(address)) for address in claimed)), ""):
        document = parse(html, origin)
    profile = profiles.match(document.url, html)
    document = parse(_page_html(html, document.url, profile, file), document.url)
    if (judgement := judge(document, profile)).verdict is not Verdict.OK:
        raise WebToSkillError(f"{file} has no article ({judgement.reason}); save the page once it shows its text.")
    # Browsers put a page's images in a folder beside it.
    beside = unquote(urljoin(document.base_url, f"./{quote(file.stem)}_files/"))

    def on_disk(address: str) -> str:
        if unquote(address).startswith(beside):
            return (file.parent / f"{file.stem}_files" / unquote(address).removeprefix(beside)).as_uri()
        return address.replace(NOWHERE, "file://", 1)

    page = convert(document, profile, Template())
    return SavedPage(localize_markdown(page.markdown, on_disk, on_disk), origin, page)


def _page_html(html: str, url: str, profile: Profile, file: Path) -> str:
    """What a crawl would convert, as far as the page itself holds it: nothing is downloaded."""

    async def download(_: str) -> bytes:
        return b""

    try:
        check_html(html.encode(errors="replace"))
        return asyncio.run(platform_for(profile).page_html(url, html, download))
    except (BotCheck, UnreadablePage) as problem:
        if isinstance(problem, UnreadablePage) and problem.reason is Reason.NEEDS_BROWSER:
            return html
        raise WebToSkillError(f"{file} has no article ({problem}); save the page once it shows its text.") from None
