"""From an HTTP request for `/ws` to a WebSocket on the same connection."""

from typing import Any
from urllib.parse import urlsplit

from twisted.internet.protocol import Protocol, connectionDone
from twisted.python.failure import Failure
from twisted.web.resource import Resource
from twisted.web.server import NOT_DONE_YET
from websockets.datastructures import Headers
from websockets.exceptions import InvalidHandshake
from websockets.http11 import Request
from websockets.protocol import State
from websockets.server import ServerProtocol

from wq.protocols.web.pinger import Pinger
from wq.protocols.web.websocket import LARGEST_MESSAGE, WebSocket
from wq.services.session import Entrance


class Switch(Protocol):
    """Passes a connection's bytes to HTTP, and after `upgrade` straight to a WebSocket."""

    transport: Any

    def __init__(self, http: Any, pinger: Pinger) -> None:
        self._inner, self._pinger = http, pinger
        self.dataReceived = http.dataReceived  # type: ignore[method-assign]

    def connectionMade(self) -> None:
        self.transport.switch = self
        self._inner.makeConnection(self.transport)

    def upgrade(self, socket: WebSocket) -> None:
        self.transport.unregisterProducer()
        self._inner.connectionLost(connectionDone)
        self._inner = socket
        self.dataReceived = socket.dataReceived  # type: ignore[method-assign]
        socket.makeConnection(self.transport)
        self._pinger.add(socket)

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        self._pinger.remove(self._inner)
        self._inner.connectionLost(reason)


class WebSocketResource(Resource):
    isLeaf = True

    def __init__(self, entrance: Entrance) -> None:
        super().__init__()
        self._entrance = entrance

    def render_GET(self, request: Any) -> Any:
        if not _is_own_page(request):
            return request.refuse(403, "Only this server's own pages may connect.")
        raw = request.requestHeaders.getAllRawHeaders()
        frames = ServerProtocol(state=State.OPEN, max_size=LARGEST_MESSAGE)
        try:
            headers = Headers(
                (name.decode("latin-1"), each.decode("latin-1")) for name, values in raw for each in values
            )
            accept, _, _ = frames.process_request(Request("/ws", headers))
        except (InvalidHandshake, ValueError):
            return request.refuse(426, "This address speaks WebSocket.")
        transport = request.transport
        transport.write(
            b"HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
            b"Sec-WebSocket-Accept: %b\r\n\r\n" % accept.encode()
        )
        transport.switch.upgrade(WebSocket(self._entrance, frames, request.address()))
        return NOT_DONE_YET


def _is_own_page(request: Any) -> bool:
    """Browsers always name the page that opens a socket. Other programs need not."""
    origin, host = request.getHeader(b"origin"), request.getHeader(b"host") or b""
    try:
        return origin is None or (bool(host) and urlsplit(origin).netloc.lower() == host.lower())
    except ValueError:
        return False
