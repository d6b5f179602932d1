"""The certificates that the user trusts, how Chromium is told of them, and what to say when one is refused.

Chromium reads neither SSL_CERT_FILE nor SSL_CERT_DIR. On Linux it trusts the NSS database in its home folder, so it
gets a home of its own. On macOS and Windows it trusts the system's store, where a company puts its authority.
"""

from __future__ import annotations

import ctypes
import os
import re
import ssl
import sys
from base64 import b64decode
from collections.abc import Iterable
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

TRUSTED_FOR_TLS = b"CP,,"  # as an authority, and as a server's own self-signed certificate
# Where an administrator adds an authority to the system's store: Debian, Red Hat, SUSE, Arch.
SYSTEM_ADDITIONS = (
    "/usr/local/share/ca-certificates",
    "/etc/pki/ca-trust/source/anchors",
    "/etc/pki/trust/anchors",
    "/etc/ca-certificates/trust-source/anchors",
)
_PEM = re.compile(rb"-----BEGIN CERTIFICATE-----([A-Za-z\d+/=\s]+)-----END")
# The codes of OpenSSL, macOS, Windows and Chromium, in that order.
_OUT_OF_DATE = (9, 10, -67818, -67819, 0x800B0101, "ERR_CERT_DATE_INVALID")
_WRONG_HOST = (62, 64, -67602, 0x800B010F, "ERR_CERT_COMMON_NAME_INVALID")


class TlsError(OSError):
    """A secure connection was refused. The message says why, and what helps."""

    @classmethod
    def of_certificate(cls, code: int | str | None) -> TlsError:
        if code in _OUT_OF_DATE:
            return cls(
                "its certificate has expired or is not yet valid; check this computer's clock, or tell the site's owner"
            )
        if code in _WRONG_HOST:
            return cls("its certificate is for another host name; use the name that the site itself uses")
        return cls("its certificate's issuer is not trusted; name your authority in SSL_CERT_FILE or SSL_CERT_DIR")

    @classmethod
    def of_handshake(cls, error: ssl.SSLError) -> TlsError:
        if isinstance(error, ssl.SSLCertVerificationError):
            return cls.of_certificate(getattr(error, "verify_code", None))
        if error.reason in ("WRONG_VERSION_NUMBER", "RECORD_LAYER_FAILURE", "PACKET_LENGTH_TOO_LONG"):
            return cls("the server does not speak HTTPS; begin the address with http://")
        return cls(f"the secure connection failed ({error.reason or error})")


def user_certificates(*more_folders: str) -> list[bytes]:
    """Those in SSL_CERT_FILE, in the folders of SSL_CERT_DIR and in `more_folders`, each once, as DER."""
    folders = filter(None, [*os.environ.get("SSL_CERT_DIR", "").split(os.pathsep), *more_folders])
    files = [Path(os.environ.get("SSL_CERT_FILE", "")), *(file for name in folders for file in Path(name).rglob("*"))]
    return _certificates_in(dict.fromkeys(Path(os.path.realpath(file)) for file in files))


def _public_authorities() -> set[bytes]:
    """Mozilla's, as far as they are at hand. Chromium brings its own, and adding 150 would take most of a second."""
    files = list(Path("/usr/share/ca-certificates/mozilla").glob("*.crt"))
    if (certifi := find_spec("certifi")) and certifi.origin:
        files.append(Path(certifi.origin).with_name("cacert.pem"))
    return set(_certificates_in(files))


def _certificates_in(files: Iterable[Path]) -> list[bytes]:
    found: dict[bytes, None] = {}
    for file in files:
        with suppress(OSError, ValueError):  # OpenSSL also passes over what it cannot read
            found.update(dict.fromkeys(map(b64decode, _PEM.findall(file.read_bytes()))))
    return list(found)


def browser_environment(scratch: Path) -> dict[str, str]:
    environment = dict(os.environ)
    certificates = user_certificates(*SYSTEM_ADDITIONS) if sys.platform == "linux" else []
    if certificates and (private := sorted(set(certificates) - _public_authorities())):
        # Without NSS the browser trusts less, and a page that needs more fails with a certificate error.
        with suppress(OSError):
            _write_database(scratch / ".pki" / "nssdb", private)
            environment["HOME"] = str(scratch)
    return environment


class _Item(ctypes.Structure):
    _fields_ = (("type", ctypes.c_int), ("data", ctypes.c_char_p), ("len", ctypes.c_uint))


def _write_database(folder: Path, certificates: list[bytes]) -> None:
    """What `certutil -A` does, through the library that Chromium itself needs: the tool is seldom installed."""
    folder.mkdir(parents=True, exist_ok=True)
    nss = ctypes.CDLL("libnss3.so")
    for name in ("PK11_GetInternalKeySlot", "CERT_GetDefaultCertDB", "CERT_NewTempCertificate"):
        getattr(nss, name).restype = ctypes.c_void_p
    if nss.NSS_InitReadWrite(b"sql:" + os.fsencode(folder)):
        raise OSError("NSS did not start")
    slot, database = ctypes.c_void_p(nss.PK11_GetInternalKeySlot()), ctypes.c_void_p(nss.CERT_GetDefaultCertDB())
    nss.PK11_InitPin(slot, None, b"")
    trust = (ctypes.c_uint * 3)()
    nss.CERT_DecodeTrustString(trust, TRUSTED_FOR_TLS)
    for number, der in enumerate(certificates):
        item = ctypes.byref(_Item(0, der, len(der)))
        if certificate := ctypes.c_void_p(nss.CERT_NewTempCertificate(database, item, None, 0, 1)):
            nss.PK11_ImportCert(slot, certificate, ctypes.c_ulong(0), b"authority %d" % number, 0)
            nss.CERT_ChangeCertTrust(database, certificate, trust)
            nss.CERT_DestroyCertificate(certificate)
    nss.PK11_FreeSlot(slot)
    nss.NSS_Shutdown()
