"""A TCP port whose connections make one system call a reactor turn for all that was written to them.

Twisted's own transport asks epoll about writability first, which costs a third of an answer's CPU. That
path is still used for whatever the kernel does not take at once.
"""

import socket
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from twisted.internet import main, tcp
from twisted.python.failure import Failure

from wq.protocols.gate import Gate
from wq.protocols.reactor import LeanTurns

LARGEST_BACKLOG = 2**20
"""Bytes queued for a peer that does not read, beyond the kernel's buffers, before it is dropped."""

_LARGEST_BATCH = 16 * 1024

# A dead peer is given up after 30 s. Writing to it just before then starts those 30 s again, once.
_LIVENESS = {"TCP_KEEPIDLE": 15, "TCP_KEEPINTVL": 5, "TCP_KEEPCNT": 3, "TCP_USER_TIMEOUT": 30_000}


class BatchingConnection(tcp.Server):
    server: "BatchingPort"

    bufferSize = 8192
    """Also the most that is read in a turn, so that one flooding peer cannot keep others waiting."""

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        del self.logstr, self.repstr, self.sessionno, self.fileno  # Thousands of connections add up.
        self._batch = b""
        self._share = self.server.gate.enter(self) if self.server.gate else None
        self.setTcpNoDelay(True)
        self.setTcpKeepAlive(True)
        for name, value in _LIVENESS.items():
            if hasattr(socket, name):
                self.socket.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)

    def __repr__(self) -> str:
        return f"<connection from {self.hostname}>"

    def fileno(self) -> int:
        return self.socket.fileno() if hasattr(self, "socket") else -1

    def doRead(self) -> Any:
        try:
            data = self.socket.recv(self.bufferSize)
        except OSError as error:
            return None if isinstance(error, BlockingIOError) else main.CONNECTION_LOST
        return self.protocol.dataReceived(data) if data else main.CONNECTION_DONE

    def write(self, data: bytes) -> None:
        if not self._batch:
            port = self.server
            if not port.unflushed:
                port.at_end_of_turn(port.flush)
            port.unflushed.append(self)
        elif len(self._batch) > _LARGEST_BATCH:  # Appending to a long one would copy it again and again.
            self.flush()
        self._batch += data

    def writeSequence(self, iovec: Iterable[bytes]) -> None:
        self.write(b"".join(iovec))

    def loseConnection(self) -> None:
        self.flush()
        super().loseConnection()

    def connectionLost(self, reason: Failure) -> None:
        share, self._share = self._share, None
        if self.server.gate and share is not None:
            self.server.gate.leave(self, share)
        self.fileno = self.fileno  # type: ignore[method-assign]  # Twisted deletes it from the instance.
        super().connectionLost(reason)

    def turn_out(self, say_why: Callable[[], None] | None) -> None:
        """Politely if the protocol has words for it and has not been asked before."""
        if say_why and not self.disconnecting:
            say_why()
            self.server.reactor.callLater(0, self.loseConnection)
        else:
            self.abortConnection()

    def flush(self) -> None:
        data, self._batch = self._batch, b""
        if not data or not self.connected or self._aborting:
            return
        if self.dataBuffer or self._tempDataLen:
            if len(self.dataBuffer) - self.offset + self._tempDataLen > LARGEST_BACKLOG:
                self.abortConnection()
                return
            sent = 0
        else:
            try:
                sent = self.socket.send(data)
            except OSError:  # Twisted's path tells a full buffer from a lost connection.
                sent = 0
        if sent < len(data):
            super().write(data[sent:])


class BatchingPort(tcp.Port):
    transport = BatchingConnection  # type: ignore[assignment]
    reactor: Any

    def __init__(self, reactor: Any, host: str, port: int, factory: Any, gate: Gate | None = None) -> None:
        super().__init__(port, factory, socket.SOMAXCONN, host, reactor)
        self.gate = gate
        self.at_end_of_turn = (
            reactor.before_waiting.append if isinstance(reactor, LeanTurns) else partial(reactor.callLater, 0)
        )
        self.unflushed: list[BatchingConnection] = []

    def flush(self) -> None:
        connections, self.unflushed = self.unflushed, []
        for connection in connections:
            connection.flush()
