"""The peer: the Colyseus room in `benchmarks/colyseus`, spoken to as its own client library would."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import attrs
import msgspec

from benchmarks.failure import Failure
from benchmarks.load.crowd import Pair
from benchmarks.load.duellist import RULES, Duellist, Message
from benchmarks.load.http import HttpPool
from benchmarks.load.loop import HOST, Loop
from benchmarks.load.script import script_for, shipped_entries
from benchmarks.load.websocket import BINARY, WebSocket, frame
from benchmarks.process import running
from benchmarks.targets.target import COMMANDS_PER_SECOND, MATCH_SECONDS, Stage

_PROJECT = Path(__file__).parent.parent / "colyseus"
_INSTALL_SECONDS = 300

_JOIN_ROOM, _ROOM_DATA = 10, 13
_SHORT_STRING = 0xA0  # MessagePack adds the length to this.
_JOINED = frame(BINARY, bytes([_JOIN_ROOM]))


class _Seat(msgspec.Struct, rename="camel"):
    process_id: str
    room_id: str
    session_id: str


_decode_seat = msgspec.json.Decoder(_Seat).decode
_decode = msgspec.msgpack.Decoder(Message).decode


class Colyseus:
    name = "colyseus"
    has_lobby = False

    def prepare(self) -> str:
        if not (shutil.which("node") and shutil.which("npm")):
            raise Failure("Colyseus needs Node.js and npm: install them, or pass --only wq")
        if _npm("ls", output=subprocess.DEVNULL) and _npm("install", output=sys.stderr.fileno()):
            raise Failure("npm could not install Colyseus")
        core = msgspec.json.decode((_PROJECT / "node_modules/@colyseus/core/package.json").read_bytes())
        node = subprocess.check_output(["node", "--version"], text=True).strip()
        return f"Colyseus {core['version']} (made for Node.js {core['engines']['node']}), Node.js {node}"

    @contextmanager
    def serve(self, folder: Path, loop: Loop, players: int, words: int) -> Iterator[Stage]:
        settings = folder / "settings.json"
        settings.write_bytes(_settings(words))
        command = ["node", str(_PROJECT / "server.js"), str(settings)]
        with running(command, {**os.environ, "NODE_ENV": "production"}, folder, r"port (\d+)\n") as server:
            http = HttpPool(loop, server.port)
            yield Stage(server, loop, [_Guests(number, loop, server.port, http) for number in range(players // 2)])


class _Guests(Pair):
    """For each duel one creates a room and the other joins it by its id. The room closes their sockets."""

    def __init__(self, number: int, loop: Loop, port: int, http: HttpPool) -> None:
        super().__init__(number, script_for(_answer))
        self._loop, self._port, self._http = loop, port, http

    def log_in(self) -> None:
        self.on_free(self)

    def start_duel(self) -> None:
        self._reserve(self.duellists[0], "create/duel")

    def _reserve(self, duellist: Duellist, how: str) -> None:
        def reserved(response: bytes) -> None:
            seat = _decode_seat(response)
            self._join(duellist, seat)
            if duellist is self.duellists[0]:
                self._reserve(self.duellists[1], f"joinById/{seat.room_id}")

        self._http.post(f"/matchmake/{how}", msgspec.json.encode({"nick": duellist.nick}), reserved)

    def _join(self, duellist: Duellist, seat: _Seat) -> None:
        has_ended = False

        def receive(data: bytes) -> None:
            nonlocal has_ended
            if data[0] == _JOIN_ROOM:
                duellist.write(_JOINED)
            elif data[0] == _ROOM_DATA and duellist.take(_message(data)):
                has_ended = not duellist.is_playing
            else:
                raise Failure(f"{duellist.nick} got {data!r}")

        def closed() -> None:
            if not has_ended:
                raise Failure(f"{duellist.nick} was disconnected before the end of the duel")
            self.release()

        path = f"/{seat.process_id}/{seat.room_id}?sessionId={seat.session_id}"
        duellist.write = WebSocket(self._loop, self._port, path, receive, closed).write


def _message(data: bytes) -> Message:
    """After the code come the type and the fields, both in MessagePack."""
    fields = 2 + data[1] - _SHORT_STRING
    message = _decode(data[fields:])
    message.type = data[2:fields].decode()
    return message


def _answer(text: str) -> bytes:
    return frame(
        BINARY, bytes([_ROOM_DATA]) + msgspec.msgpack.encode("answer") + msgspec.msgpack.encode({"text": text})
    )


def _settings(words: int) -> bytes:
    return msgspec.json.encode(
        {
            "host": HOST,
            "messagesPerSecond": COMMANDS_PER_SECOND,
            "rules": attrs.evolve(RULES, words=words, seconds=MATCH_SECONDS),
            "dictionary": {entry.word: entry.translations for entry in shipped_entries()},
        }
    )


def _npm(command: str, output: int) -> int:
    try:
        done = subprocess.run(["npm", command], cwd=_PROJECT, stdout=output, stderr=output, timeout=_INSTALL_SECONDS)
    except subprocess.TimeoutExpired as error:
        raise Failure(str(error)) from error
    return done.returncode
