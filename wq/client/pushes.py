"""Taking challenges over UDP."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import msgspec
from twisted.internet.protocol import DatagramProtocol

from wq.client.codec import decode_event
from wq.domain.events import Challenged, Event


class PushReceiver(DatagramProtocol):
    """Best effort: whatever fails here, the server repeats over TCP."""

    noisy = False
    transport: Any

    def __init__(self, host: str, port: int, udp_token: str, on_event: Callable[[Event], None]) -> None:
        self._server, self._udp_token, self._on_event = (host, port), udp_token, on_event

    def startProtocol(self) -> None:
        self.transport.connect(*self._server)  # The system then drops datagrams from anyone else.
        self.greet()

    def greet(self, **more: int) -> None:
        with suppress(OSError):
            self.transport.write(msgspec.json.encode({"udp_token": self._udp_token, **more}))

    def datagramReceived(self, datagram: bytes, addr: Any) -> None:
        try:
            event = decode_event(msgspec.json.decode(datagram, type=dict[str, Any]))
        except (msgspec.DecodeError, UnicodeError, LookupError):
            return
        if isinstance(event, Challenged):
            self.greet(ack=event.challenge)
            self._on_event(event)
