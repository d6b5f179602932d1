"""Tells a download that failed from a mistake in code."""

import sys
import traceback

from scrapy import exceptions

from webtoskill.errors import WebToSkillError


class BrowserError(Exception):
    """The browser or its network failed on one page; another try may succeed."""


_EXPECTED = (
    BrowserError,
    exceptions.CannotResolveHostError,
    exceptions.DecompressionError,
    exceptions.DownloadCancelledError,
    exceptions.DownloadConnectionRefusedError,
    exceptions.DownloadFailedError,
    exceptions.DownloadTimeoutError,
    exceptions.IgnoreRequest,
    exceptions.ResponseDataLossError,
    exceptions.UnsupportedURLSchemeError,
    ConnectionError,
    WebToSkillError,
)
_NETWORK_LIBRARIES = ("twisted", "OpenSSL", "service_identity", "ssl", "idna", "scrapy.core.downloader")
_URL_LIBRARIES = ("scrapy", "twisted", "w3lib", "hyperlink", "idna")


def is_download_error(error: Exception) -> bool:
    """Whether the site or the way to it is at fault, and not our code or a user's."""
    if isinstance(error, _EXPECTED) or type(error).__module__.startswith(_NETWORK_LIBRARIES):
        return True
    # The libraries refuse a malformed URL, which a site may redirect to, with a bare ValueError.
    return isinstance(error, ValueError) and _raising_package(error) in _URL_LIBRARIES


def _raising_package(error: Exception) -> str:
    """The innermost package of the traceback, the standard library aside."""
    modules = (frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_tb(error.__traceback__))
    packages = [name for module in modules if (name := module.partition(".")[0]) not in sys.stdlib_module_names]
    return packages[-1] if packages else ""
