"""Making Chromium trust the authorities in SSL_CERT_FILE, a variable that it does not read.

On Linux it trusts the NSS database in its home folder, so it gets a home of its own.
On macOS and Windows it trusts the system's store, where a company puts its authority.
"""

from __future__ import annotations

import ctypes
import os
import ssl
import sys
from contextlib import suppress
from pathlib import Path

TRUSTED_FOR_TLS = b"C,,"


def browser_environment(scratch: Path) -> dict[str, str]:
    environment = dict(os.environ)
    bundle = environment.get("SSL_CERT_FILE")
    if bundle and sys.platform == "linux":
        # Without the file or NSS the browser trusts less, and a page that needs more fails with a certificate error.
        with suppress(OSError):
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
            context.load_verify_locations(bundle)
            _write_database(scratch / ".pki" / "nssdb", context.get_ca_certs(binary_form=True))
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
