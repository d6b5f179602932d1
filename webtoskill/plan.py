"""What one run is to do. Commands and spider arguments both become a plan."""

import os
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Self

from webtoskill import urls
from webtoskill.access import Access
from webtoskill.errors import WebToSkillError
from webtoskill.portable.addresses import host_and_port
from webtoskill.store import url_list
from webtoskill.store.crawl import DEBUG_PAGES, CrawlFolder
from webtoskill.store.task import TaskFolder, state_beside

MOST_PAGES = 50_000
MOST_PARALLEL = 16
LONGEST_DELAY = 3600
RENDER_CHOICES = ("auto", "always", "never")
TARGETS = ("default", "claude-ai")
_SECOND_URL = re.compile(r"[^?#]*[\s,;，；、]https?://")  # before any query, where a URL may name another
_SWITCH = {"1": True, "true": True, "yes": True, "on": True, "0": False, "false": False, "no": False, "off": False}


@dataclass(frozen=True)
class Options:
    """The options of `skill`, which are also spider arguments and the keys of a site list."""

    task_dir: Path | None = None
    name: str | None = None
    metadata: Path | None = None
    target: str = "default"
    install: bool = False
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    max_pages: int = MOST_PAGES
    discover: bool = False
    selector: str = ""
    drop: tuple[str, ...] = ()
    keep: tuple[str, ...] = ()
    profile: Path | None = None
    render: str = ""  # "" leaves it to WEBTOSKILL_RENDER
    allow_host: tuple[str, ...] = ()
    header: tuple[str, ...] = field(default=(), repr=False)
    ignore_robots: bool = False
    fresh: bool = False
    debug: bool = False
    parallel: int = 0  # 0 leaves it to CONCURRENT_REQUESTS
    delay: float = 0

    @classmethod
    def given(cls, values: Mapping[str, Any]) -> Self:
        """From a command, where None stands for an option that was left out.

        An empty value of a repeatable option is dropped: `--exclude "$UNSET"` would otherwise match every page.
        """
        given = {name: value for name, value in values.items() if value is not None}
        given |= {name: _not_blank(value) for name, value in given.items() if isinstance(value, tuple)}
        return cls(**given)

    @classmethod
    def parse(cls, arguments: Mapping[str, str]) -> Self:
        """From text, as spiders get it: several values stand on a line each, and an empty option is unset."""
        kinds = {option.name: option.type for option in fields(cls)}
        values: dict[str, Any] = {}
        for spelled, text in arguments.items():
            if (name := spelled.replace("-", "_")) not in kinds:
                raise WebToSkillError(f"{spelled!r} is not an option; use one of {', '.join(kinds)}.")
            if text.strip():
                values[name] = _value(name, kinds[name], text.strip())
        return cls(**values)

    def __post_init__(self) -> None:
        for name, value, choices in (("render", self.render_mode, RENDER_CHOICES), ("target", self.target, TARGETS)):
            if value not in choices:
                raise WebToSkillError(f"{name} cannot be {value!r}; use one of {', '.join(choices)}.")
        if self.parallel > MOST_PARALLEL:
            raise WebToSkillError(f"parallel cannot be {self.parallel}; use a number from 1 to {MOST_PARALLEL}.")
        if not 0 <= self.delay <= LONGEST_DELAY:
            raise WebToSkillError(f"delay cannot be {self.delay}; use a number of seconds from 0 to {LONGEST_DELAY}.")
        for entry in self.allow_host:
            try:
                host_and_port(entry)
            except ValueError:
                raise WebToSkillError(f"--allow-host cannot be {entry!r}; give one HOST or HOST:PORT.") from None

    def for_pages(self) -> dict[str, str]:
        """The options that decide what is taken from a page, as the text that `parse` reads."""
        lists = {name: "\n".join(getattr(self, name)) for name in ("drop", "keep", "include", "exclude")}
        return {"selector": self.selector, "profile": str(self.profile.resolve()) if self.profile else "", **lists}

    @property
    def render_mode(self) -> str:
        return (self.render or os.environ.get("WEBTOSKILL_RENDER", "")).strip().lower() or "auto"


@dataclass(frozen=True)
class Plan:
    """The start URLs, folders and options of one run. Each kind of run has a constructor below."""

    urls: tuple[str, ...]
    crawl: CrawlFolder
    list_file: Path
    state: Path
    options: Options = field(default_factory=Options)
    access: Access = field(default_factory=Access)
    discover: bool = False  # take each address's whole manual
    save: bool = True  # false when the list is all that is wanted
    task: TaskFolder | None = None  # where to build a skill afterwards
    route: Callable[[Any], Any] | None = None  # makes the command's own `Route` from a `Context`
    source_list: Path | None = None  # the user's file, which is never rewritten
    images: bool = True

    @classmethod
    def prepare(cls, addresses: Sequence[str], out: Path, options: Options) -> Self:
        starts = (access := _access(addresses, options)).urls
        discover = options.discover or len(addresses) == 1
        return cls(starts, CrawlFolder(out.parent), out, state_beside(out), options, access, discover, save=False)

    @classmethod
    def fetch_list(cls, list_file: Path, out_dir: Path, options: Options) -> Self:
        access, crawl = _access(url_list.read_as_typed(list_file), options), CrawlFolder(out_dir)
        taken = access.urls[:DEBUG_PAGES] if options.debug else access.urls
        own_list = list_file if list_file.resolve().parent == out_dir.resolve() else crawl.url_list
        # What `prepare` read is reused; beside a list of the user's own, nothing is created.
        state = state_beside(list_file if os.access(state_beside(list_file), os.W_OK) else own_list)
        return cls(taken, crawl, own_list, state, options, access, source_list=list_file)

    @classmethod
    def skill(cls, addresses: Sequence[str], options: Options) -> Self:
        starts = (access := _access(addresses, options)).urls
        task = TaskFolder(options.task_dir or Path("output", urls.folder_name(starts[0])), options.debug)
        if options.install and options.debug:
            raise WebToSkillError("A --debug build has five pages and is never installed; leave out one of the two.")
        discover = options.discover or len(addresses) == 1 or task.discovers(starts)
        list_file, starts = task.crawl.url_list, starts[:DEBUG_PAGES] if options.debug else starts
        return cls(starts, task.crawl, list_file, state_beside(list_file), options, access, discover, task=task)

    @classmethod
    def scratch(cls, addresses: Sequence[str], folder: Path, options: Options, **more: Any) -> Self:
        """A crawl into a temporary folder, for an output that keeps no task folder."""
        starts = (access := _access(addresses, options)).urls
        crawl = CrawlFolder(folder)
        return cls(starts, crawl, crawl.url_list, state_beside(crawl.url_list), options, access, **more)

    @property
    def shares_state(self) -> bool:
        """Whether the state lies beside a list in another folder, where other crawls may need it too."""
        return self.state.resolve() != state_beside(self.crawl.url_list).resolve()

    @property
    def max_pages(self) -> int:
        return min(self.options.max_pages, DEBUG_PAGES) if self.options.debug else self.options.max_pages


def _access(addresses: Sequence[str], options: Options) -> Access:
    if not addresses:
        raise WebToSkillError("There is no address; give one such as https://docs.example.com/guide/.")
    for address in addresses:
        if "/" not in address and os.path.isfile(address):  # noqa: PTH113 (pathlib raises for a long name)
            raise WebToSkillError(
                f"{address} is a file, not a web address; `webtoskill crawl --url-list` reads a list of addresses, "
                "and `webtoskill extract` a page or a document."
            )
        if _SECOND_URL.match(address.strip()):
            raise WebToSkillError("One argument holds several addresses; give each as an argument of its own.")
    return Access.given(addresses, options.allow_host, options.header)


def _value(name: str, kind: object, text: str) -> object:
    if kind is bool:
        if text.lower() not in _SWITCH:
            raise WebToSkillError(f"{name} cannot be {text!r}; use true or false.")
        return _SWITCH[text.lower()]
    if kind is int:
        if not text.isdecimal() or not int(text):
            raise WebToSkillError(f"{name} cannot be {text!r}; use a whole number above 0.")
        return int(text)
    if kind is float:
        if not re.fullmatch(r"\d+\.?\d*|\.\d+", text):
            raise WebToSkillError(f"{name} cannot be {text!r}; use a number of seconds, such as 0.5.")
        return float(text)
    if kind == tuple[str, ...]:
        return _not_blank(text.splitlines())
    return Path(text).expanduser() if kind == Path | None else text


def _not_blank(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, texts)))
