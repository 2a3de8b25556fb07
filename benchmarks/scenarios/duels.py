"""The cost of a whole duel, from the challenge to the result."""

from benchmarks.load.crowd import Crowd
from benchmarks.process import Meter
from benchmarks.scenarios.scenario import (
    LOAD_BUSY,
    SERVER_BUSY,
    WARM_UP_SECONDS,
    Aim,
    Effort,
    Figures,
    Measure,
    Scenario,
    on_every_target,
    throughput,
)
from benchmarks.targets.target import Stage, Target, staged

PLAYERS = 500
WORDS = 8

_COST = Measure("CPU a duel, µs", {"wq": Aim(4, 8)})
_RATE = Measure("duels a second")


def warmed_up(stage: Stage) -> Crowd:
    crowd = Crowd(stage.loop, stage.pairs)
    crowd.log_in()
    crowd.play_duels(WARM_UP_SECONDS)
    return crowd


def _run(target: Target, effort: Effort) -> Figures:
    with staged(target, effort.sized(PLAYERS), WORDS) as stage:
        crowd, meter = warmed_up(stage), Meter(stage.server)
        with meter.measuring():
            duels = crowd.play_duels(effort.seconds)
    return throughput(meter, duels, _COST, _RATE)


DUELS = Scenario(
    "duels",
    f"{PLAYERS} players, one {WORDS}-word duel after another",
    [_COST, _RATE, SERVER_BUSY, LOAD_BUSY],
    on_every_target(_run),
)
