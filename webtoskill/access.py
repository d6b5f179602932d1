"""What the user has given a run access to, and the secrets that go with it: logins, headers and tokens in URLs."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self
from urllib.parse import unquote

from webtoskill import urls
from webtoskill.errors import WebToSkillError
from webtoskill.portable.addresses import basic_auth
from webtoskill.profiles import Profiles
from webtoskill.query_secrets import QuerySecrets, spellings
from webtoskill.url_secrets import looks_random

# For scheduled jobs, whose arguments scrapyd shows to everyone.
LOGINS_VARIABLE = "WEBTOSKILL_LOGINS"
HEADERS_VARIABLE = "WEBTOSKILL_HEADERS"
REDACTED = b"REDACTED"
_HEADER = re.compile(r"(?:(https?://\S+)\s+)?([\w!#$%&'*+.^`|~-]+):(?!//)[ \t]*([!-~][ -~]*)", re.ASCII)
_SET_BY_HTTP = ("host", "connection", "content-length", "transfer-encoding", "proxy-authorization")
# A shorter token, or one that is a word or a number, may also be the manual's own text.
_DISTINCTIVE = re.compile(r"(?=.*\d)(?=.*[A-Za-z]).{8,}|.{16,}")
_AMPERSAND = rb"&amp;|&#0?38;|\\u0026|&"


@dataclass(frozen=True)
class Access:
    urls: tuple[str, ...] = ()  # without secrets; their hosts may be reached even if they are not public
    allow_host: tuple[str, ...] = ()
    headers: Mapping[str, Mapping[str, str]] = field(default_factory=dict, repr=False)  # by origin; logins too
    query: QuerySecrets = field(default_factory=QuerySecrets, repr=False)
    passwords: tuple[str, ...] = field(default=(), repr=False)

    @classmethod
    def given(cls, typed: Sequence[str], allow_host: tuple[str, ...] = (), headers: Iterable[str] = ()) -> Self:
        """From URLs as the user typed them, the values of `--header`, and the two variables."""
        query, standing = QuerySecrets(), QuerySecrets()
        public = tuple(dict.fromkeys(query.take_from(_cleaned(typed))))
        stored = os.environ.get(LOGINS_VARIABLE, "").split()
        try:
            standing.take_from(_cleaned(stored))
        except WebToSkillError as error:
            raise WebToSkillError(f"{LOGINS_VARIABLE}: {error}") from None
        query.add_defaults(standing)

        origins = set(map(urls.origin, public))
        by_origin: dict[str, dict[str, str]] = {}
        logins = [(address, login) for address in (*stored, *typed) if (login := urls.login_in(address))]
        for address, login in logins:
            by_origin[urls.origin(urls.from_user(address))] = {"Authorization": basic_auth(*login)}
        from_variable = filter(str.strip, os.environ.get(HEADERS_VARIABLE, "").splitlines())
        for lines, source in ((from_variable, HEADERS_VARIABLE), (headers, "--header")):
            for origin, found in _headers(lines, origins, source).items():
                by_origin.setdefault(origin, {}).update(found)
        return cls(public, allow_host, by_origin, query, tuple(password for _, (_, password) in logins))

    def headers_for(self, url: str) -> Mapping[str, str]:
        """The user's headers for a URL's origin. Those for an http origin also go to its https twin."""
        origin = urls.origin(urls.clean(url) or "") if self.headers else ""
        return self.headers.get(origin) or self.headers.get(origin.replace("https:", "http:", 1), {})

    @property
    def has_secrets(self) -> bool:
        return bool(self.headers or self.query.pairs)

    def has_secrets_for(self, url: str) -> bool:
        return bool(self.headers_for(url) or self.query.of_origin(url)) or self.query.with_route_secrets(url) != url

    def redact(self, data: bytes) -> bytes:
        """Takes the secrets out of what a site sent back: a token out of its link, any other copy as REDACTED."""
        for value, pair in self._pairs:
            if value in data:
                data = pair.sub(lambda found: found[1] if found[2] else b"", data)
        for value in self._values:
            data = data.replace(value, REDACTED)
        return data

    def redact_text(self, text: str) -> str:
        return self.redact(text.encode(errors="replace")).decode()

    @cached_property
    def _pairs(self) -> list[tuple[bytes, re.Pattern[bytes]]]:
        """Each spelling of a token, with the pattern for it as a part of a query."""
        found = []
        for name, _, value in (pair.partition("=") for pair in self.query.pairs):
            for spelled in spellings(value):
                pair = re.escape(f"{name}={spelled}".encode())
                pattern = rb"(\?|%s)%s(?![\w%%-])(%s)?" % (_AMPERSAND, pair, _AMPERSAND)
                found.append((spelled.encode(), re.compile(pattern)))
        return found

    @cached_property
    def _values(self) -> list[bytes]:
        """The secrets that can be told from ordinary text wherever they stand, the longest first."""
        tokens = (pair.partition("=")[2] for pair in self.query.pairs)
        values = [token for token in tokens if _DISTINCTIVE.fullmatch(unquote(token))]
        sent = " ".join(value for headers in self.headers.values() for value in headers.values())
        values += filter(looks_random, (*re.split(r'[\s;,="]+', sent), *self.passwords))
        return sorted({spelled.encode() for value in values for spelled in spellings(value)}, key=len, reverse=True)


def parse_header(line: str, source: str = "--header") -> tuple[str, str, str]:
    """The origin, which may be "", the name and the value. An error never repeats the line."""
    if not (found := _HEADER.fullmatch(line.strip())):
        raise WebToSkillError(f"{source}: write each header as 'Name: value', in ASCII and on one line.")
    if found[2].lower() in _SET_BY_HTTP:
        raise WebToSkillError(f"{source}: {found[2]} cannot be set; leave it out.")
    return urls.origin(urls.from_user(found[1])) if found[1] else "", found[2].title(), found[3]


def _headers(lines: Iterable[str], origins: set[str], source: str) -> dict[str, dict[str, str]]:
    """The headers of each origin. One that names no origin is for all of `origins`."""
    by_origin: dict[str, dict[str, str]] = {}
    for named, name, value in (parse_header(line, source) for line in lines):
        for origin in [named] if named else origins:
            headers = by_origin.setdefault(origin, {})
            separator = "; " if name == "Cookie" else ", "
            headers[name] = f"{headers[name]}{separator}{value}" if name in headers else value
    return by_origin


def _cleaned(typed: Iterable[str]) -> Iterable[str]:
    """Without the parameters that some hosts add for the reader who copied the URL; those are not even sent."""
    profiles = Profiles.load()
    for url in map(urls.from_user, typed):
        yield (urls.clean(url, profiles.match(url).private_parameters, True) if "?" in url else None) or url
