"""The tokens and signatures in the user's URLs. They are taken out at once, and put back only to be sent."""

import re
from urllib.parse import quote, unquote

from webtoskill import urls
from webtoskill.url_secrets import is_secret, looks_random, secret_pairs, without_pairs

# Tells apart given URLs that differ only in their secrets, as two share links do. It is never sent.
LINK_NUMBER = "webtoskill-link"


class QuerySecrets:
    def __init__(self) -> None:
        self.pairs: set[str] = set()  # each `name=value`, without the dates and scopes that go with a signature
        self._given: dict[str, str] = {}  # by the key of its public form: the whole URL
        self._by_origin: dict[str, list[str]] = {}

    def take_from(self, url: str) -> str:
        """Remembers the secrets of a cleaned URL, and returns its public form."""
        if "?" not in url or not (pairs := secret_pairs(url)):
            return url
        self.pairs.update(pair for pair in pairs if is_secret(pair) or looks_random(pair.partition("=")[2]))
        self._by_origin.setdefault(urls.origin(url), pairs)
        public = bare = without_pairs(url, pairs)
        number = 1
        while self._given.setdefault(_key(public), url) != url:
            number += 1
            public = with_pairs(bare, [f"{LINK_NUMBER}={number}"])
        return public

    def add_defaults(self, other: "QuerySecrets") -> None:
        self.pairs |= other.pairs
        self._given, self._by_origin = other._given | self._given, other._by_origin | self._by_origin

    def as_given(self, url: str) -> str | None:
        """The whole URL, if the user gave this page with secrets."""
        given = self._given.get(_key(url))
        if not given or urls.origin(given) != urls.origin(url):
            return None
        is_same_path = re.split("[?#]", given)[0] == re.split("[?#]", url)[0]
        if not is_same_path:  # as with and without a closing slash
            return with_pairs(url, secret_pairs(given))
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


def _key(url: str) -> str:
    return f"{urls.origin(url)} {urls.page_key(url.partition('#')[0])}"
