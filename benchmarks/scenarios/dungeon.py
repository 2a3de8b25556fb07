"""The cost of a move in the dungeon, and of a whole game. The peer has no such game."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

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
from benchmarks.targets.quizzle_server import serve
from benchmarks.targets.seeding import seed

PLAYERS = 500

_MOVE_COST = Measure("CPU a move, with its share of opening and saving, µs")
_GAME_COST = Measure("CPU a game, µs")
_MOVES = Measure("moves a game")
_RATE = Measure("games a second")

_TARGET = Quizzle()
_ENTER, _FIGHT, _DRINK, _AGAIN = map(_TARGET.request, ("dungeon", "fight", "drink", "again"))


class _Record(msgspec.Struct, gc=False):
    won: int
    drawn: int
    lost: int


class _Message(msgspec.Struct, gc=False):
    """The fields that are read, of every kind of message. One with a `record` is a scene."""

    type: str
    health: int = 0
    monster: int = 0
    taken: int = 0
    dealt: int = 0
    drunk: int = 0
    round: int = 0
    outcome: str | None = None
    record: _Record | None = None


_decode = msgspec.json.Decoder(_Message).decode


class _Adventurer:
    """Drinks once, fights to the end, and starts over while `goes_on`. Checks every scene."""

    def __init__(self, loop: Loop, port: int, token: str) -> None:
        self.moves = self.games = 0
        self.is_resting = self.goes_on = False
        self._scene = _Message("ok", outcome="lost")
        resume = _TARGET.request("resume", token=token)
        self._write = Lines(loop, port, lambda: self._write(resume), self._receive).write

    def start_game(self) -> None:
        self.is_resting = False
        self._write(_ENTER if self._scene.outcome == "lost" else _AGAIN)

    def _receive(self, data: bytes) -> None:
        message = _decode(data)
        if message.record is not None and self._follows(message, message.record):
            self._play(message)
        elif message.record is None and message.type == "ok":
            self.is_resting = True
        elif message.type != "presence":
            raise Failure(f"after {self._scene} came {data.decode()}")

    def _follows(self, scene: _Message, record: _Record) -> bool:
        last, is_over = self._scene, scene.outcome is not None
        expected = (last.round + 1, last.health - scene.taken + scene.drunk, last.monster - scene.dealt)
        return (
            (scene.round == 0 if last.outcome else (scene.round, scene.health, scene.monster) == expected)
            and is_over == (0 in (scene.health, scene.monster))
            and record.won + record.drawn + record.lost == self.games + is_over
        )

    def _play(self, scene: _Message) -> None:
        self._scene = scene
        if scene.outcome is None:
            self.moves += 1
            self._write(_FIGHT if scene.round else _DRINK)
            return
        self.games += 1
        self.is_resting = True
        if self.goes_on:
            self.start_game()


def _await_rest(loop: Loop, party: Sequence[_Adventurer], what: str) -> None:
    loop.wait(what, lambda: all(adventurer.is_resting for adventurer in party))


def _play_games(loop: Loop, party: Sequence[_Adventurer], seconds: float) -> tuple[int, int]:
    """Begin game after game for `seconds` and play them all out. Returns the moves and games so far."""
    for adventurer in party:
        adventurer.goes_on = True
        adventurer.start_game()
    loop.run_for(seconds)
    for adventurer in party:
        adventurer.goes_on = False
    _await_rest(loop, party, "games to end")
    return sum(adventurer.moves for adventurer in party), sum(adventurer.games for adventurer in party)


def _run(effort: Effort) -> Figures:
    with TemporaryDirectory(prefix="wq-benchmark-") as folder, Loop() as loop:
        tokens = seed(Path(folder), effort.sized(PLAYERS))
        with serve(Path(folder), _TARGET.ready, {}) as server:
            party, meter = [_Adventurer(loop, server.port, token) for token in tokens.values()], Meter(server)
            _await_rest(loop, party, "logins")
            early_moves, early_games = _play_games(loop, party, WARM_UP_SECONDS)
            with meter.measuring():
                all_moves, all_games = _play_games(loop, party, effort.seconds)
    moves, games = all_moves - early_moves, all_games - early_games
    per_move = {_MOVE_COST: meter.server_seconds / moves * 1e6, _MOVES: moves / games}
    return throughput(meter, games, _GAME_COST, _RATE) | per_move


DUNGEON = Scenario(
    "dungeon",
    f"{PLAYERS} players, one game after another",
    [_MOVE_COST, _GAME_COST, _MOVES, _RATE, SERVER_BUSY, LOAD_BUSY],
    {_TARGET.name: _run},
)
