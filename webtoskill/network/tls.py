"""Verified TLS for Twisted.

OpenSSL alone accepts nearly every site, but knows nothing of the stores of macOS and Windows. So a certificate that it
refuses gets a second opinion from `trust`, which either approves that very certificate or says what is wrong with it.
"""

import asyncio
from collections import defaultdict
from functools import cache
from ipaddress import ip_address
from typing import Any

import certifi
from OpenSSL import SSL, crypto
from service_identity import CertificateError, VerificationError
from service_identity.cryptography import verify_certificate_hostname, verify_certificate_ip_address
from twisted.internet.interfaces import IOpenSSLClientConnectionCreator
from twisted.web.iweb import IPolicyForHTTPS
from zope.interface import implementer

from webtoskill.network import trust
from webtoskill.portable.addresses import endpoint


@implementer(IPolicyForHTTPS)
class TlsPolicy:
    def __init__(self) -> None:
        self._approved = defaultdict[str, set[bytes]](set)  # by host: the certificates that the system trusts

    def creatorForNetloc(self, hostname: bytes, port: int) -> "_ConnectionCreator":
        host = hostname.decode("ascii")
        return _ConnectionCreator(host.rstrip("."), self._approved[host])

    async def ask_system(self, url: str) -> None:
        """From now on accepts the certificate of the URL's host, or raises TlsError."""
        self._approved[endpoint(url)[1]].add(await asyncio.to_thread(trust.verified_certificate, url))


def is_handshake_failure(error: Exception) -> bool:
    """Whether one of Scrapy's download errors comes from OpenSSL."""
    cause = error.__cause__ or error
    return any(reason.check(SSL.Error) for reason in getattr(cause, "reasons", ()))


@implementer(IOpenSSLClientConnectionCreator)
class _ConnectionCreator:
    def __init__(self, host: str, approved: set[bytes]) -> None:
        self._host, self._approved = host, frozenset(approved)

    def clientConnectionForTLS(self, tlsProtocol: Any) -> SSL.Connection:
        connection = SSL.Connection(_context())
        connection.set_app_data(tlsProtocol)
        if not _is_ip_address(self._host):
            connection.set_tlsext_host_name(self._host.encode())
        connection.set_verify(SSL.VERIFY_PEER, self._accepts)
        return connection

    def _accepts(self, connection: SSL.Connection, certificate: crypto.X509, code: int, depth: int, ok: int) -> bool:
        """OpenSSL calls this for each certificate of the chain. The server's own has depth 0."""
        if self._approved:
            return depth > 0 or crypto.dump_certificate(crypto.FILETYPE_ASN1, certificate) in self._approved
        return bool(ok) and (depth > 0 or self._is_for_host(certificate))

    def _is_for_host(self, certificate: crypto.X509) -> bool:
        verify = verify_certificate_ip_address if _is_ip_address(self._host) else verify_certificate_hostname
        try:
            verify(certificate.to_cryptography(), self._host)
        except (CertificateError, VerificationError, ValueError):
            return False
        return True


def _is_ip_address(host: str) -> bool:
    try:
        ip_address(host)
    except ValueError:
        return False
    return True


@cache
def _context() -> SSL.Context:
    context = SSL.Context(SSL.TLS_CLIENT_METHOD)
    context.set_min_proto_version(SSL.TLS1_2_VERSION)
    context.load_verify_locations(certifi.where())
    context.set_default_verify_paths()
    return context
