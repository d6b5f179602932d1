"""Why a download failed, in words for the user."""

import re

from scrapy.exceptions import (
    CannotResolveHostError,
    DownloadConnectionRefusedError,
    DownloadTimeoutError,
    IgnoreRequest,
    ResponseDataLossError,
)

from webtoskill.browser.errors import BrowserMissing
from webtoskill.errors import WebToSkillError
from webtoskill.items import Failed, Reason
from webtoskill.middlewares import Rejected
from webtoskill.network.errors import BrowserError, is_download_error

LONGEST_DETAIL = 300


def describe(url: str, error: Exception, has_proxy: bool = False) -> Failed:
    text = " ".join(str(error).split())[:LONGEST_DETAIL]
    match error:
        case DownloadTimeoutError():
            return Failed(url, Reason.TIMEOUT, "no whole answer came in time")
        case DownloadConnectionRefusedError() if has_proxy:
            return Failed(
                url, Reason.UNREACHABLE, "your proxy does not answer; start it, or unset http_proxy and https_proxy"
            )
        case CannotResolveHostError():
            return Failed(url, Reason.UNREACHABLE, "the host name is unknown")
        case DownloadConnectionRefusedError():
            return Failed(url, Reason.UNREACHABLE, "the connection was refused")
        case ResponseDataLossError():
            return Failed(url, Reason.NETWORK_ERROR, "the answer was cut short")
        case Rejected():
            return Failed(url, error.reason, text)
        case BrowserMissing():
            return Failed(url, Reason.NEEDS_BROWSER, str(error))
        case BrowserError():
            return Failed(url, Reason.BROWSER_ERROR, text)
    if not is_download_error(error):
        return Failed(url, Reason.INTERNAL_ERROR, repr(error)[:LONGEST_DETAIL])
    return _from_message(url, error, text)


def _from_message(url: str, error: Exception, text: str) -> Failed:
    """For causes that Scrapy and Twisted tell apart only in words."""
    if re.search(r"max ?size", text, re.IGNORECASE):
        return Failed(url, Reason.TOO_LARGE, "it is over the size limit")
    if "max redirections" in text:
        return Failed(url, Reason.TOO_MANY_REDIRECTS)
    if isinstance(error, IgnoreRequest):
        return Failed(url, Reason.IGNORED, text)
    if re.search(r"certificate|VerificationError", str(error)) and not isinstance(error, WebToSkillError):
        return Failed(url, Reason.TLS_ERROR, "its certificate is not trusted; name your authority in SSL_CERT_FILE")
    if "wrong version number" in text:
        return Failed(url, Reason.TLS_ERROR, "the server does not speak HTTPS; begin the address with http://")
    # Twisted wraps the cause in the repr of its own Failure objects.
    return Failed(url, Reason.NETWORK_ERROR, re.sub(r"\[?<twisted\S+ \S+ |>\]", "", text) or type(error).__name__)


def of_status(url: str, status: int) -> Failed:
    if status == 407:
        return Failed(
            url,
            Reason.BLOCKED,
            "HTTP 407: your proxy needs a login; write it as http://USER:PASSWORD@HOST:PORT",
            status,
        )
    if status in (401, 403):
        return Failed(
            url,
            Reason.BLOCKED,
            f"HTTP {status}: it needs a login or refuses crawlers; only public pages are saved",
            status,
        )
    return Failed(url, Reason.HTTP_STATUS, status=status)
