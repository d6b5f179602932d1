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


def certificate(name, key, issuer, issuer_key, *extensions, days=1):
    now = datetime.datetime.now(datetime.UTC)
    builder = x509.CertificateBuilder(
        x509.Name.from_rfc4514_string(f"CN={issuer}"),
        x509.Name.from_rfc4514_string(f"CN={name}"),
        key.public_key(),
        x509.random_serial_number(),
        now - datetime.timedelta(days=2),
        now + datetime.timedelta(days=days),
    )
    builder = builder.add_extension(x509.SubjectKeyIdentifier.from_public_key(key.public_key()), False)
    builder = builder.add_extension(x509.AuthorityKeyIdentifier.from_issuer_public_key(issuer_key.public_key()), False)
    for extension in extensions:
        builder = builder.add_extension(extension, True)
    return builder.sign(issuer_key, hashes.SHA256()).public_bytes(serialization.Encoding.PEM)


@pytest.fixture
def https_site(serve, tmp_path):
    """Makes https sites for `localhost`, each with the file that makes it trusted: one company's, or its own."""
    company_key, company = ec.generate_private_key(ec.SECP256R1()), tmp_path / "company.pem"
    signs = x509.KeyUsage(*(position == 5 for position in range(9)))
    company.write_bytes(
        certificate("Company", company_key, "Company", company_key, x509.BasicConstraints(True, None), signs)
    )

    def make(expired=False, self_signed=False, names=("localhost", "docs.example")):
        site, key = serve({"/": page("Secure")}), ec.generate_private_key(ec.SECP256R1())
        issuer = ("localhost", key) if self_signed else ("Company", company_key)
        extensions = [x509.SubjectAlternativeName(list(map(x509.DNSName, names)))] if names else []
        own, chain = tmp_path / f"{site.server_port}.pem", tmp_path / f"{site.server_port}.key"
        own.write_bytes(certificate("localhost", key, *issuer, *extensions, days=-1 if expired else 1))
        private = key.private_bytes(
            serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
        )
        chain.write_bytes(private + own.read_bytes())
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(chain)
        site.finish_request = lambda link, client: Handler(context.wrap_socket(link, server_side=True), client, site)
        authority, port = own if self_signed else company, site.server_port
        env = {"SSL_CERT_FILE": str(authority)}
        return SimpleNamespace(site=site, port=port, url=f"https://localhost:{port}/", authority=authority, env=env)

    return make


@pytest.fixture
def secure(https_site):
    return https_site()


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
