"""What Python and curl trust: the system's store, SSL_CERT_FILE and SSL_CERT_DIR, and also Mozilla's authorities."""

import ssl
from contextlib import suppress

import certifi

from webtoskill.portable.addresses import AddressRule, endpoint
from webtoskill.portable.authorities import TlsError, user_certificates
from webtoskill.portable.connections import connect


def ssl_context() -> ssl.SSLContext:
    """On macOS and Windows, the operating system verifies this context's connections."""
    import truststore

    context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN
    context.load_verify_locations(certifi.where())
    for certificate in user_certificates():
        with suppress(ssl.SSLError):
            context.load_verify_locations(cadata=certificate)
    return context


def verified_certificate(url: str) -> bytes:
    """Connects to an https origin that the address rule has let through, and returns its certificate as DER.

    Raises TlsError, with advice, if the system does not trust it.
    """
    origin = endpoint(url)
    with connect(AddressRule([url]).route(*origin), *origin) as connection:
        try:
            with ssl_context().wrap_socket(connection, server_hostname=origin[1].rstrip(".")) as secure:
                return secure.getpeercert(binary_form=True) or b""
        except ssl.SSLError as error:
            raise TlsError.of_handshake(error) from None
