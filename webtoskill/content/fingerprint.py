"""Tells the same page at another address from a page that differs."""

import re
from urllib.parse import urlsplit

from webtoskill import urls
from webtoskill.content.dom.tree import Element, raw_text

_CLIMB = re.compile(r"^(\.{0,2}/)+")
_FILE = re.compile(r"\.(?![xs]?html?$|php$|aspx?$|jsp$|md$)[a-z][a-z\d]{1,4}$")


def traits(root: Element, url: str) -> list[str]:
    """What tells pages with the same words apart: the layout of code, and images and links as the page spells them."""
    code = [pre.text or "" for pre in root.iter("pre")]
    images = [image.get("src", "") for image in root.iter("img")]
    site = urlsplit(url).netloc.removeprefix("www.")
    addresses = dict.fromkeys(link.get("href", "").partition("#")[0].partition("?")[0] for link in root.iter("a"))
    links = [address for address in addresses if _is_telling(address, site)]
    return code + [_CLIMB.sub("", address) for address in images + links]


def of(root: Element, found: list[str]) -> str:
    """A digest of the content's text, whatever its white space, and of the page's traits."""
    text = raw_text(root).encode().translate(None, b" \t\r\n").decode()
    return urls.digest("\0".join([text, *found]))


def _is_telling(address: str, site: str) -> bool:
    """Whether it leads to a file or another site. In a crawler trap, links to own pages are all that changes."""
    if address.startswith(("http://", "https://")) and site not in address:
        return True
    return bool(_FILE.search(address[-7:]))
