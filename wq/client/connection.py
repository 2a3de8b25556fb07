"""One TCP connection, speaking JSON lines."""

from collections import deque
from collections.abc import Callable
from typing import Any

import msgspec
from twisted.internet.defer import Deferred
from twisted.internet.protocol import connectionDone
from twisted.protocols.basic import LineOnlyReceiver
from twisted.python.failure import Failure

from wq.client.codec import decode_event, encode_command
from wq.client.errors import ConnectionDown, ServerError
from wq.domain.events import Event
from wq.domain.replies import Reply
from wq.domain.table import Command, R


class Connection(LineOnlyReceiver):
    """Replies come in the order of the requests, so none needs an id."""

    delimiter = b"\n"
    MAX_LENGTH = 8 * 2**20
    transport: Any

    def __init__(self, on_event: Callable[[Event], None]) -> None:
        self.lost: Deferred[None] = Deferred()
        self._on_event = on_event
        self._awaited: deque[tuple[type[Reply], Deferred[Any]]] = deque()
        self.is_greeted = False
        self.why_lost: Failure = connectionDone

    def request(self, command: Command[R]) -> Deferred[R]:
        line = encode_command(command)
        reply: Deferred[R] = Deferred()
        self._awaited.append((command.row.reply, reply))
        self.transport.write(line + self.delimiter)
        return reply

    def abort(self) -> None:
        self.transport.abortConnection()

    def lineReceived(self, line: bytes) -> None:
        if not self.is_greeted:
            self.is_greeted = True
            return
        try:
            message = self._decoded(msgspec.json.decode(line, type=dict[str, Any]))
        except (msgspec.DecodeError, UnicodeError, LookupError):  # Whatever this is, it is not our server.
            self.abort()
            return
        if isinstance(message, Event):
            self._on_event(message)
        elif isinstance(message, ServerError):
            self._awaited.popleft()[1].errback(message)
        elif message is not None:
            self._awaited.popleft()[1].callback(message)

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        self.why_lost = reason
        self.lost.callback(None)
        while self._awaited:
            self._awaited.popleft()[1].errback(ConnectionDown("the connection was lost"))

    def _decoded(self, message: dict[str, Any]) -> Event | Reply | ServerError | None:
        if message["type"] not in ("ok", "error"):
            return decode_event(message)
        kind, _ = self._awaited[0]
        if message["type"] == "error":
            return ServerError(message["code"], message["message"])
        return msgspec.convert(message, kind)
