"""The cost of an answer: parsed, judged and scored, with a verdict to the player and progress to the opponent."""

import time
from collections.abc import Callable
from statistics import quantiles

from benchmarks.load.crowd import Crowd
from benchmarks.load.duellist import Duellist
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
WORDS = 500
PACE = 5000

_SATURATED_COST = Measure("CPU an answer, µs", {"wq": Aim(1.5, 2), "wq-ws": Aim(1, 1.5)})
_PACED_COST = Measure("CPU an answer, µs", {"wq": Aim(1.3, 2), "wq-ws": Aim(1, 1.5)})
_RATE = Measure("answers a second")
_P50, _P99 = Measure("latency p50, ms"), Measure("latency p99, ms")

Stretch = Callable[[Crowd, float], None]
"""Answers for up to so many seconds, and stops short of any duel's last word."""


def _saturated(target: Target, effort: Effort) -> Figures:
    with staged(target, effort.sized(PLAYERS), WORDS) as stage:
        return _measure(stage, _warmed_up(stage), _flat_out, effort.seconds, _SATURATED_COST)


def _paced(target: Target, effort: Effort) -> Figures:
    pacer = _Pacer()
    with staged(target, effort.sized(PLAYERS), WORDS) as stage:
        figures = _measure(stage, _warmed_up(stage), pacer.stretch, effort.seconds, _PACED_COST)
    percentiles = quantiles(pacer.latencies, n=100, method="inclusive")
    return figures | {_P50: percentiles[49] * 1e3, _P99: percentiles[98] * 1e3}


def _warmed_up(stage: Stage) -> Crowd:
    crowd = Crowd(stage.loop, stage.pairs)
    crowd.log_in()
    crowd.start_duels()
    _flat_out(crowd, WARM_UP_SECONDS)
    crowd.await_verdicts()
    return crowd


def _measure(stage: Stage, crowd: Crowd, stretch: Stretch, seconds: float, cost: Measure) -> Figures:
    """The ends and starts of duels fall between the stretches: they are another scenario's subject."""
    meter, answers = Meter(stage.server), 0
    while meter.seconds < seconds:
        if any(duellist.words_left == 1 for duellist in crowd.duellists):
            crowd.finish_duels()
            crowd.start_duels()
        before = crowd.count_answers()
        with meter.measuring():
            stretch(crowd, seconds - meter.seconds)
            crowd.await_verdicts()
        answers += crowd.count_answers() - before
    return throughput(meter, answers, cost, _RATE)


def _flat_out(crowd: Crowd, seconds: float) -> None:
    """Stops when the first player runs out of words, so that all of them press until then."""
    waiting = crowd.waiting

    def on_turn(duellist: Duellist) -> None:
        if duellist.words_left > 1:
            duellist.answer()
        else:
            waiting.append(duellist)

    crowd.set_turn(on_turn)
    while waiting:
        waiting.popleft().answer()
    crowd.loop.run_for(seconds, or_until=lambda: bool(waiting))


class _Pacer:
    """Sends at even intervals, player after player, whether or not the earlier verdicts have come."""

    def __init__(self) -> None:
        self.latencies: list[float] = []

    def stretch(self, crowd: Crowd, seconds: float) -> None:
        waiting = crowd.waiting
        sent_at: dict[Duellist, float] = {}

        def on_turn(duellist: Duellist) -> None:
            self.latencies.append(time.perf_counter() - sent_at.pop(duellist))
            waiting.append(duellist)

        crowd.set_turn(on_turn)
        due = time.perf_counter()
        end = due + seconds
        while (now := time.perf_counter()) < end and not (waiting and waiting[0].words_left == 1):
            if waiting and now >= due:
                duellist = waiting.popleft()
                sent_at[duellist] = now
                duellist.answer()
                due += 1 / PACE
            crowd.loop.turn((due if waiting else end) - time.perf_counter())
        crowd.loop.wait("verdicts", lambda: not sent_at)


SATURATED = Scenario(
    "saturated",
    f"{PLAYERS} players, one answer outstanding each",
    [_SATURATED_COST, _RATE, SERVER_BUSY, LOAD_BUSY],
    on_every_target(_saturated),
)
PACED = Scenario(
    "paced",
    f"{PLAYERS} players, {PACE:,} answers a second",
    [_PACED_COST, _RATE, _P50, _P99],
    on_every_target(_paced),
)
