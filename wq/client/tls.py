"""Checking who the server is. The libraries are slow to import, so that waits until they are needed."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from attrs import frozen
from twisted.python.failure import Failure

from wq.client.errors import TlsError

if TYPE_CHECKING:
    from ssl import SSLContext


@frozen
class Tls:
    """Trusts the system's roots, or only the certificates in the PEM file `ca`. The host name must match."""

    ca: str | None = None

    def socket_context(self) -> "SSLContext":
        """For a blocking socket. Raises `OSError` if `ca` has no certificate."""
        from ssl import create_default_context

        return create_default_context(cafile=self.ca)

    def wrap(self, factory: Any, host: str, clock: Any) -> Any:
        from cryptography.x509 import load_pem_x509_certificates
        from OpenSSL.crypto import X509
        from twisted.internet import ssl
        from twisted.protocols.tls import TLSMemoryBIOFactory

        roots = None
        if self.ca:
            certificates = load_pem_x509_certificates(Path(self.ca).read_bytes())
            roots = ssl.trustRootFromCertificates(ssl.Certificate(X509.from_cryptography(c)) for c in certificates)
        return TLSMemoryBIOFactory(ssl.optionsForClientTLS(host, roots), True, factory, clock)


def handshake_error(reason: Failure) -> TlsError | None:
    """None if the connection was merely lost."""
    from OpenSSL import SSL
    from service_identity import CertificateError, VerificationError

    if reason.check(CertificateError, VerificationError) or "certificate verify failed" in str(reason.value):
        return TlsError("bad_certificate")
    return TlsError("not_tls") if reason.check(SSL.Error) else None
