"""Loopback sockets on bare epoll."""

import select
import socket
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Self

from benchmarks.failure import Failure

HOST = "127.0.0.1"
PATIENCE_SECONDS = 30.0
"""The longest that anything is waited for."""


class Loop:
    """Leaving its `with` block closes every connection."""

    def __init__(self) -> None:
        self._epoll = select.epoll()
        self._connections: dict[int, Connection] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for connection in list(self._connections.values()):
            self._close(connection)
        self._epoll.close()

    def add(self, connection: "Connection") -> None:
        self._connections[connection.socket.fileno()] = connection
        self._epoll.register(connection.socket, select.EPOLLIN)

    def turn(self, seconds: float) -> None:
        """Read all that has arrived, waiting up to `seconds` if nothing has."""
        events = self._epoll.poll(0)
        # epoll's own timeout is in whole milliseconds, too coarse for pacing.
        if not events and select.select([self._epoll], [], [], max(0.0, seconds))[0]:
            events = self._epoll.poll(0)
        connections = self._connections
        for descriptor, _ in events:
            connection = connections[descriptor]
            if data := connection.socket.recv(65536):
                connection.received(data)
            else:
                self._close(connection)
                connection.closed()

    def run_for(self, seconds: float, or_until: Callable[[], bool] = lambda: False) -> None:
        end = time.perf_counter() + seconds
        while not or_until() and (left := end - time.perf_counter()) > 0:
            self.turn(left)

    def wait(self, what: str, until: Callable[[], bool]) -> None:
        self.run_for(PATIENCE_SECONDS, until)
        if not until():
            raise Failure(f"waited {PATIENCE_SECONDS:g} s in vain for {what}")

    def _close(self, connection: "Connection") -> None:
        del self._connections[connection.socket.fileno()]
        connection.socket.close()


class Connection(ABC):
    def __init__(self, loop: Loop, port: int) -> None:
        self.socket = socket.socket()
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        self.socket.settimeout(PATIENCE_SECONDS)
        self.socket.connect((HOST, port))
        self.socket.setblocking(False)
        # Requests are small and await their replies, so a full buffer is a fault, and raises.
        self.write: Callable[[bytes], None] = self.socket.sendall
        loop.add(self)

    @abstractmethod
    def received(self, data: bytes) -> None: ...

    def closed(self) -> None:
        raise Failure("the server closed a connection")
