"""An HTTP connection, with a limit to all that a client can make it spend."""

from io import BytesIO
from typing import Any

from twisted.internet.defer import Deferred
from twisted.internet.protocol import Protocol, connectionDone
from twisted.web import http, server

from wq.services.wordlists.reader import LARGEST_FILE

LARGEST_BODY = 4096
IDLE_SECONDS = 30
MOST_REQUESTS = 100
"""On one connection. Otherwise one read of pipelined requests could queue hundreds of files."""

_HEADERS = {
    "content-security-policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'",
    "x-content-type-options": "nosniff",
    "referrer-policy": "no-referrer",
    "server": "word-quizzle",
}


class Channel(http.HTTPChannel):
    transport: Any

    def __init__(self) -> None:
        super().__init__()
        self._requests_left = MOST_REQUESTS
        self._successor: Protocol | None = None

    def hand_over(self, successor: Protocol) -> None:
        """The connection speaks no more HTTP, and nothing keeps this object."""
        self.transport.unregisterProducer()
        self.transport.resumeProducing()  # A large response just before may have paused it.
        self.connectionLost(connectionDone)
        self._successor = successor
        setattr(self.transport, "wrappedProtocol" if self.isSecure() else "protocol", successor)
        successor.makeConnection(self.transport)

    def rawDataReceived(self, data: bytes) -> None:
        if self._successor:  # It came in the same read as the handshake.
            self._successor.dataReceived(data)
        else:
            super().rawDataReceived(data)

    def headerReceived(self, line: bytes) -> bool:
        try:
            return bool(super().headerReceived(line))
        except ValueError:  # A Content-Length with more digits than `int` takes.
            self.refuse_body()
            return False

    def checkPersistence(self, request: Any, version: bytes) -> bool:
        self._requests_left -= 1
        if not self._requests_left:
            request.setHeader("connection", "close")
            return False
        return bool(super().checkPersistence(request, version))

    def refuse_body(self) -> None:
        if not self.transport.disconnecting:
            self.transport.write(b"HTTP/1.1 413 Content Too Large\r\nContent-Length: 0\r\nConnection: close\r\n\r\n")
            self.loseConnection()

    def resetTimeout(self) -> None:
        """The time is for a whole request: a byte now and then buys no more."""

    def loseConnection(self) -> None:
        super().loseConnection()
        self.setTimeout(IDLE_SECONDS)  # For the peer to read what is left.

    def timeoutConnection(self) -> None:
        """Twisted would log the address of every browser that keeps a connection."""
        if self.transport.disconnecting:
            self.transport.abortConnection()
        else:
            self.loseConnection()


class Request(server.Request):
    channel: Any
    transport: Any

    def gotLength(self, length: int | None) -> None:
        """Twisted would spool a body of any size to disk, on the reactor."""
        self.content = BytesIO()
        if not self.getHeader(b"authorization"):
            self._limit_body(LARGEST_BODY, length)
        elif self._limit_body(LARGEST_FILE, length) and (length is None or length > LARGEST_BODY):
            # Only a teacher may fill that much memory, so the token is checked while the body arrives.
            channel = self.channel
            Deferred.fromCoroutine(channel.site.may_upload(self)).addErrback(lambda _: channel.refuse_body())

    def _limit_body(self, most: int, length: int | None) -> bool:
        self._largest_body = most
        if (length or 0) > most:
            self.requestHeaders.removeHeader("expect")
            self.channel.refuse_body()
        return (length or 0) <= most

    def handleContentChunk(self, data: bytes) -> None:
        assert self.content is not None
        if self.content.tell() + len(data) > self._largest_body:
            self.channel.refuse_body()
        else:
            self.content.write(data)

    def process(self) -> None:
        if not self.transport.disconnecting:  # Otherwise it has been refused already.
            super().process()

    def render(self, resrc: Any) -> None:
        """Twisted's own would log each HEAD, quote the path in HTML errors, and give a 304 a length of zero."""
        for name, value in _HEADERS.items():
            self.setHeader(name, value)
        methods = ("POST",) if hasattr(resrc, "render_POST") else ("GET", "HEAD")
        if self.method.decode("latin-1") in methods:
            body = resrc.render(self)
        else:
            self.setHeader("allow", ", ".join(methods))
            body = self.plain(http.NOT_ALLOWED, f"This address takes only {' and '.join(methods)}.")
        if body is not server.NOT_DONE_YET:
            if self.code != http.NOT_MODIFIED:
                self.setHeader("content-length", str(len(body)))
            self.write(body)
            self.finish()

    def plain(self, status: int, text: str) -> bytes:
        """The body of a response in plain text."""
        self.setResponseCode(status)
        self.setHeader("content-type", "text/plain; charset=utf-8")
        return text.encode() + b"\n"
