"""TLS from a certificate and a key."""

import re
from pathlib import Path
from typing import Any

from OpenSSL import SSL, crypto
from twisted.internet import ssl
from twisted.protocols.tls import TLSMemoryBIOFactory

from wq.settings import BadSetting

_CERTIFICATE = re.compile(rb"-----BEGIN CERTIFICATE-----.+?-----END CERTIFICATE-----", re.DOTALL)


def tls_options(certificate_file: str, key_file: str) -> Any:
    """The certificate's file may go on with its chain."""
    if not (certificate_file and key_file):
        missing, given = ("WQ_TLS_KEY", "certificate") if certificate_file else ("WQ_TLS_CERT", "key")
        raise BadSetting(missing, f"TLS needs this as well as the {given}")
    try:
        own, *chain = map(
            ssl.Certificate.loadPEM, _CERTIFICATE.findall(Path(certificate_file).expanduser().read_bytes())
        )
    except (OSError, ValueError, crypto.Error) as error:
        raise BadSetting("WQ_TLS_CERT", f"no PEM certificate can be read from {certificate_file!r}") from error
    try:
        key = crypto.load_privatekey(crypto.FILETYPE_PEM, Path(key_file).expanduser().read_bytes(), passphrase=b"")
        options = ssl.CertificateOptions(key, own.original, extraCertChain=[each.original for each in chain])
        options.getContext()
    except (OSError, crypto.Error, SSL.Error) as error:
        raise BadSetting(
            "WQ_TLS_KEY", f"{key_file!r} does not hold the certificate's key, as unencrypted PEM"
        ) from error
    return options


def encrypted(factory: Any, options: Any) -> Any:
    return TLSMemoryBIOFactory(options, False, factory)
