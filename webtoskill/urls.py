"""Addresses: cleaning them, telling when two are one page, and naming files after them."""

import hashlib
import re
from collections.abc import Callable, Collection
from fnmatch import fnmatchcase
from functools import cache, lru_cache
from typing import TYPE_CHECKING
from urllib.parse import quote, unquote, urljoin, urlsplit, urlunsplit

from webtoskill.errors import WebToSkillError
from webtoskill.portable.host_names import ascii_host
from webtoskill.url_secrets import without_secrets

if TYPE_CHECKING:
    from tldextract import TLDExtract

DEFAULT_PORTS = {"http": 80, "https": 443}
TRACKING = re.compile(
    r"utm_\w+|fbclid|gclid|dclid|msclkid|yclid|igshid|mc_[ce]id|_ga|_gl|_hs\w+|mkt_tok|spm|scm|ref_src"
    r"|phpsessid|jsessionid|sessionid|session_id",
    re.IGNORECASE,
)
# `Index.html` may be another page: Texinfo names its index so. Only Windows servers, with `.aspx`, surely ignore case.
INDEX_FILE = re.compile(r"(?<=/)(index\.(x?html?|php)|(?i:default\.aspx?))$")
_HOST = re.compile(r"[a-z0-9_]([a-z0-9_.-]*[a-z0-9.])?|[0-9a-f:.]+")
_LOCAL_HOST = re.compile(r"(localhost|127(\.\d+){3}|\[::1\])(:\d+)?([/?#]|$)", re.IGNORECASE)
_WRAPPERS = "<>\"'\u200b\ufeff"  # what a copied URL may come in
_RECORD_ID = re.compile(r"id=(\d+|(?=.*\d)[0-9a-f-]{16,})", re.IGNORECASE)  # of a row in a database
# Most links are this plain, and need none of urllib's slow parsing.
_PLAIN_PATH = r"(?:[\w~-][\w.~-]*(?:/|\Z))*"
_PLAIN_HOST = r"(?:[a-z0-9][a-z0-9-]{0,62}\.)*[a-z0-9]{1,63}(?::(?!80/|443/)(?:[1-9]\d{0,3}|[1-5]\d{4}))?"
_PLAIN_URL = re.compile(rf"(https?://{_PLAIN_HOST})/{_PLAIN_PATH}", re.ASCII)
_PLAIN_HREF = re.compile(rf"(/|(?:\.\./)*)({_PLAIN_PATH})", re.ASCII)
_URL_CHARACTERS = "%/:?#[]@!$&'()*+,;=~"
_LONGEST_STEM = 44  # so that paths in a task folder stay far below the 260 characters that Windows allows
ROUTE_COMMENT = " # route"  # in a URL list, after a fragment that selects a page and looks like an anchor
RESERVED_ON_WINDOWS = re.compile(r"con|prn|aux|nul|com\d|lpt\d")


Segments = tuple[str, ...]


@lru_cache(maxsize=1 << 12)
def path_segments(url: str) -> Segments:
    """The folders and then the file of a URL, a hash route's included. A folder's own file is ""."""
    parts = urlsplit(url)
    path = INDEX_FILE.sub("", parts.path)
    if route := parts.fragment.lstrip("!").partition("?")[0]:
        path = f"{path.rstrip('/')}/{route.removeprefix('/')}"
    return tuple(unquote(path).split("/")[1:])


def from_user(text: str) -> str:
    """The address that a person meant, cleaned. The scheme may be missing."""
    if _PLAIN_URL.fullmatch(text):
        return text
    typed = text.removesuffix(ROUTE_COMMENT).strip().strip(_WRAPPERS)
    if not re.match(r"[a-z][a-z0-9+.-]*:(?!\d+([/?#]|$))(?![^/]*@)", typed, re.IGNORECASE):
        typed = ("http://" if _LOCAL_HOST.match(typed) else "https://") + typed.removeprefix("//")
        host = re.split(r"[/?#]", typed)[2]
        if not re.search(r"[.:]\w|localhost", host, re.IGNORECASE):
            typed = ""
    if not _has_broken_login(typed) and (url := clean(typed, keep_fragment=text.endswith(ROUTE_COMMENT))):
        return url
    safe = shown(text.strip().strip(_WRAPPERS))
    if "@" in text and clean(safe):
        raise WebToSkillError(f"The login for {safe} cannot be read; percent-encode it, as in %23 for #.")
    raise WebToSkillError(f"{safe!r} is not a web address; give one such as https://docs.example.com/guide/.")


@lru_cache(maxsize=1 << 16)
def clean(url: str, private: tuple[str, ...] = (), keep_fragment: bool = False) -> str | None:
    """An http(s) URL without credentials, tracking or `private` parameters, or a fragment that is no route.

    `keep_fragment` is for a route that only a page's behaviour shows to be one, such as `#intro`.
    """
    if _PLAIN_URL.fullmatch(url):
        return url
    try:
        parts = urlsplit(url.strip())
        host, port = ascii_host(parts.hostname or "").encode("idna").decode(), parts.port
    except ValueError:
        return None
    if parts.scheme not in DEFAULT_PORTS or not _HOST.fullmatch(host):
        return None
    netloc = f"[{host}]" if ":" in host else host
    if port not in (None, DEFAULT_PORTS[parts.scheme]):
        netloc += f":{port}"
    path = re.sub(r";jsessionid=[^/]*", "", parts.path, flags=re.IGNORECASE) or "/"
    if "/." in path:
        path = urlsplit(urljoin("http://host", "/." + path)).path
    query = "&".join(pair for pair in parts.query.split("&") if pair and not _is_noise(pair, private))
    fragment = parts.fragment if keep_fragment else _route(parts.fragment)
    return urlunsplit((parts.scheme, netloc, _escape(path), _escape(query), _escape(fragment)))


def final_url(requested: str, answered: str, private: tuple[str, ...] = ()) -> str:
    """The cleaned URL at which a request ended. A fragment that was requested as a route is still one."""
    cleaned = clean(answered, private) or requested
    return requested if "#" in requested and cleaned == clean(requested, private) else cleaned


@lru_cache(maxsize=1 << 16)
def page_key(url: str) -> str:
    """One name for all spellings of a cleaned address: scheme, `index.html`, trailing slash, query order."""
    parts = urlsplit(url)
    key = parts.netloc + INDEX_FILE.sub("", unquote(parts.path, errors="backslashreplace")).rstrip("/")
    if parts.query:
        key += "?" + "&".join(sorted(parts.query.split("&")))
    route = re.sub(r"/README$", "", unquote(parts.fragment).lstrip("!").removesuffix(".md")).rstrip("/")
    return f"{key}#{route}" if route else key


@lru_cache(maxsize=1 << 8)
def origin(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc}"


@lru_cache(maxsize=1 << 16)
def site(url: str) -> str:
    """The host and port of a cleaned address, with or without `www.`."""
    return url.split("/", 3)[2].removeprefix("www.")


def with_origin(url: str, origin: str) -> str:
    """A cleaned URL on another scheme and host."""
    return origin + url[url.index("/", len("https://")) :]


def folder_url(origin: str, folder: Segments) -> str:
    return f"{origin}/" + "".join(f"{quote(name)}/" for name in folder)


def domain(url: str) -> str:
    """The registrable domain, such as `example.com.cn`. An IP address or `localhost` has none, and gives its `site`."""
    return _public_suffixes()(url).top_domain_under_public_suffix or site(url)


def share_domain(first: str, second: str) -> bool:
    """Whether two hosts have one owner, as a site and its download server do."""
    # Comparing the ends of their names first spares most runs the list of suffixes.
    return site(first).split(".")[-2:] == site(second).split(".")[-2:] and domain(first) == domain(second)


@cache
def _public_suffixes() -> "TLDExtract":
    from tldextract import TLDExtract  # slow to import

    # The bundled list, with no download. Private suffixes keep the sites on `github.io` apart.
    return TLDExtract(cache_dir=None, suffix_list_urls=(), include_psl_private_domains=True)


def is_route(fragment: str) -> bool:
    """Whether a fragment selects a page of an app, as `#/guide` and `#!guide` do, rather than a place on the page."""
    return fragment.startswith(("/", "!")) and fragment != "!"


def matches(url: str, patterns: tuple[str, ...]) -> bool:
    """For `--include` and `--exclude`. A pattern with `*` must match the whole path or URL; any other, a part."""
    if not patterns:
        return False
    whole = unquote(url)
    path = with_origin(whole, "")
    return any(
        any(fnmatchcase(whole, form) or fnmatchcase(path, form) for form in (pattern, f"*/{pattern.lstrip('/')}"))
        if "*" in pattern
        else pattern in (whole if "://" in pattern else path)
        for pattern in map(unquote, patterns)
    )


def login_in(typed: str) -> tuple[str, str] | None:
    """The user and the password in a URL as it was typed. The user may be an e-mail address."""
    if not (found := re.match(r"(?:\w+://|//)?([^/?#]*)@", typed.strip().strip(_WRAPPERS))):
        return None
    user, _, password = found[1].partition(":")
    return unquote(user), unquote(password)


def shown(typed: str) -> str:
    """What was typed, without its login or tokens, even if it is no valid URL."""
    text = typed.strip()
    if _has_broken_login(text):
        text = re.sub(r"^(\w+://)?.*@", r"\1", text, flags=re.DOTALL)
    return without_secrets(re.sub(r"^((?:\w+://)?)[^/?#]*@", r"\1", text))


def _has_broken_login(typed: str) -> bool:
    """Whether a password has a bare `/`, `?` or `#`, which makes the user pass for a host and the rest for a path."""
    if not (found := re.match(r"(?:\w+://)?+([^/?#]*):([^/?#:@\]]*)([/?#].*)@([^@]*)$", typed, re.DOTALL)):
        return False
    user, start, rest, after = found.groups()
    if start and not start.isdecimal():
        return True
    # What follows the colon could be a port, so it takes a host after the `@`, and no likely one before it.
    is_host = re.match(r"(localhost|[\w.-]+\.[A-Za-z]{2,}|\d+(\.\d+){3}|[\w.-]+(?=:\d))([:/?#]|$)", after)
    may_be_user = "@" in user or not ("." in user or "[" in user or user == "localhost")
    return bool(is_host) and (may_be_user or (rest.startswith("#") and not is_route(rest[1:])))


def with_ascii_host(url: str) -> str:
    """The URL with its host in IDNA 2008. Scrapy would use IDNA 2003, which turns `faß.de` into `fass.de`."""
    return url if url.isascii() else re.sub(r"^((?:\w+:)?//)([^/?#:]*)", lambda m: m[1] + ascii_host(m[2]), url)


def without_login(address: str) -> str:
    return re.sub(r"^((?:\w+://)?)[^/?#\s]*@", r"\1", address.strip())


def host_matches(url: str, patterns: Collection[str]) -> bool:
    """Whether the host is one of `patterns`, where `*` stands for any text."""
    return _authority_matches("/".join(url.split("/", 3)[:3]), tuple(patterns))


@lru_cache(maxsize=1024)
def _authority_matches(url: str, patterns: tuple[str, ...]) -> bool:
    host = urlsplit(url).hostname or ""
    return any(fnmatchcase(host, pattern.lower()) for pattern in patterns)


def resolver(base: str) -> Callable[[str], str]:
    """`urljoin` for one page's links, shared with its neighbours. A login is dropped; a malformed link gives ""."""
    page = base.partition("#")[0]
    directory = page[: page.rfind("/") + 1] if _PLAIN_URL.fullmatch(page) else _join(page.partition("?")[0], ".")

    def resolve(href: str) -> str:
        target, mark, fragment = href.strip().partition("#")
        if not target:
            return page + mark + fragment
        if "\\" in target:  # browsers read it as a slash, up to the query
            path, asks, query = target.partition("?")
            target = path.replace("\\", "/") + asks + query
        joined = _join(page if target[0] == "?" else directory, target)
        return joined and joined + mark + fragment

    return resolve


def slug(text: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", text.lower()).strip("-")


@lru_cache(maxsize=1 << 16)
def file_stem(url: str) -> str:
    """A readable ASCII name that no other page shares and that every file system can hold."""
    key = page_key(url)
    words = slug(re.sub(r"\.x?html?$", "", re.sub(r"^[^/?#]*", "", key)))[-_LONGEST_STEM:].strip("-")
    return f"{words or 'index'}-{digest(key, 8)}"


def folder_name(url: str) -> str:
    """The host and path as one name; a digest stands in for what a slug cannot spell."""
    key = page_key(url)
    name = slug(key)[:80].strip("-")
    spelled = key.isascii() and len(key) <= 80 and not RESERVED_ON_WINDOWS.fullmatch(name)
    return name if spelled else f"{name}-{digest(key, 8)}"


def digest(data: str | bytes, length: int = 32) -> str:
    return hashlib.sha256(data.encode(errors="replace") if isinstance(data, str) else data).hexdigest()[:length]


@lru_cache(maxsize=1 << 16)
def _join(base: str, target: str) -> str:
    if _PLAIN_URL.fullmatch(target):
        return target
    if base.endswith("/") and (href := _PLAIN_HREF.fullmatch(target)) and (plain := _PLAIN_URL.fullmatch(base)):
        folders = [] if href[1] == "/" else base[plain.end(1) :].split("/")[1 : -1 - href[1].count("/")]
        return "/".join([plain[1], *folders, href[2]])
    try:
        joined = urljoin(base, target)
    except ValueError:
        return ""
    return without_login(joined) if "@" in joined and joined.startswith("http") else joined


def _is_noise(pair: str, private: tuple[str, ...]) -> bool:
    name = pair.partition("=")[0]
    return name in private or bool(TRACKING.fullmatch(name))


def _route(fragment: str) -> str:
    """The part of a fragment that selects a page. A second `#`, and `?id=` with a word, only select a heading."""
    if not is_route(fragment):
        return ""
    path, _, query = fragment.partition("#")[0].partition("?")
    pairs = (pair for pair in query.split("&") if pair)
    kept = "&".join(pair for pair in pairs if _RECORD_ID.fullmatch(pair) or not _is_noise(pair, ("id", "anchor")))
    return f"{path}?{kept}" if kept else path


def _escape(text: str) -> str:
    return re.sub(
        r"%[0-9a-f]{2}", lambda code: code[0].upper(), quote(text, _URL_CHARACTERS, errors="replace"), flags=re.I
    )
