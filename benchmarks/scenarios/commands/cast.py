"""A server, and the people in it whose commands are timed."""

import re
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from attrs import evolve, frozen

from benchmarks.load.client import Client, WebSocketClient
from benchmarks.load.duellist import nick_of
from benchmarks.load.loop import Loop
from benchmarks.process import ServerProcess
from benchmarks.scenarios.scenario import Effort
from benchmarks.targets.quizzle_server import fetch, serve
from benchmarks.targets.seeding import seeding
from wq.domain.langames.messages import LONGEST_MOVE

HERO, TEACHER, STRANGER, RIVAL = "hero", "teacher", "stranger", nick_of(0)
CLASS = "3B"

_METRICS_PORT = r":(\d+)/metrics"
_SETTINGS = {"metrics_port": 0, "langames_max_players": 2, "langames_auto_start": True}


@frozen
class Size:
    name: str
    friends: int
    games: int
    pupils: int
    list_words: int
    move_bytes: int

    def scaled(self, effort: Effort) -> "Size":
        populations = ("friends", "games", "pupils", "list_words")
        friends, games, pupils, list_words = (effort.sized(getattr(self, name)) for name in populations)
        return evolve(self, friends=friends, games=games, pupils=pupils, list_words=list_words)

    def __str__(self) -> str:
        return (
            f"friends {self.friends:,}, past duels {self.games}, class {self.pupils}, "
            f"list {self.list_words:,} words, LANGAMES move {self.move_bytes:,} bytes"
        )


SMALL = Size("small", friends=1, games=1, pupils=3, list_words=10, move_bytes=16)
LARGE = Size("large", friends=1000, games=100, pupils=200, list_words=5000, move_bytes=LONGEST_MOVE)


class Cast:
    """The hero and the teacher speak the dialect. The pupils, who are the hero's first friends, speak JSON lines."""

    def __init__(
        self,
        dialect: type[Client],
        size: Size,
        folder: Path,
        server: ServerProcess,
        tokens: dict[str, str],
        loops: tuple[Loop, Loop],
    ) -> None:
        self.size, self.folder, self.server, self.tokens = size, folder, server, tokens
        self.times: dict[str, list[float]] = defaultdict(list)
        self.serials = count()
        self.http_port = server.port_in(WebSocketClient.carrier.ready)
        self._dialect, (self._loop, self._side_loop) = dialect, loops
        self.hero, self.teacher = self._resumed(self.connect(), HERO), self._resumed(self.connect(), TEACHER)
        self.pupils = [self._resumed(self.connect_aside(), nick_of(number)) for number in range(size.pupils)]
        self.rival = self.pupils[0]
        self._fill_class_and_rooms()

    def connect(self) -> Client:
        return self._dialect(self._loop, self.server.port_in(self._dialect.carrier.ready))

    def connect_aside(self) -> Client:
        """What it is sent is not read while a command is timed."""
        return Client(self._side_loop, self.server.port)

    def time(self, client: Client, cmd: str, /, **arguments: object) -> None:
        client.ask("ping")  # Events that are under way arrive first.
        self.times[cmd].append(client.ask(cmd, **arguments))

    @contextmanager
    def timing(self, name: str) -> Iterator[None]:
        began = time.perf_counter()
        yield
        self.times[name].append(time.perf_counter() - began)

    def class_code(self) -> str:
        self.teacher.ask("class", classroom=CLASS)
        return str(re.findall(r"#class=(\w+)", b"\n".join(self.teacher.lines).decode())[0])

    def refusals(self) -> list[str]:
        """From the server's own count, since in text they look like any other reply."""
        metrics = fetch(self.server.port_in(_METRICS_PORT), "GET", "/metrics").decode()
        return re.findall(r'code="(\w+)"\} [1-9]', metrics)

    def _resumed(self, client: Client, nick: str) -> Client:
        client.ask("resume", token=self.tokens[nick])
        return client

    def _fill_class_and_rooms(self) -> None:
        self.teacher.ask("create_class", classroom=CLASS)
        code = self.class_code()
        for pupil in self.pupils:
            pupil.ask("join_class", code=code)
        for pupil in self.pupils[1:]:
            pupil.ask("typing", mode="battle")


Script = Callable[[Cast], None]
"""Times some commands, and leaves things so that it can run again."""


@contextmanager
def assembled(dialect: type[Client], size: Size) -> Iterator[Cast]:
    with TemporaryDirectory(prefix="wq-benchmark-") as name, Loop() as loop, Loop() as side_loop:
        tokens = _seed(Path(name), size)
        with serve(Path(name), Client.carrier.ready, _SETTINGS) as server:
            yield Cast(dialect, size, Path(name), server, tokens, (loop, side_loop))


def _seed(folder: Path, size: Size) -> dict[str, str]:
    with seeding(folder) as seeder:
        seeder.add_account(HERO, tuple(map(nick_of, range(size.friends))))
        seeder.add_account(TEACHER, teacher=True)
        seeder.add_account(STRANGER)
        for number in range(max(size.friends, size.pupils)):
            seeder.add_account(nick_of(number), (HERO,) if number < size.friends else ())
        seeder.add_duels([(HERO, RIVAL)] * size.games)
        seeder.compact()
    return seeder.tokens
