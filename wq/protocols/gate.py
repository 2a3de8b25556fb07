"""Who gets a connection, and how long one may stay without logging in. All TCP ports share one gate."""

import resource
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from twisted.internet.interfaces import ILoggingContext, IReactorTime
from twisted.internet.protocol import Protocol, connectionDone
from twisted.internet.task import LoopingCall
from zope.interface import implementer

from wq.domain.addresses import Networks, is_within, origin_of

SPARE_DESCRIPTORS = 128
"""Kept from connections, so that the store and the operator are never locked out."""

_SHARES = 30


def connections_possible(wanted: int) -> int:
    """Raises this process's limit on open files as far as is needed and allowed."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    needed = wanted + SPARE_DESCRIPTORS
    if soft == resource.RLIM_INFINITY or soft >= needed:
        return wanted
    with suppress(ValueError, OSError):
        resource.setrlimit(
            resource.RLIMIT_NOFILE, (needed if hard == resource.RLIM_INFINITY else min(needed, hard), hard)
        )
    soft = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
    return min(wanted, max(soft // 2, soft - SPARE_DESCRIPTORS))


class Gate:
    """A protocol with `is_known` true has logged in. One that is found without it twice running is closed.

    `shared` networks, such as a proxy's, stand for many people and have no limit of their own.
    """

    def __init__(
        self, clock: IReactorTime, most: int, most_per_origin: int, shared: Networks, login_seconds: float
    ) -> None:
        self.count = self.refused = 0
        self.most, self._most_per_origin, self._shared = most, most_per_origin, shared
        self._by_origin: Counter[str] = Counter()
        self._shares: list[dict[Any, bool]] = [{} for _ in range(_SHARES)]
        self._turn, self._turn_seconds = 0, login_seconds / _SHARES
        self._loop = LoopingCall(self._look)
        self._loop.clock = clock

    def has_room_for(self, address: str) -> bool:
        is_crowd = self._by_origin[origin_of(address)] >= self._most_per_origin and not is_within(address, self._shared)
        is_full = self.count >= self.most or is_crowd
        self.refused += is_full
        return not is_full

    def enter(self, connection: Any) -> dict[Any, bool]:
        """Returns what to give back to `leave`."""
        self.count += 1
        self._by_origin[origin_of(connection.hostname)] += 1
        if not self._loop.running:
            self._loop.start(self._turn_seconds, now=False)
        share = self._shares[self._turn]
        share[connection] = True
        return share

    def leave(self, connection: Any, share: dict[Any, bool]) -> None:
        del share[connection]
        self.count -= 1
        origin = origin_of(connection.hostname)
        self._by_origin[origin] -= 1
        if not self._by_origin[origin]:
            del self._by_origin[origin]
        if not self.count:
            self._loop.stop()

    def _look(self) -> None:
        self._turn = (self._turn + 1) % _SHARES
        share = self._shares[self._turn]
        for connection, was_stranger in list(share.items()):
            protocol = getattr(connection.protocol, "wrappedProtocol", connection.protocol)
            share[connection] = is_stranger = not getattr(protocol, "is_known", False)
            if is_stranger and was_stranger:
                connection.turn_out(getattr(protocol, "time_out", None))


class Apology(Protocol):
    """Takes the place of a protocol for which there is no room."""

    transport: Any

    def __init__(self, message: bytes) -> None:
        self._message = message

    def connectionMade(self) -> None:
        """It closes at once, or a burst of them would use up the spare descriptors and others' room."""
        self.transport.write(self._message)
        self.transport.flush()
        self.transport.connectionLost(connectionDone)


@implementer(ILoggingContext)
class Guarded:
    """A factory behind the gate."""

    def __init__(self, gate: Gate, factory: Any, apology: bytes) -> None:
        self._gate, self._factory = gate, factory
        self._apology = b"" if hasattr(factory, "wrappedFactory") else apology  # TLS would cost a handshake.
        self.doStart: Callable[[], None] = factory.doStart
        self.doStop: Callable[[], None] = factory.doStop

    def logPrefix(self) -> str:
        return type(getattr(self._factory, "wrappedFactory", self._factory)).__name__

    def buildProtocol(self, addr: Any) -> Any:
        return self._factory.buildProtocol(addr) if self._gate.has_room_for(addr.host) else Apology(self._apology)
