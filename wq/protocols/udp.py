"""Challenge pushes. A datagram that is not understood gets no answer, so the port cannot be a reflector."""

from contextlib import suppress
from typing import Any

import msgspec
from twisted.internet.protocol import DatagramProtocol

from wq.domain.events import Challenged
from wq.protocols.json_codec import encode_event
from wq.services.pushes import Pushes

LARGEST_DATAGRAM = 512


class _Hello(msgspec.Struct):
    udp_token: str
    ack: int | None = None


class ChallengeDatagrams(DatagramProtocol):
    noisy = False
    transport: Any

    def __init__(self, pushes: Pushes) -> None:
        self._pushes = pushes

    def startProtocol(self) -> None:
        self._pushes.send = self._push

    def stopProtocol(self) -> None:
        self._pushes.send = None

    def datagramReceived(self, datagram: bytes, addr: Any) -> None:
        if len(datagram) <= LARGEST_DATAGRAM:
            with suppress(msgspec.DecodeError, UnicodeError, RecursionError):
                hello = msgspec.json.decode(datagram, type=_Hello)
                self._pushes.heard(hello.udp_token, addr, hello.ack)

    def _push(self, event: Challenged, address: Any) -> None:
        with suppress(OSError):  # The fallback to TCP covers it.
            self.transport.write(encode_event(event), address)
