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
from wq.domain.table import Command, R


class Connection(LineOnlyReceiver):
    """Replies come in the order of the requests, so none needs an id."""

    delimiter = b"\n"
    MAX_LENGTH = 8 * 2**20
    transport: Any

    def __init__(self, on_event: Callable[[Event], None]) -> None:
        self.lost: Deferred[None] = Deferred()
        self._on_event = on_event
        self._awaited: deque[tuple[type, Deferred[Any]]] = deque()
        self._is_greeted = False

    def request(self, command: Command[R]) -> Deferred[R]:
        reply: Deferred[R] = Deferred()
        self._awaited.append((command.row.reply, reply))
        self.transport.write(encode_command(command) + self.delimiter)
        return reply

    def abort(self) -> None:
        self.transport.abortConnection()

    def lineReceived(self, line: bytes) -> None:
        if not self._is_greeted:
            self._is_greeted = True
            return
        try:
            self._dispatch(msgspec.json.decode(line, type=dict[str, Any]))
        except (msgspec.DecodeError, UnicodeError, LookupError):  # Whatever this is, it is not our server.
            self.abort()

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        self.lost.callback(None)
        while self._awaited:
            self._awaited.popleft()[1].errback(ConnectionDown("the connection was lost"))

    def _dispatch(self, message: dict[str, Any]) -> None:
        if message["type"] == "ok":
            reply = msgspec.convert(message, self._awaited[0][0])  # type: ignore[var-annotated]
            self._awaited.popleft()[1].callback(reply)
        elif message["type"] == "error":
            error = ServerError(message["code"], message["message"])
            self._awaited.popleft()[1].errback(error)
        elif event := decode_event(message):
            self._on_event(event)
