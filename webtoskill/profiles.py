"""What is known about a host or a generator, read from TOML."""

import re
import tomllib
from dataclasses import dataclass, field, fields, replace
from difflib import get_close_matches
from functools import cache
from importlib import resources
from pathlib import Path
from typing import Any, Self

from cssselect import HTMLTranslator, SelectorError
from lxml import etree

from webtoskill import plugins, urls
from webtoskill.errors import WebToSkillError
from webtoskill.store.files import parse_toml, read_text

RENDER_MODES = ("auto", "static", "always")
# A generator signs a page near its top; further down, the same text may be an example.
MARKED_LENGTH = 16_384
_REMEMBERED_PAGES = 256
_CSS_KEYS = ("body", "title", "drop", "keep", "blocked", "navigation", "expand", "navigation_scroller", "body_scroller")


@dataclass(frozen=True)
class Profile:
    name: str = "general"
    # Which pages it is for.
    hosts: tuple[str, ...] = ()  # `*` stands for any text
    marks: tuple[str, ...] = ()  # text near the top of the HTML that gives the generator away
    # Content.
    body: tuple[str, ...] = ()  # CSS; the first that matches wins
    title: tuple[str, ...] = ()  # CSS, for a title outside the body
    title_brands: tuple[str, ...] = ()  # what the service or generator calls itself in titles; no manual's name
    drop: tuple[str, ...] = ()  # CSS
    keep: tuple[str, ...] = ()  # CSS of what no rule may remove
    blocked: tuple[str, ...] = ()  # CSS that matches only on a login wall or a removal notice
    steps: tuple[str, ...] = ()  # repairs from `platforms/*/repairs.py`, run before the body is chosen
    image_referer: str = ""  # instead of the page's own address
    # Discovery.
    source: str = ""  # a folder in `platforms` that reads the site's own contents or text
    navigation: tuple[str, ...] = ()  # CSS of the menu
    private_parameters: tuple[str, ...] = ()  # query parameters that are dropped from addresses
    navigation_timeout: int = 0  # seconds; 0 is the page timeout
    delay: float = 0.0  # seconds between requests, where the host asks crawlers for a distance
    # Browser.
    render: str = "auto"  # "static": scripts add no content; "always": every page needs them
    expand: tuple[str, ...] = ()  # CSS of the menu's collapsed controls
    navigation_scroller: tuple[str, ...] = ()  # CSS of a virtual tree's scrolling box
    body_scroller: tuple[str, ...] = ()  # CSS of a virtual body's scrolling box
    block_key: str = ""  # the attribute that tells a virtual body's blocks apart
    block_model: str = ""  # where under `window` a page keeps a model of its blocks


_DEFAULTS: dict[str, Any] = {key.name: key.default for key in fields(Profile)}
_GENERAL = Profile()
_UNSET = Profile(name="", render="")  # what an overlay starts from: its empty fields change nothing


@dataclass(frozen=True)
class Profiles:
    """The built-in profiles, and the user's own, which are laid over them."""

    known: tuple[Profile, ...] = ()
    overlays: tuple[Profile, ...] = ()
    _by_origin: dict[str, Profile | None] = field(default_factory=dict)
    _by_top: dict[int, Profile] = field(default_factory=dict)

    @classmethod
    def load(
        cls,
        user_file: Path | None = None,
        builtin: bool = True,
        selector: str = "",
        drop: tuple[str, ...] = (),
        keep: tuple[str, ...] = (),
    ) -> Self:
        overlays = [_checked(read_text(user_file), user_file)] if user_file else []
        for option, css in [
            ("--selector", selector),
            *(("--drop", css) for css in drop),
            *(("--keep", css) for css in keep),
        ]:
            if css and (fault := _css_fault(css)):
                raise WebToSkillError(f"{option}: {fault}.")
        body, drop, keep = (tuple(filter(None, given)) for given in ((selector,), drop, keep))
        if body or drop or keep:
            overlays.append(replace(_UNSET, body=body, drop=drop, keep=keep))
        return cls(_builtin() if builtin else (), tuple(overlays))

    def match(self, url: str, html: str = "") -> Profile:
        """The host's profile, else the generator's, else the general one, under the user's choices."""
        top = html[:MARKED_LENGTH]
        profile = host_profile = self._of_host(urls.origin(url))
        if not profile or _sets_only_delay(profile):
            profile = self._of_generator(top) if top else _GENERAL
            profile = replace(profile, delay=host_profile.delay) if host_profile else profile
        for overlay in self.overlays:
            if not (overlay.hosts or overlay.marks) or _has_host(overlay, url) or _has_mark(overlay, top):
                profile = _laid_over(profile, overlay)
        return profile

    def title_brands(self) -> set[str]:
        """Those of every profile, in lower case. A manual may be on a domain of its own, which no profile names."""
        return {name.lower() for profile in (*self.known, *self.overlays) for name in profile.title_brands}

    def _of_generator(self, top: str) -> Profile:
        """Several parts of the crawl ask about each page in turn, so the latest answers are kept."""
        if (key := hash(top)) not in self._by_top:
            if len(self._by_top) == _REMEMBERED_PAGES:
                del self._by_top[next(iter(self._by_top))]
            self._by_top[key] = next((known for known in self.known if _has_mark(known, top)), _GENERAL)
        return self._by_top[key]

    def _of_host(self, origin: str) -> Profile | None:
        if origin not in self._by_origin:
            self._by_origin[origin] = next((known for known in self.known if _has_host(known, origin)), None)
        return self._by_origin[origin]


def is_for_other_hosts(user_file: Path, page_urls: list[str]) -> bool:
    """Whether the user's profile applies to none of these pages. One with `marks` may apply on any host."""
    profile = _checked(read_text(user_file), user_file)
    return bool(profile.hosts) and not profile.marks and not any(_has_host(profile, url) for url in page_urls)


@cache
def _sets_only_delay(profile: Profile) -> bool:
    """Such a profile is for a hosting service, whose sites come from any generator."""
    return bool(profile.delay) and profile == Profile(profile.name, profile.hosts, delay=profile.delay)


def _has_host(profile: Profile, url: str) -> bool:
    return bool(profile.hosts) and urls.host_matches(url, profile.hosts)


def _has_mark(profile: Profile, html: str) -> bool:
    return any(mark in html for mark in profile.marks)


@cache
def _laid_over(profile: Profile, overlay: Profile) -> Profile:
    """Lists add up, except `body`: a user's selector that misses must be noticed."""
    changes = {key: value for key, value in vars(overlay).items() if value}
    for key, value in changes.items():
        if isinstance(value, tuple) and key != "body":
            changes[key] = tuple(dict.fromkeys(value + getattr(profile, key)))
    return replace(profile, **changes)


@cache
def _builtin() -> tuple[Profile, ...]:
    files = {file.name: file for file in resources.files("spiders_config").iterdir() if file.name.endswith(".toml")}
    return tuple(
        _filled(Profile(name.removesuffix(".toml")), tomllib.loads(files[name].read_text(encoding="utf-8")))
        for name in sorted(files)
    )


def _filled(profile: Profile, table: dict[str, Any]) -> Profile:
    values: dict[str, Any] = {key: _as_list(value) if _DEFAULTS[key] == () else value for key, value in table.items()}
    return replace(profile, **values)


def _as_list(value: Any) -> tuple[Any, ...]:
    return tuple(value) if isinstance(value, list) else (value,)


def _checked(text: str, path: Path) -> Profile:
    table = parse_toml(text, path, 'such as body = "main"')
    for key, value in table.items():
        if fault := _fault(key, value):
            setting = re.compile(rf"""[\s\["']*{re.escape(key)}["']?\s*[=.\]]""")
            line = next((number for number, row in enumerate(text.split("\n"), 1) if setting.match(row)), 1)
            raise WebToSkillError(f"{path}, line {line}: {fault}.")
    return _filled(_UNSET, table)


def _fault(key: str, value: object) -> str:
    if isinstance(value, dict):
        return "a profile has no tables; write its keys without this header"
    if key not in _DEFAULTS:
        return f"{key!r} is not a profile key; use {' or '.join(get_close_matches(key, _DEFAULTS, 1) or _DEFAULTS)}"
    if key == "render":
        return "" if value in RENDER_MODES else f"render must be one of {', '.join(RENDER_MODES)}"
    if isinstance(_DEFAULTS[key], float):
        is_number = isinstance(value, int | float) and not isinstance(value, bool)
        return "" if is_number and 0 <= float(str(value)) <= 3600 else f"{key} must be a number of seconds, up to 3600"
    if isinstance(_DEFAULTS[key], int):
        return "" if type(value) is int and value >= 0 else f"{key} must be a whole number of seconds"
    if not isinstance(_DEFAULTS[key], str):
        return _list_fault(key, _as_list(value))
    if not isinstance(value, str):
        return f"{key} must be text in quotes"
    return _name_fault("source", value, plugins.source_names()) if key == "source" and value else ""


def _list_fault(key: str, items: tuple[Any, ...]) -> str:
    if not all(isinstance(item, str) and item.strip() for item in items):
        return f"{key} must be text in quotes, or a list of such texts, none of them empty"
    if key == "hosts" and any(re.search(r"[/:\s]", host) for host in items):
        return 'hosts must be bare host names, such as "docs.example.com"'
    if key == "steps":
        return next(filter(None, (_name_fault("step", name, plugins.step_names()) for name in items)), "")
    return next(filter(None, map(_css_fault, items)), "") if key in _CSS_KEYS else ""


def _name_fault(kind: str, name: str, known: list[str]) -> str:
    return "" if name in known else f"{name!r} is an unknown {kind}; use one of {', '.join(known)}"


def _css_fault(css: str) -> str:
    try:
        # Namespace prefixes are only refused when the expression meets an element.
        etree.fromstring("<p><p/></p>").xpath(HTMLTranslator().css_to_xpath(css))
    except (SelectorError, etree.XPathError, ValueError) as error:
        return f"{css!r} is not a usable CSS selector ({error}); give one such as 'div.content'"
    return ""
