"""A page's language, and where the site keeps that page in another."""

import re
from urllib.parse import urlsplit

from webtoskill import urls
from webtoskill.content.dom.document import Document
from webtoskill.content.dom.tree import text_of
from webtoskill.languages import is_surely_code, primary
from webtoskill.records.reading import Page

_SWITCH_LABELS = {"english": "en", "en": "en", "українська": "uk", "укр": "uk", "ua": "uk"}


def language_of(page: Page, url: str) -> str:
    """The language that the page declares or its script shows, else the one in its URL, else English."""
    language = primary(page.language)
    # Cyrillic that declares nothing is taken for Russian, whose alphabet lacks these letters.
    if language == "ru" and len(re.findall("[іїєґ]", page.markdown)) > len(re.findall("[ыэъё]", page.markdown)):
        return "uk"
    return language or primary(_language_folder(url)) or "en"


def translations(document: Document) -> dict[str, str]:
    """The addresses that the page names as its other versions, each with its language; the surest come first."""
    resolve, links = urls.resolver(document.base_url), document.root.xpath("//link[@href] | //a[@href]")
    declared = [(link, link.get("hreflang")) for link in links]
    labelled = [(link, _SWITCH_LABELS.get(text_of(link).lower())) for link in links]
    found: dict[str, str] = {}
    for link, code in declared + labelled:
        if code and code != "x-default" and (url := urls.clean(resolve(link.get("href")))):
            found.setdefault(url, primary(code))
    return found


def candidates(url: str, named: dict[str, str], language: str) -> list[str]:
    """Where to look for the page at `url` in `language`: where it says, then in the sister of its language folder."""
    found = [address for address, code in named.items() if code == language]
    if folder := _language_folder(url):
        found += [
            url.replace(f"/{folder}/", f"/{name}/", 1)
            for name in ((language, "ua") if language == "uk" else (language,))
        ]
    return [address for address in dict.fromkeys(found) if urls.page_key(address) != urls.page_key(url)]


def _language_folder(url: str) -> str:
    folders = urlsplit(url).path.split("/")[:-1]
    return next((name for name in folders if is_surely_code(name)), "")
