"""The cost of a LANGAMES move: the move and the end of the turn, each relayed to a whole table."""

from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.failure import Failure
from benchmarks.load.lines import Lines
from benchmarks.load.loop import Loop
from benchmarks.process import Meter
from benchmarks.scenarios.scenario import (
    LOAD_BUSY,
    SERVER_BUSY,
    WARM_UP_SECONDS,
    Effort,
    Figures,
    Measure,
    Scenario,
    throughput,
)
from benchmarks.targets.quizzle import Quizzle
from benchmarks.targets.quizzle_server import LANGAMES_PORT, serve

PLAYERS = 500
SEATS = 4
MOVE = b"H8|across|parola$|score=24"

_COST = Measure("CPU a move, µs")
_RATE = Measure("moves a second")


class _Player:
    """Moves as soon as it has the turn, and checks every line against the one that must come next."""

    def __init__(self, loop: Loop, port: int) -> None:
        self.moves = 0
        self.is_playing = False
        self._script: list[bytes] = []
        self._step = 0
        self._own_turn = self._own_move = b""
        self._write = Lines(loop, port, lambda: self._write(b"$player\n"), self._received).write

    def _received(self, line: bytes) -> None:
        if not self._script:
            return self._seated(line)
        if line != self._script[self._step]:
            raise Failure(f"expected {self._script[self._step]!r} from the relay, not {line!r}")
        self.is_playing = True
        self._step = (self._step + 1) % len(self._script)
        if line == self._own_turn:
            self.moves += 1
            self._write(self._own_move)
        return None

    def _seated(self, line: bytes) -> None:
        if not line.startswith(b"a$"):
            raise Failure(f"expected a seat from the relay, not {line!r}")
        number = int(line[2:])
        self._script = [each for seat in range(SEATS) for each in (b"t$%d\r" % seat, b"n$%d%b\r" % (seat, MOVE))]
        self._own_turn = self._script[2 * number]
        self._own_move = b"m$%d%b\ns$%d\n" % (number, MOVE, (number + 1) % SEATS)


def _run(effort: Effort) -> Figures:
    settings = {"langames_max_players": SEATS, "langames_auto_start": True}
    with (
        TemporaryDirectory(prefix="wq-benchmark-") as folder,
        Loop() as loop,
        serve(Path(folder), LANGAMES_PORT, settings) as server,
    ):
        players, meter = [_Player(loop, server.port) for _ in range(effort.sized(PLAYERS, SEATS))], Meter(server)
        loop.wait("the tables to start", lambda: all(player.is_playing for player in players))
        loop.run_for(WARM_UP_SECONDS)
        before = sum(player.moves for player in players)
        with meter.measuring():
            loop.run_for(effort.seconds)
        if not (moves := sum(player.moves for player in players) - before):
            raise Failure("the relay stopped giving turns")
    return throughput(meter, moves, _COST, _RATE)


RELAY = Scenario(
    "relay",
    f"{PLAYERS} LANGAMES players at tables of {SEATS}, each moving as soon as it may",
    [_COST, _RATE, SERVER_BUSY, LOAD_BUSY],
    {Quizzle.name: _run},
)
