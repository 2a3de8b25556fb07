"""JSON posts on connections that are kept alive, which is the cheapest way for the server."""

import re
from collections.abc import Callable

from benchmarks.failure import Failure
from benchmarks.load.loop import HOST, Connection, Loop

_POST = (
    "POST {path} HTTP/1.1\r\nHost: {host}:{port}\r\nContent-Type: application/json\r\nContent-Length: {size}\r\n\r\n"
)
_LENGTH = re.compile(rb"\r\ncontent-length: *(\d+)", re.IGNORECASE)


class HttpPool:
    def __init__(self, loop: Loop, port: int) -> None:
        self._loop, self._port = loop, port
        self._idle: list[_Http] = []

    def post(self, path: str, body: bytes, on_response: Callable[[bytes], None]) -> None:
        connection = self._idle.pop() if self._idle else _Http(self._loop, self._port)

        def finish(response: bytes) -> None:
            self._idle.append(connection)
            on_response(response)

        connection.on_response = finish
        connection.write(_POST.format(path=path, host=HOST, port=self._port, size=len(body)).encode() + body)


class _Http(Connection):
    on_response: Callable[[bytes], None]
    _unfinished = b""

    def received(self, data: bytes) -> None:
        self._unfinished += data
        head, blank_line, body = self._unfinished.partition(b"\r\n\r\n")
        if not blank_line:
            return
        length = _LENGTH.search(head)
        if not (length and head.startswith(b"HTTP/1.1 200")):
            raise Failure(f"unexpected HTTP response: {self._unfinished!r}")
        if len(body) >= int(length[1]):
            self._unfinished = b""
            self.on_response(body)
