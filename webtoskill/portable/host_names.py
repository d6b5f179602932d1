"""Spells a host name in ASCII, as browsers do."""

import re
import unicodedata

# IDNA drops these from a name: the soft hyphen, invisible spaces and variation selectors.
_IGNORED_IN_HOSTS = re.compile("[\u00ad\u034f\u180b-\u180d\u200b\u2060\u2064\ufe00-\ufe0f\ufeff]")


def ascii_host(host: str) -> str:
    """The host in IDNA 2008, where `ß` and `ς` are letters of their own. Python's codec implements IDNA 2003."""
    if host.isascii():
        return host.lower()
    mapped = "".join(map(str.lower, unicodedata.normalize("NFKC", _IGNORED_IN_HOSTS.sub("", host))))
    labels = unicodedata.normalize("NFC", mapped).replace("。", ".").split(".")
    return ".".join(label if label.isascii() else "xn--" + label.encode("punycode").decode() for label in labels)
