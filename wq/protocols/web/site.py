"""What the HTTP port serves, and the rules that hold for every request."""

from io import BytesIO
from typing import Any

from twisted.web import server
from twisted.web.resource import Resource

from wq.protocols.web.assets import load_assets
from wq.protocols.web.pinger import Pinger
from wq.protocols.web.upgrade import Switch, WebSocketResource
from wq.services.session import Entrance

LARGEST_BODY = 4096
IDLE_SECONDS = 30

_HEADERS = {
    "content-security-policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'",
    "x-content-type-options": "nosniff",
    "referrer-policy": "no-referrer",
    "server": "word-quizzle",
}


class Request(server.Request):
    """Twisted would spool a body of any size to disk, on the reactor."""

    def gotLength(self, length: int | None) -> None:
        self.content = BytesIO()
        if (length or 0) > LARGEST_BODY:
            self._refuse_body()

    def handleContentChunk(self, data: bytes) -> None:
        assert self.content is not None
        if self.content.tell() + len(data) > LARGEST_BODY:
            self._refuse_body()
        else:
            self.content.write(data)

    def render(self, resrc: Any) -> None:
        for name, value in _HEADERS.items():
            self.setHeader(name, value)
        super().render(resrc)

    def address(self) -> str:
        return str(self.getClientAddress().host)

    def refuse(self, status: int, explanation: str) -> bytes:
        self.setResponseCode(status)
        self.setHeader("content-type", "text/plain; charset=utf-8")
        return explanation.encode() + b"\n"

    def _refuse_body(self) -> None:
        transport: Any = self.channel.transport
        if not transport.disconnecting:
            transport.write(b"HTTP/1.1 413 Content Too Large\r\nContent-Length: 0\r\nConnection: close\r\n\r\n")
            self.channel.loseConnection()


class _Text(Resource):
    isLeaf = True

    def __init__(self, status: int, text: str) -> None:
        super().__init__()
        self._status, self._text = status, text

    def render(self, request: Any) -> Any:
        return request.refuse(self._status, self._text)


class Site(server.Site):
    noisy = False

    def __init__(self, entrance: Entrance) -> None:
        self._not_found = _Text(404, "There is no such page.")
        super().__init__(
            self._not_found, Request, timeout=IDLE_SECONDS, reactor=entrance.clock, parsePOSTFormSubmission=False
        )
        self._pinger = Pinger(entrance.clock)
        self._pages = {**load_assets(), b"/ws": WebSocketResource(entrance), b"/healthz": _Text(200, "ok")}

    def buildProtocol(self, addr: Any) -> Any:
        return Switch(super().buildProtocol(addr), self._pinger)

    def getResourceFor(self, request: Any) -> Any:
        return self._pages.get(request.path, self._not_found)

    def startFactory(self) -> None:
        """There is no access log, nor the timer that Twisted keeps for one."""

    def stopFactory(self) -> None:
        pass

    def log(self, request: Any) -> None:
        pass
