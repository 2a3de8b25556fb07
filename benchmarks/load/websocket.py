"""As much of a WebSocket client as the servers here need. A library's would cost more than they do."""

from collections.abc import Callable
from itertools import cycle

from benchmarks.failure import Failure
from benchmarks.load.loop import HOST, Connection, Loop

BINARY, _CLOSE, _PING, _PONG = 0x82, 0x88, 0x89, 0x8A
"""First bytes of whole frames."""

_MASK = b"\x37\xfa\x21\x3d"  # Fixed, so that frames can be made in advance. Not zero, which a server may skip.
_UPGRADE = (
    "GET {path} HTTP/1.1\r\nHost: {host}:{port}\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
    "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\n\r\n"
)


def frame(kind: int, payload: bytes) -> bytes:
    size = bytes([0x80 | len(payload)]) if len(payload) < 126 else b"\xfe" + len(payload).to_bytes(2)
    return bytes([kind]) + size + _MASK + bytes(byte ^ mask for byte, mask in zip(payload, cycle(_MASK)))


class WebSocket(Connection):
    def __init__(
        self, loop: Loop, port: int, path: str, on_message: Callable[[bytes], None], on_close: Callable[[], None]
    ) -> None:
        super().__init__(loop, port)
        self._on_message, self._on_close = on_message, on_close
        self._unfinished = b""
        self._is_open = False
        self.write(_UPGRADE.format(path=path, host=HOST, port=port).encode())

    def received(self, data: bytes) -> None:
        data = self._unfinished + data
        if not self._is_open:
            data = self._after_handshake(data)
        self._unfinished = self._after_frames(data) if self._is_open else data

    def closed(self) -> None:
        self._on_close()

    def _after_handshake(self, data: bytes) -> bytes:
        head, blank_line, rest = data.partition(b"\r\n\r\n")
        if not blank_line:
            return data
        if not head.startswith(b"HTTP/1.1 101"):
            raise Failure(f"the WebSocket was refused: {head!r}")
        self._is_open = True
        return rest

    def _after_frames(self, data: bytes) -> bytes:
        at, available = 0, len(data)
        while at + 2 <= available:
            kind, size, start = data[at], data[at + 1], at + 2
            if size >= 126:
                start += 2 if size == 126 else 8
                size = int.from_bytes(data[at + 2 : start])
            if start + size > available:
                break
            at = start + size
            if kind < _CLOSE:
                self._on_message(data[start:at])
            elif kind != _PONG:
                self.write(frame(_PONG if kind == _PING else _CLOSE, data[start:at]))
        return data[at:]
