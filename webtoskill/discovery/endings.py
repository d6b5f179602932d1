"""What a URL's ending suggests. It is only a hint: `Array.map` and `_.zip` are pages in some manuals."""

import re
from functools import lru_cache
from urllib.parse import urlsplit

from webtoskill.readers import MARKDOWN, TEXT
from webtoskill.readers.detect import by_name

_ENDING = re.compile(r"\.([a-z0-9]{1,8})$", re.IGNORECASE)
# Endings of files that are also usual names of functions and fields.
_ALSO_A_NAME = re.compile(r"map|patch|diff|bin|sig|inv|asc|atom|ps|iso|pkg")
_OTHER_FILE = re.compile(
    r"epub|mobi|chm|zip|t?gz|bz2|xz|zst|tar|7z|rar|jar|war|whl|egg|deb|rpm|apk|dmg|exe|msi"
    r"|png|jpe?g|gif|webp|avif|svgz?|ico|bmp|tiff?|eps|mp[34]|m4[av]|mov|avi|webm|og[gv]|wav|woff2?|[ot]tf|eot|css"
    r"|rss|rst|adoc|csv|tsv|ipynb|wasm"
)
# So many pages are named like `node.js` or `package.json` that these are always requested.
_CODE = re.compile(r"json|ya?ml|toml|xml|[cm]?js|ts|py|rb|go|rs|java|c|h|cpp|sh|sql|conf|ini")


@lru_cache(maxsize=1 << 12)
def of(url: str) -> str:
    """The ending in lower case and without its dot, or "". A hash route has none."""
    found = None if "#" in url else _ENDING.search(urlsplit(url).path)
    return found[1].lower() if found else ""


def is_text(url: str) -> bool:
    return by_name(url) in (MARKDOWN, TEXT)


def is_document(url: str) -> bool:
    """Whether it ends like a file that becomes Markdown."""
    return bool(by_name(url))


def is_other_file(url: str) -> bool:
    return is_also_a_name(url) or bool(_OTHER_FILE.fullmatch(of(url)))


def is_file(url: str) -> bool:
    return is_document(url) or is_other_file(url)


def is_also_a_name(url: str) -> bool:
    return bool(_ALSO_A_NAME.fullmatch(of(url)))


def is_code(url: str) -> bool:
    return bool(_CODE.fullmatch(of(url)))
