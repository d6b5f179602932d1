import datetime
import socket
import ssl
import threading
from contextlib import suppress
from types import SimpleNamespace

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from support.server import Handler, page


def certificate(name, key, issuer_key, *extensions):
    now = datetime.datetime.now(datetime.UTC)
    builder = x509.CertificateBuilder(
        x509.Name.from_rfc4514_string("CN=Company"),
        x509.Name.from_rfc4514_string(f"CN={name}"),
        key.public_key(),
        x509.random_serial_number(),
        now - datetime.timedelta(days=1),
        now + datetime.timedelta(days=1),
    )
    builder = builder.add_extension(x509.SubjectKeyIdentifier.from_public_key(key.public_key()), False)
    builder = builder.add_extension(x509.AuthorityKeyIdentifier.from_issuer_public_key(issuer_key.public_key()), False)
    for extension in extensions:
        builder = builder.add_extension(extension, True)
    return builder.sign(issuer_key, hashes.SHA256()).public_bytes(serialization.Encoding.PEM)


@pytest.fixture
def secure(serve, tmp_path):
    """An https site for `localhost` and `docs.example`, and the file of the authority that signed it."""
    authority_key, key = (ec.generate_private_key(ec.SECP256R1()) for _ in range(2))
    signs = x509.KeyUsage(*(position == 5 for position in range(9)))
    authority, chain = tmp_path / "authority.pem", tmp_path / "site.pem"
    authority.write_bytes(
        certificate("Company", authority_key, authority_key, x509.BasicConstraints(True, None), signs)
    )
    names = x509.SubjectAlternativeName([x509.DNSName("localhost"), x509.DNSName("docs.example")])
    private = key.private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    chain.write_bytes(private + certificate("site", key, authority_key, names))
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(chain)
    site = serve({"/": page("Secure")})
    site.finish_request = lambda link, client: Handler(context.wrap_socket(link, server_side=True), client, site)
    return SimpleNamespace(site=site, port=site.server_port, env={"SSL_CERT_FILE": str(authority)})


@pytest.fixture
def tunnel(serve, secure):
    """A proxy that leads every CONNECT to the https site."""

    def pump(source, target):
        with suppress(OSError):
            while data := source.recv(65536):
                target.sendall(data)
            target.shutdown(socket.SHUT_WR)

    class Tunnel(Handler):
        def do_CONNECT(self):
            self.server.tunnels.append((self.path, self.headers["Proxy-Authorization"]))
            with socket.create_connection(("127.0.0.1", secure.port)) as site:
                self.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
                threading.Thread(target=pump, args=(site, self.connection), daemon=True).start()
                pump(self.connection, site)
            self.close_connection = True

    proxy = serve({})
    proxy.RequestHandlerClass, proxy.tunnels = Tunnel, []
    return proxy
