"""Finding dead WebSocket peers, which TCP cannot do through a proxy."""

from itertools import count
from typing import Any, Protocol

from twisted.internet.interfaces import IReactorTime
from twisted.internet.task import LoopingCall

ROUND_SECONDS = 20


class Pingable(Protocol):
    transport: Any
    was_heard: bool

    def ping(self) -> None: ...


class Pinger:
    """Pings whoever was silent for a round, and drops them if they are silent for the next.

    Each second it looks at a share of the sockets, so that many thousands cause no pause.
    """

    def __init__(self, clock: IReactorTime) -> None:
        self._shares: list[dict[Pingable, bool]] = [{} for _ in range(ROUND_SECONDS)]
        self._arrivals, self._seconds = count(), count()
        self._loop = LoopingCall(self._look)
        self._loop.clock = clock

    def add(self, socket: Pingable) -> None:
        self._shares[next(self._arrivals) % ROUND_SECONDS][socket] = False
        if not self._loop.running:
            self._loop.start(1, now=False)

    def remove(self, socket: Pingable) -> None:
        for share in self._shares:
            share.pop(socket, None)
        if self._loop.running and not any(self._shares):
            self._loop.stop()

    def _look(self) -> None:
        share = self._shares[next(self._seconds) % ROUND_SECONDS]
        for socket, was_pinged in share.items():
            share[socket] = not socket.was_heard
            if socket.was_heard:
                socket.was_heard = False
            elif was_pinged:
                socket.transport.abortConnection()
            else:
                socket.ping()
