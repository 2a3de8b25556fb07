"""JSON over a WebSocket."""

from collections import deque
from typing import Any

from twisted.internet.protocol import Protocol, connectionDone
from twisted.python.failure import Failure
from websockets.frames import CloseCode, Frame, Opcode

from wq.domain.refusal import Refusal
from wq.protocols.json_dialogue import JsonDialogue
from wq.protocols.web.frames import PING, FrameReader, close_frame, lone_text, text_frame
from wq.protocols.web.pinger import Pinger
from wq.services.session import Entrance

_NOT_TEXT = Refusal("bad_request", problem="send JSON in text frames")


class WebSocket(Protocol):
    """Takes over a connection after the handshake. The reader and the queue exist only while they hold something."""

    transport: Any

    def __init__(self, entrance: Entrance, pinger: Pinger, address: str) -> None:
        self.was_heard = True
        self._pinger = pinger
        self._dialogue = JsonDialogue(entrance, self, self._send, address)
        self._reader: FrameReader | None = None
        self._queue: deque[Frame | None] | None = None
        self._is_held = self._is_draining = self._is_closed = False

    @property
    def is_known(self) -> bool:
        return bool(self._dialogue.session.nick)

    def time_out(self) -> None:
        self._dialogue.session.time_out()

    def connectionMade(self) -> None:
        self._pinger.add(self)

    def dataReceived(self, data: bytes) -> None:
        if self._is_closed:
            return
        self.was_heard = True
        if self._reader is None and not self._is_held and (text := lone_text(data)):
            self._take_text(text)
        else:
            self._read(data)

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        self._pinger.remove(self)
        self._end_session()

    def ping(self) -> None:
        if not self._is_closed:
            self.transport.write(PING)

    def hold(self, held: bool) -> None:
        self._is_held = held
        if self._queue is not None and not self._is_draining:
            self._drain(self._queue)

    def close(self) -> None:
        self._hang_up(close_frame(CloseCode.NORMAL_CLOSURE))

    def _send(self, text: bytes) -> None:
        if not self._is_closed:
            self.transport.write(text_frame(text))

    def _read(self, data: bytes) -> None:
        reader = self._reader or FrameReader()
        messages, pongs = reader.read(data)
        self._reader = None if reader.is_between_messages else reader
        if pongs:
            self.transport.write(pongs)
        self._queue = self._queue or deque()
        self._queue += messages
        self._drain(self._queue)

    def _drain(self, queue: deque[Frame | None]) -> None:
        """Nothing more is read while a message waits, and a close frame waits for the requests before it."""
        self._is_draining = True
        while queue and not (self._is_held or self._is_closed):
            self._take(queue.popleft())
        self._is_draining = False
        farewell = self._reader.farewell if self._reader else b""
        if self._is_held and (queue or farewell) and not self._is_closed:
            self.transport.pauseProducing()
        elif farewell:
            self._hang_up(farewell)
        else:
            self._queue = None
            self.transport.resumeProducing()

    def _take(self, message: Frame | None) -> None:
        if message is None:  # A ping, a pong or a fragment gets no reply, but counts toward the rate.
            self._dialogue.session.refuse(_NOT_TEXT, None)
        elif message.opcode is Opcode.TEXT:
            self._take_text(bytes(message.data))
        else:
            self._dialogue.refuse(_NOT_TEXT)

    def _take_text(self, text: bytes) -> None:
        try:
            text.decode()
        except UnicodeDecodeError:
            self._hang_up(close_frame(CloseCode.INVALID_DATA))
        else:
            self._dialogue.receive(text)

    def _hang_up(self, farewell: bytes) -> None:
        """Closing with input unread would reset the connection, and the peer might never read the last frames.

        So only our half is closed. The peer closes its own, or the pinger drops it.
        """
        if not self._is_closed:
            self.transport.write(farewell)
            if hasattr(self.transport, "wrappedProtocol"):  # TLS has no half-close, and a closing handshake of its own.
                self.transport.loseConnection()
            else:
                self.transport.flush()
                self.transport.loseWriteConnection()
            self.transport.resumeProducing()
            self._end_session()

    def _end_session(self) -> None:
        self._is_closed = True
        self._reader = self._queue = None
        self._dialogue.session.lost()
