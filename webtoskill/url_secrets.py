"""Tells the tokens and signatures in a URL's query from the parameters that name its page."""

import re
from itertools import pairwise
from urllib.parse import unquote

# Names are compared in lower case, without punctuation.
_SECRET = re.compile(
    r".*(token|secret|signature|password|passwd|passcode|credentials?|apikey|accesskey(id)?|authkey|jwt|bypass)"
    r"|sig|pwd|auth|authorization|sharekey|rlkey|resourcekey|subscriptionkey|vercelshare"
)
# Such a token says which page is meant.
_NAMES_A_PAGE = re.compile(r"(page|next|nextpage|continuation|doc|wiki|node|obj|file)token")
# These hold a secret on one site and a page's name on another.
_MAY_BE_SECRET = re.compile(
    r".*(key|ticket|session|sign|code|auth|pass)|k|t|tk|sid|hmac|share|invite|access|bearer|otp|sas|signed"
)
_RANDOM = re.compile(r"(?=.*[A-Za-z])(?=.*\d)(?=.*[A-Za-z\d]{12}).{16,}")
# Under any other name a value must look generated, and the name must not say that it is the id of something to read.
FEWEST_CHANGES = 0.4  # between capitals, small letters and digits, for each character; chance gives 0.6
MOST_IN_WORDS = 0.75  # of its characters; chance gives 0.5
_MIXED = re.compile(r"(?=.*[A-Z])(?=.*[a-z])(?=.*\d)[\w+/=.~-]{20,}", re.ASCII)
_WORD = re.compile(r"[A-Z][a-z]+|[a-z]{3,}")
_FOLDER_OR_FILE = re.compile(r"(/|\.(html?|md|txt|xml|json|ya?ml|pdf|docx?|xlsx?|pptx?))$", re.IGNORECASE)
_ID = re.compile(r"id$|^p$|page|doc|wiki|node|obj|file|path|article|topic|book|space|project|cursor")
_WEB_TOKEN = re.compile(r"eyJ[\w-]+\.[\w-]+\.[\w-]+")  # a JWT, under any name
_INNER_PAIR = re.compile(r"(?<![\w-])[\w-]+=[^&;~?#]+")  # as in `next=/a?token=…`, or Akamai's `exp=…~hmac=…`
# A link that runs out is signed, whatever its signature is called: nginx has `md5` and `expires`, or `st` and `e`.
_EXPIRY = re.compile(r"(e|exp|expir\w+|deadline)=\d{10}(\d{3})?", re.IGNORECASE)
# A signature covers these, and they change with it: Amazon, Google, Alibaba, Tencent and Azure.
_SIGNATURE = re.compile(r".*signature|sig|sign")
_SIGNED = re.compile(
    r"x-(amz|goog|oss)-.*|q-.*|expires|policy|key-pair-id|googleaccessid|s([eprstvi]|pr|rt|ip|k[a-z]+)"
)


def secret_pairs(url: str) -> list[str]:
    """The `name=value` pairs of the query that must be sent and never shown, as they are written."""
    pairs = [pair for pair in url.partition("#")[0].partition("?")[2].split("&") if pair.partition("=")[2]]
    secrets = [pair for pair in pairs if is_secret(pair)]
    if not secrets and (expiry := list(filter(_EXPIRY.fullmatch, pairs))):
        random = [pair for pair in pairs if looks_random(pair.partition("=")[2]) and not _name(pair).endswith("id")]
        return [pair for pair in pairs if random and pair in random + expiry]
    if not any(_SIGNATURE.fullmatch(_name(pair)) for pair in secrets):
        return secrets
    return [pair for pair in pairs if pair in secrets or _SIGNED.fullmatch(pair.partition("=")[0].lower())]


def generated_pairs(url: str) -> list[str]:
    """The pairs that only their values give away. A script such as `view?d=…` may need one to choose its page."""
    path, _, query = url.partition("#")[0].partition("?")
    pairs = query.split("&") if query and _FOLDER_OR_FILE.search(path) else []
    return [pair for pair in pairs if _is_generated(unquote(pair.partition("=")[2])) and not _ID.search(_name(pair))]


def _is_generated(value: str) -> bool:
    """Whether it is a jumble of capitals, small letters and digits, unlike a hexadecimal id or a Title-Like-This-2."""
    if not _MIXED.fullmatch(value):
        return False
    kinds = [(sign.isupper(), sign.islower()) for sign in value if sign.isalnum()]
    changes, in_words = sum(one != other for one, other in pairwise(kinds)), len("".join(_WORD.findall(value)))
    return changes >= FEWEST_CHANGES * len(kinds) and in_words < MOST_IN_WORDS * len(kinds)


def is_secret(pair: str) -> bool:
    name, value = _name(pair), unquote(pair.partition("=")[2])
    if _NAMES_A_PAGE.fullmatch(name):
        return False
    if _SECRET.fullmatch(name) or (_MAY_BE_SECRET.fullmatch(name) and looks_random(value)):
        return True
    return bool(_WEB_TOKEN.fullmatch(value)) or any(map(_is_inner_secret, _INNER_PAIR.findall(value)))


def _is_inner_secret(pair: str) -> bool:
    """Judged by name and value, since a search for `password=x` holds no secret."""
    name = _name(pair)
    is_named_so = _SECRET.fullmatch(name) or _MAY_BE_SECRET.fullmatch(name)
    return bool(is_named_so) and not _NAMES_A_PAGE.fullmatch(name) and looks_random(pair.partition("=")[2])


def looks_random(value: str) -> bool:
    """At least 16 characters with 12 letters and digits in a row, or else a jumble: no word, version or date is so."""
    return bool(_RANDOM.fullmatch(value)) or _is_generated(value)


def without_pairs(url: str, pairs: list[str]) -> str:
    address, mark, fragment = url.partition("#")
    path, _, query = address.partition("?")
    kept = "&".join(pair for pair in query.split("&") if pair not in pairs)
    return (f"{path}?{kept}" if kept else path) + mark + fragment


def without_secrets(url: str) -> str:
    """Those in the query of a hash route go too, as in `#/guide?token=…`."""
    address, mark, route = url.partition("#")
    found = ((part, secret_pairs(part) + generated_pairs(part)) for part in (address, route))
    return mark.join(without_pairs(part, pairs) if pairs else part for part, pairs in found)


def _name(pair: str) -> str:
    return re.sub(r"[^a-z\d]", "", unquote(pair.partition("=")[0]).lower())
