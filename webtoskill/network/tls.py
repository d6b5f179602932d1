"""Verified TLS. Twisted's default trusts nothing on macOS and Windows, and only SSL_CERT_FILE once that is set."""

import ssl
from functools import cache

import certifi
from OpenSSL import crypto
from scrapy.core.downloader.handlers.http11 import HTTP11DownloadHandler
from scrapy.crawler import Crawler
from scrapy.http import Request, Response
from twisted.internet.interfaces import IOpenSSLClientConnectionCreator
from twisted.internet.ssl import Certificate, optionsForClientTLS, trustRootFromCertificates
from twisted.web.iweb import IPolicyForHTTPS
from zope.interface import implementer


class VerifyingHandler(HTTP11DownloadHandler):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._contextFactory = _Policy()

    async def download_request(self, request: Request) -> Response:
        response = await super().download_request(request)
        # Twisted repeats a request at once if its connection closes, which would be a second retry, and without
        # the pause. Only HTTP/1.0 needs that: it closes every connection unannounced.
        self._pool.retryAutomatically = response.protocol == "HTTP/1.0"
        return response


@implementer(IPolicyForHTTPS)
class _Policy:
    def creatorForNetloc(self, hostname: bytes, port: int) -> IOpenSSLClientConnectionCreator:
        return _options(hostname.decode("ascii"))


@cache
def _options(host: str) -> IOpenSSLClientConnectionCreator:
    return optionsForClientTLS(host, trustRootFromCertificates(_authorities()))  # type: ignore[no-untyped-call]


@cache
def _authorities() -> list[Certificate]:
    """The system's, those in SSL_CERT_FILE, and Mozilla's."""
    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())
    return [Certificate.load(der, crypto.FILETYPE_ASN1) for der in context.get_ca_certs(binary_form=True)]
