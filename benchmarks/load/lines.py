"""The line port."""

from collections.abc import Callable

from benchmarks.load.loop import Connection, Loop


class Lines(Connection):
    """Skips the server's opening line."""

    def __init__(self, loop: Loop, port: int, on_open: Callable[[], None], on_message: Callable[[bytes], None]) -> None:
        super().__init__(loop, port)
        self._on_open, self._on_message = on_open, on_message
        self._on_line = self._greeted
        self._unfinished = b""

    @staticmethod
    def frame(message: bytes) -> bytes:
        return message + b"\n"

    def received(self, data: bytes) -> None:
        lines = (self._unfinished + data).split(b"\n")
        self._unfinished = lines.pop()
        for line in lines:
            self._on_line(line)

    def _greeted(self, greeting: bytes, /) -> None:
        self._on_line = self._on_message
        self._on_open()
