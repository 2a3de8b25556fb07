"""From an HTTP request for `/ws` to a WebSocket on the same connection."""

from typing import Any
from urllib.parse import urlsplit

from twisted.web.resource import Resource
from twisted.web.server import NOT_DONE_YET
from websockets.datastructures import Headers
from websockets.exceptions import InvalidHandshake
from websockets.http11 import Request
from websockets.server import ServerProtocol

from wq.domain.addresses import Networks, behind_proxies
from wq.protocols.web.pinger import Pinger
from wq.protocols.web.websocket import WebSocket
from wq.services.session import Entrance


class WebSocketResource(Resource):
    isLeaf = True

    def __init__(self, entrance: Entrance, proxies: Networks) -> None:
        super().__init__()
        self._proxies = proxies
        self._entrance, self._pinger = entrance, Pinger(entrance.clock)

    def render_GET(self, request: Any) -> Any:
        if not _is_own_page(request):
            return request.plain(403, "Only this server's own pages may connect.")
        if not (accept := _accept_key(request)):
            request.setHeader("upgrade", "websocket")
            request.setHeader("sec-websocket-version", "13")
            return request.plain(426, "This address speaks WebSocket.")
        request.transport.write(
            b"HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
            b"Sec-WebSocket-Accept: %b\r\n\r\n" % accept.encode()
        )
        forwarded_for = b",".join(request.requestHeaders.getRawHeaders(b"x-forwarded-for", [])).decode("latin-1")
        address = behind_proxies(request.getClientAddress().host, forwarded_for, self._proxies)
        request.channel.hand_over(WebSocket(self._entrance, self._pinger, address))
        return NOT_DONE_YET


def _is_own_page(request: Any) -> bool:
    """Browsers always name the page that opens a socket. Other programs need not."""
    origin, host = request.getHeader(b"origin"), request.getHeader(b"host") or b""
    try:
        return origin is None or (bool(host) and urlsplit(origin).netloc.lower() == host.lower())
    except ValueError:
        return False


def _accept_key(request: Any) -> str | None:
    """None unless the request is a valid handshake."""
    if (request.method, request.clientproto) != (b"GET", b"HTTP/1.1"):
        return None
    raw = request.requestHeaders.getAllRawHeaders()
    try:
        headers = Headers((name.decode("latin-1"), each.decode("latin-1")) for name, values in raw for each in values)
        return ServerProtocol().process_request(Request("/ws", headers))[0]
    except (InvalidHandshake, ValueError):
        return None
