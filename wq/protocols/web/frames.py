"""WebSocket frames. The sans-I/O core of `websockets` reads them, except where it would be most of an answer's cost."""

import struct

from websockets.frames import CloseCode, Frame, Opcode, apply_mask  # type: ignore[attr-defined]
from websockets.protocol import SEND_EOF, State
from websockets.server import ServerProtocol

from wq.protocols.line import LONGEST_LINE

LARGEST_MESSAGE = LONGEST_LINE
PING = Frame(Opcode.PING, b"").serialize(mask=False)

_WHOLE_TEXT, _MASKED = 0x81, 0x80
_SHORT_HEADS = [bytes((_WHOLE_TEXT, size)) for size in range(126)]
_medium_head, _long_head = struct.Struct("!BBH").pack, struct.Struct("!BBQ").pack


def text_frame(text: bytes) -> bytes:
    size = len(text)
    if size < 126:
        return _SHORT_HEADS[size] + text
    return (_medium_head(_WHOLE_TEXT, 126, size) if size < 65536 else _long_head(_WHOLE_TEXT, 127, size)) + text


def close_frame(code: CloseCode) -> bytes:
    return Frame(Opcode.CLOSE, code.to_bytes(2)).serialize(mask=False)


def lone_text(data: bytes) -> bytes | None:
    """The text, if `data` is exactly one short text frame from a client, as nearly every read is."""
    size = len(data) - 6
    if 0 < size < 126 and data[0] == _WHOLE_TEXT and data[1] == _MASKED + size:
        return apply_mask(data[6:], data[2:6])
    return None


class FrameReader:
    """Reads whatever else a client sends, from the start of a message on.

    After a close frame or a breach of the protocol, `farewell` is the close frame to answer with.
    """

    def __init__(self) -> None:
        self.farewell = b""
        self._parser = ServerProtocol(state=State.OPEN, max_size=LARGEST_MESSAGE)
        self._unparsed = 0
        self._unfinished: Frame | None = None

    @property
    def is_between_messages(self) -> bool:
        return not (self._unparsed or self._unfinished or self.farewell)

    def read(self, data: bytes) -> tuple[list[Frame | None], bytes]:
        """For each frame the whole message that it completes, if any; and the pongs that are owed."""
        self._parser.receive_data(data)
        frames = [frame for frame in self._parser.events_received() if isinstance(frame, Frame)]
        self._unparsed += len(data) - sum(map(_size_on_wire, frames))
        owed = self._parser.data_to_send()
        if SEND_EOF in owed:
            *owed, self.farewell, _ = owed
        return [self._joined(frame) for frame in frames], b"".join(owed)

    def _joined(self, frame: Frame) -> Frame | None:
        if frame.opcode not in (Opcode.TEXT, Opcode.BINARY, Opcode.CONT):
            return None
        if begun := self._unfinished:
            frame = Frame(begun.opcode, b"".join((begun.data, frame.data)), frame.fin)
        self._unfinished = None if frame.fin else frame
        return frame if frame.fin else None


def _size_on_wire(frame: Frame) -> int:
    """Too little for a length that was not written in its shortest form, which only keeps the reader in use."""
    return len(frame.data) + (6 if len(frame.data) < 126 else 8)
