"""Clients that send any command and wait for its reply, in each of the server's dialects."""

import time
from collections.abc import Callable
from typing import Any

import msgspec

from benchmarks.failure import Failure
from benchmarks.load.lines import Lines
from benchmarks.load.loop import Connection, Loop
from benchmarks.targets.quizzle import Quizzle
from benchmarks.targets.quizzle_websocket import QuizzleWebSocket
from wq.catalogue import say
from wq.domain.vocabulary import BY_NAME

_PONG = say("en", "done.ping").encode() + b"\r"


class Client:
    """JSON lines. Events are passed over, and the server may close the connection."""

    carrier = Quizzle()
    name = carrier.name

    def __init__(self, loop: Loop, port: int) -> None:
        self._loop = loop
        self.lines: list[bytes] = []
        """Those of the latest reply."""
        self._sent_at, self._replied_at = 0.0, 0.0
        connection: Connection = self.carrier.connect(loop, port, self._end_wait, self._received)
        connection.closed = self._end_wait  # type: ignore[method-assign]
        self._write: Callable[[bytes], None] = connection.write
        loop.wait("a greeting", lambda: bool(self._replied_at))

    def ask(self, cmd: str, /, **arguments: object) -> float:
        """Returns the seconds that the round trip took."""
        self.send(cmd, **arguments)
        return self.await_reply(cmd)

    def read(self, cmd: str, /, **arguments: object) -> Any:
        """Returns the reply's fields."""
        self.ask(cmd, **arguments)
        return msgspec.json.decode(self.lines[0])

    def send(self, cmd: str, /, **arguments: object) -> None:
        self._send(self.carrier.request(cmd, **arguments))

    def await_reply(self, cmd: str) -> float:
        self._loop.wait(f"a reply to {cmd}", lambda: bool(self._replied_at))
        if not self.lines or self.lines[0].startswith(b'{"type":"error"'):
            raise Failure(f"{cmd} got {self.lines or 'no reply'}")
        return self._replied_at - self._sent_at

    def _send(self, request: bytes) -> None:
        self.lines, self._replied_at, self._sent_at = [], 0.0, time.perf_counter()
        self._write(request)

    def _received(self, message: bytes) -> None:
        if message.startswith((b'{"type":"ok"', b'{"type":"error"')):
            self.lines.append(message)
            self._end_wait()

    def _end_wait(self) -> None:
        self._replied_at = self._replied_at or time.perf_counter()


class WebSocketClient(Client):
    carrier = QuizzleWebSocket()
    name = carrier.name


class TextClient(Client):
    """Text marks neither the end of a reply nor an error. A `ping` in the same write gives the first."""

    name = "wq-text"

    def read(self, cmd: str, /, **arguments: object) -> Any:
        """Only for the commands that can print JSON."""
        self._send_line(f"{_typed(cmd, arguments)} json")
        self.await_reply(cmd)
        return msgspec.json.decode(next(line for line in self.lines if line.startswith(b"{")))

    def send(self, cmd: str, /, **arguments: object) -> None:
        self._send_line(_typed(cmd, arguments))

    def _send_line(self, line: str) -> None:
        self._send(Lines.frame(line.encode()) + (b"" if line == "/ping" else Lines.frame(b"/ping")))

    def _received(self, message: bytes) -> None:
        self.lines.append(message)
        if message == _PONG:
            self._end_wait()


def _typed(cmd: str, arguments: dict[str, object]) -> str:
    given = [each for each in BY_NAME[cmd].arguments if each.name in arguments]
    return " ".join(
        [f"/{cmd}", *(f"{'' if each.required else each.name + '='}{arguments[each.name]}" for each in given)]
    )
