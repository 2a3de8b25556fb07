"""JSON over a WebSocket, on the sans-I/O core of `websockets`."""

import struct
from collections import deque
from typing import Any

from twisted.internet.protocol import Protocol, connectionDone
from twisted.python.failure import Failure
from websockets.frames import CloseCode, Opcode
from websockets.protocol import State
from websockets.server import ServerProtocol

from wq.domain.refusal import Refusal
from wq.protocols.json_dialogue import JsonDialogue
from wq.protocols.line import LONGEST_LINE
from wq.services.session import Entrance

LARGEST_MESSAGE = LONGEST_LINE

_MOST_QUEUED = 64
_TEXT, _BINARY, _CONTINUATION = Opcode.TEXT, Opcode.BINARY, Opcode.CONT
_SHORT_HEADS = [bytes((0x81, size)) for size in range(126)]
_medium_head, _long_head = struct.Struct("!BBH").pack, struct.Struct("!BBQ").pack


class WebSocket(Protocol):
    """Takes over a connection after the handshake. `was_heard` is for the `Pinger`."""

    transport: Any

    def __init__(self, entrance: Entrance, frames: ServerProtocol, address: str) -> None:
        self.was_heard = True
        self._frames = frames
        self._dialogue = JsonDialogue(entrance, self, self._send, address)
        self._fragments: tuple[bool, bytes] = True, b""
        self._queue: deque[bytes | None] | None = None
        self._is_held = self._is_draining = self._is_closing = False

    def dataReceived(self, data: bytes) -> None:
        self.was_heard = True
        frames: Any = self._frames
        frames.receive_data(data)
        for frame in frames.events_received():
            if frame.opcode is _TEXT and frame.fin and not self._is_held:
                self._dialogue.receive(frame.data)
            else:
                self._take_other(frame)
        if frames.writes:
            self._flush()

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        self._is_held = self._is_closing = True
        self._dialogue.session.lost()

    def ping(self) -> None:
        if self._frames.state is State.OPEN:
            self._frames.send_ping(b"")
            self._flush()

    def hold(self, held: bool) -> None:
        self._is_held = held or self._is_closing
        if self._queue is not None and not self._is_held and not self._is_draining:
            self._drain(self._queue)

    def close(self) -> None:
        if self._frames.state is State.OPEN:
            self._frames.send_close(CloseCode.NORMAL_CLOSURE)
            self._flush()
        self._hang_up()

    def _send(self, text: bytes) -> None:
        """A server's text frame is a length and the text, so the library's far costlier path is not needed."""
        size = len(text)
        if size < 126:
            self.transport.write(_SHORT_HEADS[size] + text)
        else:
            self.transport.write(
                (_medium_head(0x81, 126, size) if size < 65536 else _long_head(0x81, 127, size)) + text
            )

    def _take_other(self, frame: Any) -> None:
        if frame.opcode not in (_TEXT, _BINARY, _CONTINUATION) or self._is_closing:
            return
        is_text, begun = self._fragments if frame.opcode is _CONTINUATION else (frame.opcode is _TEXT, b"")
        self._fragments = is_text, begun + frame.data
        if not frame.fin:
            return
        self._queue = self._queue if self._queue is not None else deque()
        self._queue.append(self._fragments[1] if is_text else None)
        if len(self._queue) > _MOST_QUEUED:
            self.transport.pauseProducing()
        self.hold(self._is_held)

    def _drain(self, queue: deque[bytes | None]) -> None:
        self._is_draining = True
        while queue and not self._is_held:
            if (message := queue.popleft()) is None:
                self._dialogue.refuse(Refusal("bad_request", problem="send JSON in text frames"))
            else:
                self._dialogue.receive(message)
        self._is_draining = False
        if not queue:
            self._queue = None
            self.transport.resumeProducing()

    def _flush(self) -> None:
        for data in self._frames.data_to_send():
            if data:
                self.transport.write(data)
            else:
                self._hang_up()

    def _hang_up(self) -> None:
        self._is_held = self._is_closing = True
        self.transport.loseConnection()
