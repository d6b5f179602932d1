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
from webtoskill.middlewares import Rejected
from webtoskill.network.errors import BrowserError, is_download_error
from webtoskill.portable.authorities import TlsError
from webtoskill.portable.connections import ProxyLoginNeeded
from webtoskill.records.outcomes import Failed, Reason

LONGEST_DETAIL = 300


def describe(url: str, error: Exception, has_proxy: bool = False) -> Failed:
    text = " ".join(str(error).split())[:LONGEST_DETAIL]
    match error:
        case DownloadTimeoutError():
            return Failed(url, Reason.TIMEOUT, "no whole answer came in time")
        case DownloadConnectionRefusedError() if has_proxy:
            return Failed(
                url,
                Reason.UNREACHABLE,
                "your proxy does not answer; start it, or unset http_proxy, https_proxy and all_proxy",
            )
        case CannotResolveHostError():
            return Failed(url, Reason.UNREACHABLE, "the host name is unknown")
        case DownloadConnectionRefusedError():
            return Failed(url, Reason.UNREACHABLE, "the connection was refused")
        case ResponseDataLossError():
            return Failed(url, Reason.NETWORK_ERROR, "the answer was cut short")
        case TlsError():
            return Failed(url, Reason.TLS_ERROR, text)
        case ProxyLoginNeeded():
            return of_status(url, 407)
        case Rejected():
            return Failed(url, error.reason, text, detour=error.detour, moved_to=error.moved_to)
        case BrowserMissing():
            return Failed(url, Reason.NEEDS_BROWSER, str(error))
        case BrowserError():
            return Failed(url, Reason.BROWSER_ERROR, text)
    if not is_download_error(error):
        return Failed(url, Reason.INTERNAL_ERROR, repr(error)[:LONGEST_DETAIL])
    return _from_message(url, error, text)


def _from_message(url: str, error: Exception, text: str) -> Failed:
    """For causes that Scrapy and Twisted tell apart only in words."""
    if limit := re.search(r"max ?size(?:\D{0,5}(\d+))?", str(error), re.IGNORECASE):
        megabytes = f" of {int(limit[1]) / (1 << 20):.3g} MB" if limit[1] else ""
        return Failed(url, Reason.TOO_LARGE, f"it is over the size limit{megabytes}, or never ends")
    if "max redirections" in text:
        return Failed(url, Reason.TOO_MANY_REDIRECTS)
    if isinstance(error, IgnoreRequest):
        return Failed(url, Reason.IGNORED, text)
    # Twisted wraps the cause in the repr of its own Failure objects.
    return Failed(url, Reason.NETWORK_ERROR, re.sub(r"\[?<twisted\S+ \S+ |>\]", "", text) or type(error).__name__)


def of_status(url: str, status: int) -> Failed:
    if status == 407:
        return Failed(url, Reason.BLOCKED, str(ProxyLoginNeeded()), status)
    if status in (401, 403):
        return Failed(
            url,
            Reason.BLOCKED,
            f"HTTP {status}: it needs a login or refuses crawlers; give your own in --header or WEBTOSKILL_HEADERS",
            status,
        )
    return Failed(url, Reason.HTTP_STATUS, status=status)
