"""The tokens and signatures in the user's URLs. They are taken out at once, and put back only to be sent."""

import re
from collections.abc import Iterable
from urllib.parse import quote, unquote

from webtoskill import urls
from webtoskill.url_secrets import generated_pairs, is_secret, looks_random, secret_pairs, without_pairs

# Tells apart given URLs that differ only in their secrets, as two share links do. It is never sent.
LINK_NUMBER = "webtoskill-link"


class QuerySecrets:
    def __init__(self) -> None:
        self.pairs: set[str] = set()  # each `name=value`, without the dates and scopes that go with a signature
        self._generated: set[str] = set()  # the pairs that count as secrets for their values alone
        self._given: dict[str, str] = {}  # by the key of its public form: the whole URL
        self._by_origin: dict[str, list[str]] = {}
        self._routes: dict[str, str] = {}  # by the public URL's page key: the hash route that was given with secrets
        self._route_pairs: dict[str, list[str]] = {}  # by origin

    def take_from(self, given: Iterable[str]) -> list[str]:
        """Remembers the secrets of cleaned URLs, and returns their public forms."""
        given = list(given)
        self._generated = _generated_in_all(given)
        return [self._take_from_route(self._take_from_query(url)) if "?" in url else url for url in given]

    def _take_from_query(self, url: str) -> str:
        if not (pairs := self._remember_pairs(url)):
            return url
        self._by_origin.setdefault(urls.origin(url), pairs)
        public = bare = without_pairs(url, pairs)
        number = 1
        while self._given.setdefault(_key(public), url) != url:
            number += 1
            public = with_pairs(bare, [f"{LINK_NUMBER}={number}"])
        return public

    def _take_from_route(self, url: str) -> str:
        """An app reads the token in `#/guide?token=…` itself, so that one only ever goes to the browser."""
        address, _, route = url.partition("#")
        if not (pairs := self._remember_pairs(route)):
            return url
        self._route_pairs.setdefault(urls.origin(url), pairs)
        public = bare = without_pairs(route, pairs)
        number = 1
        while self._routes.setdefault(urls.page_key(f"{address}#{public}"), route) != route:
            number += 1
            public = with_pairs(bare, [f"{LINK_NUMBER}={number}"])
        return f"{address}#{public}"

    def _remember_pairs(self, url: str) -> list[str]:
        pairs = self._pairs_in(url)
        self.pairs.update(pair for pair in pairs if is_secret(pair) or looks_random(pair.partition("=")[2]))
        return pairs

    def _pairs_in(self, url: str) -> list[str]:
        return list(dict.fromkeys([*secret_pairs(url), *filter(self._generated.__contains__, generated_pairs(url))]))

    def with_route_secrets(self, url: str) -> str:
        """A URL with a hash route, as the browser is to open it."""
        address, _, route = url.partition("#")
        if not route or not (pairs := self._route_pairs.get(urls.origin(url))):
            return url
        return f"{address}#{self._routes.get(urls.page_key(url)) or with_pairs(route, pairs)}"

    def add_defaults(self, other: "QuerySecrets") -> None:
        self.pairs |= other.pairs
        self._generated |= other._generated
        self._given, self._by_origin = other._given | self._given, other._by_origin | self._by_origin
        self._routes, self._route_pairs = other._routes | self._routes, other._route_pairs | self._route_pairs

    def as_given(self, url: str) -> str | None:
        """The whole URL, if the user gave this page with secrets."""
        given = self._given.get(_key(url))
        if not given or urls.origin(given) != urls.origin(url):
            return None
        is_same_path = re.split("[?#]", given)[0] == re.split("[?#]", url)[0]
        if not is_same_path:  # as with and without a closing slash
            return with_pairs(url, self._pairs_in(given))
        return given.partition("#")[0] + "".join(url.partition("#")[1:])

    def of_origin(self, url: str) -> list[str]:
        """The secrets of the first URL that was given on this URL's origin."""
        return self._by_origin.get(urls.origin(url), [])


def with_pairs(url: str, pairs: list[str]) -> str:
    """The URL with those of the pairs whose names it lacks."""
    address, mark, fragment = url.partition("#")
    path, _, query = address.partition("?")
    own = list(filter(None, query.split("&")))
    names = {pair.partition("=")[0] for pair in own}
    added = [pair for pair in pairs if pair.partition("=")[0] not in names]
    return f"{path}?{'&'.join(own + added)}{mark}{fragment}" if added else url


def spellings(value: str) -> set[str]:
    """The ways in which a site may write a value that it was sent in a query."""
    plain = unquote(value)
    escaped = {quote(plain), quote(plain, safe=""), quote(value, safe="")}
    lower_case = {re.sub("%..", lambda found: found[0].lower(), spelled) for spelled in escaped}
    return {value, plain, plain.replace("/", "\\/"), plain.replace("+", "&#43;"), *escaped, *lower_case}


def _generated_in_all(given: list[str]) -> set[str]:
    """A token is the same in all URLs of its origin. A value that differs between them names their pages."""
    shared: dict[str, set[str]] = {}
    for url in given:
        pairs = set(generated_pairs(url))
        shared.setdefault(urls.origin(url), pairs).intersection_update(pairs)
    return set().union(*shared.values())


def _key(url: str) -> str:
    return f"{urls.origin(url)} {urls.page_key(url.partition('#')[0])}"
