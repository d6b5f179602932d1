"""Tells the tokens and signatures in a URL's query from the parameters that name its page."""

import re
from urllib.parse import unquote

# Names are compared in lower case, without punctuation.
_SECRET = re.compile(
    r".*(token|secret|signature|password|passwd|passcode|credentials?|apikey|accesskey(id)?|authkey|jwt|bypass)"
    r"|sig|pwd|auth|authorization|sharekey|rlkey|resourcekey|subscriptionkey|vercelshare"
)
# Such a token says which page is meant.
_NAMES_A_PAGE = re.compile(r"(page|next|nextpage|continuation|doc|wiki|node|obj|file)token")
# These hold a secret on one site and a page's name on another.
_MAY_BE_SECRET = re.compile(r".*(key|ticket|session|sign|code|auth|pass)|k|t|sid|hmac|share|invite|access")
_RANDOM = re.compile(r"(?=.*[A-Za-z])(?=.*\d)(?=.*[A-Za-z\d]{12}).{16,}")
# A signature covers these, and they change with it: Amazon, Google, Alibaba, Tencent and Azure.
_SIGNATURE = re.compile(r".*signature|sig|sign")
_SIGNED = re.compile(
    r"x-(amz|goog|oss)-.*|q-.*|expires|policy|key-pair-id|googleaccessid|s([eprstvi]|pr|rt|ip|k[a-z]+)"
)


def secret_pairs(url: str) -> list[str]:
    """The `name=value` pairs of the query that must be sent and never shown, as they are written."""
    pairs = [pair for pair in url.partition("#")[0].partition("?")[2].split("&") if pair.partition("=")[2]]
    secrets = [pair for pair in pairs if is_secret(pair)]
    if not any(_SIGNATURE.fullmatch(_name(pair)) for pair in secrets):
        return secrets
    return [pair for pair in pairs if pair in secrets or _SIGNED.fullmatch(pair.partition("=")[0].lower())]


def is_secret(pair: str) -> bool:
    name, value = _name(pair), unquote(pair.partition("=")[2])
    if _NAMES_A_PAGE.fullmatch(name):
        return False
    return bool(_SECRET.fullmatch(name) or (_MAY_BE_SECRET.fullmatch(name) and looks_random(value)))


def looks_random(value: str) -> bool:
    """At least 16 characters, with letters and digits, 12 of them in a row: no word, version or date is like that."""
    return bool(_RANDOM.fullmatch(value))


def without_pairs(url: str, pairs: list[str]) -> str:
    address, mark, fragment = url.partition("#")
    path, _, query = address.partition("?")
    kept = "&".join(pair for pair in query.split("&") if pair not in pairs)
    return (f"{path}?{kept}" if kept else path) + mark + fragment


def without_secrets(url: str) -> str:
    pairs = secret_pairs(url)
    return without_pairs(url, pairs) if pairs else url


def _name(pair: str) -> str:
    return re.sub(r"[^a-z\d]", "", unquote(pair.partition("=")[0]).lower())
