"""Word Quizzle over JSON."""

import platform
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path

import msgspec

from benchmarks.failure import Failure
from benchmarks.load.crowd import Pair
from benchmarks.load.duellist import Duellist, Message
from benchmarks.load.lines import Lines
from benchmarks.load.loop import Connection, Loop
from benchmarks.load.script import script_for
from benchmarks.process import ServerProcess
from benchmarks.targets.quizzle_server import serve
from benchmarks.targets.seeding import seed
from benchmarks.targets.target import Stage

_decode = msgspec.json.Decoder(Message).decode


class Quizzle:
    """On the line port. Another way to carry the same JSON overrides `name`, `ready`, `connect` and `frame`."""

    name = "wq"
    has_lobby = True
    ready = r"telnet \S+ (\d+)\n"

    def connect(
        self, loop: Loop, port: int, on_open: Callable[[], None], on_message: Callable[[bytes], None]
    ) -> Connection:
        return Lines(loop, port, on_open, on_message)

    def frame(self, message: bytes) -> bytes:
        return Lines.frame(message)

    def request(self, cmd: str, **arguments: object) -> bytes:
        return self.frame(msgspec.json.encode({"cmd": cmd, **arguments}))

    def answer(self, text: str) -> bytes:
        return self.request("answer", text=text)

    def prepare(self) -> str:
        return f"Word Quizzle {version('word-quizzle')}, Python {platform.python_version()}"

    @contextmanager
    def serve(self, folder: Path, loop: Loop, players: int, words: int) -> Iterator[Stage]:
        tokens = seed(folder, players)
        with serve(folder, self.ready, {"words": words}) as server:
            yield self.stage(server, loop, players, tokens)

    def stage(self, server: ServerProcess, loop: Loop, players: int, tokens: Mapping[str, str]) -> Stage:
        ports = server.port, server.port
        return Stage(server, loop, [Friends(number, self, loop, ports, tokens) for number in range(players // 2)])


class Friends(Pair):
    """They stay logged in from duel to duel, each on one of `ports`."""

    def __init__(
        self, number: int, target: Quizzle, loop: Loop, ports: tuple[int, int], tokens: Mapping[str, str]
    ) -> None:
        super().__init__(number, script_for(target.answer))
        self._target, self._loop, self._ports, self._tokens = target, loop, ports, tokens
        first, second = self.duellists
        self._challenge = target.request("challenge", nick=second.nick)
        self._accept = target.request("accept", nick=first.nick)

    def log_in(self) -> None:
        for duellist, port in zip(self.duellists, self._ports, strict=True):
            self._connect(duellist, port)

    def start_duel(self) -> None:
        self.duellists[0].write(self._challenge)

    def _connect(self, duellist: Duellist, port: int) -> None:
        is_logged_in = False

        def resume() -> None:
            duellist.write(self._target.request("resume", token=self._tokens[duellist.nick]))

        def receive(data: bytes) -> None:
            nonlocal is_logged_in
            message = _decode(data)
            if duellist.take(message):
                if not duellist.is_playing:
                    self.release()
            elif message.type == "challenged":
                duellist.write(self._accept)
            elif message.type not in ("ok", "presence"):
                raise Failure(f"{duellist.nick} got {data.decode()}")
            elif message.type == "ok" and not is_logged_in:
                is_logged_in = True
                self.release()

        duellist.write = self._target.connect(self._loop, port, resume, receive).write
