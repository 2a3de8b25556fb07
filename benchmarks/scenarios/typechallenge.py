"""What a server full of TypeChallenge battles costs, with its timers, statistics and results."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from benchmarks.failure import Failure
from benchmarks.load.loop import Loop
from benchmarks.load.schedule import Schedule
from benchmarks.load.typist import Typist
from benchmarks.process import Meter
from benchmarks.scenarios.scenario import LOAD_BUSY, SERVER_BUSY, Effort, Figures, Measure, Scenario, throughput
from benchmarks.targets.quizzle import Quizzle
from benchmarks.targets.quizzle_server import serve
from benchmarks.targets.seeding import seed

ROOMS, SEATS = 500, 4
SLOWEST_WPM, FASTEST_WPM = 30, 70

_STARTS_SECONDS, _SETTLING_SECONDS = 5.0, 4.0
"""The rooms start one by one, so that their timers do not fall together, and then play unmeasured."""

_BUSY = Measure(SERVER_BUSY.label, limit=25)
_COST = Measure("CPU a typed word, µs")
_RATE = Measure("typed words a second")
_TRAFFIC = Measure("bytes a second a player")


def _run(effort: Effort) -> Figures:
    with TemporaryDirectory(prefix="wq-benchmark-") as folder, Loop() as loop:
        tokens = seed(Path(folder), effort.sized(ROOMS * SEATS, SEATS))
        with serve(Path(folder), Quizzle.ready, {}) as server:
            schedule = Schedule(loop)
            typists = _seated(loop, schedule, server.port, list(tokens.values()))
            schedule.run_for(_STARTS_SECONDS + _SETTLING_SECONDS)
            return _measure(Meter(server), schedule, typists, effort.seconds)


def _seated(loop: Loop, schedule: Schedule, port: int, tokens: Sequence[str]) -> list[Typist]:
    speed = partial(Random(0).uniform, SLOWEST_WPM, FASTEST_WPM)
    typists: list[Typist] = []
    for first in range(0, len(tokens), SEATS):
        seats = [Typist(loop, schedule, port, token, speed()) for token in tokens[first : first + SEATS]]
        _open_room(loop, seats)
        typists += seats
    for number, typist in enumerate(typists):
        schedule.after(number / len(typists) * _STARTS_SECONDS, partial(typist.send, "ready"))
    return typists


def _open_room(loop: Loop, seats: Sequence[Typist]) -> None:
    host, *guests = seats
    loop.wait("greetings", lambda: all(typist.is_greeted for typist in seats))
    host.send("typing", mode="battle")
    loop.wait("a room", lambda: bool(host.room))
    for guest in guests:
        guest.send("typing", room=host.room)
    loop.wait("a room to fill", lambda: all(guest.room for guest in guests))


def _measure(meter: Meter, schedule: Schedule, typists: Sequence[Typist], seconds: float) -> Figures:
    for typist in typists:
        typist.hits = typist.bytes = 0
    with meter.measuring():
        schedule.run_for(seconds)
    hits = sum(typist.hits for typist in typists)
    if not hits:
        raise Failure("no word was typed")
    traffic = sum(typist.bytes for typist in typists) / len(typists) / meter.seconds
    figures = throughput(meter, hits, _COST, _RATE)
    return figures | {_BUSY: figures[SERVER_BUSY], _TRAFFIC: traffic}


TYPING = Scenario(
    "typing",
    f"{ROOMS} battles of {SEATS} players at {SLOWEST_WPM} to {FASTEST_WPM} wpm",
    [_BUSY, _COST, _RATE, _TRAFFIC, LOAD_BUSY],
    {Quizzle.name: _run},
)
