"""The cost of a whole duel, from the challenge to the result."""

from benchmarks.load.crowd import Crowd
from benchmarks.process import Meter
from benchmarks.scenarios.scenario import (
    LOAD_BUSY,
    SERVER_BUSY,
    WARM_UP_SECONDS,
    Aim,
    Figures,
    Measure,
    Scenario,
    on_every_target,
    throughput,
)
from benchmarks.targets.target import Target, staged

PLAYERS = 500
WORDS = 8

_COST = Measure("CPU a duel, µs", {"wq": Aim(4, 8)})
_RATE = Measure("duels a second")


def _run(target: Target, seconds: float) -> Figures:
    with staged(target, PLAYERS, WORDS) as stage:
        crowd, meter = Crowd(stage.loop, stage.pairs), Meter(stage.server)
        crowd.log_in()
        crowd.play_duels(WARM_UP_SECONDS)
        with meter.measuring():
            duels = crowd.play_duels(seconds)
    return throughput(meter, duels, _COST, _RATE)


DUELS = Scenario(
    "duels",
    f"{PLAYERS} players, one {WORDS}-word duel after another",
    [_COST, _RATE, SERVER_BUSY, LOAD_BUSY],
    on_every_target(_run),
)
