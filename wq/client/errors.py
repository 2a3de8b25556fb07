"""How a request can fail."""

from typing import Literal

TlsProblem = Literal["bad_certificate", "not_tls", "needs_tls"]

_TLS_PROBLEMS: dict[TlsProblem, str] = {
    "bad_certificate": "the server's certificate is not trusted, has expired, or is for another name",
    "not_tls": "the server does not answer in TLS",
    "needs_tls": "the server hung up without a greeting, as one that needs TLS does",
}


class ServerError(Exception):
    """The server refused. Programs read `code`; the text is for people."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


class ConnectionDown(Exception):
    """There is no connection, or it was lost before the reply. The request may or may not have run."""


class TlsError(ConnectionDown):
    """No connection could be agreed on, and no password or token was sent."""

    def __init__(self, code: TlsProblem) -> None:
        super().__init__(_TLS_PROBLEMS[code])
        self.code = code
