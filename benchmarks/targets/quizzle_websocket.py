"""Word Quizzle as a browser reaches it."""

from collections.abc import Callable

from benchmarks.failure import Failure
from benchmarks.load.loop import Connection, Loop
from benchmarks.load.websocket import WebSocket, frame
from benchmarks.targets.quizzle import Quizzle

_TEXT = 0x81


class QuizzleWebSocket(Quizzle):
    name = "wq-ws"
    ready = r"http://\S+:(\d+)/\n"

    def connect(
        self, loop: Loop, port: int, on_open: Callable[[], None], on_message: Callable[[bytes], None]
    ) -> Connection:
        return _Socket(loop, port, on_open, on_message)

    def frame(self, message: bytes) -> bytes:
        return frame(_TEXT, message)


class _Socket(WebSocket):
    def __init__(self, loop: Loop, port: int, on_open: Callable[[], None], on_message: Callable[[bytes], None]) -> None:
        super().__init__(loop, port, "/ws", on_message, _closed)
        self._on_open = on_open

    def _after_handshake(self, data: bytes) -> bytes:
        rest = super()._after_handshake(data)
        if self._is_open:
            self._on_open()
        return rest


def _closed() -> None:
    raise Failure("the server closed a WebSocket")
