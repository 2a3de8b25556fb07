"""The round trip of every command in every dialect, and of every other way in, small and large."""

import time
from functools import cache, partial
from statistics import median
from typing import get_args

from benchmarks.failure import Failure
from benchmarks.load.client import Client, TextClient, WebSocketClient
from benchmarks.scenarios.commands import other_ways, scripts
from benchmarks.scenarios.commands.cast import LARGE, SMALL, Cast, Script, assembled
from benchmarks.scenarios.scenario import Effort, Figures, Measure, Scenario
from wq.domain.vocabulary import TABLE
from wq.services.admin.actions import AnyAction

_MOST_REPEATS = 25
_LIMITS = {"ranking, large": 2}


def _run(dialect: type[Client], effort: Effort) -> Figures:
    """The ways in that have no dialects go with JSON lines."""
    expected, chosen = {row.name for row in TABLE}, scripts.SCRIPTS
    if dialect is Client:
        expected |= {other_ways.name_of(kind) for kind in get_args(AnyAction)}
        chosen = [*other_ways.SCRIPTS, *chosen, other_ways.operating]
    figures = Figures()
    for size in (SMALL, LARGE.scaled(effort)):
        with assembled(dialect, size) as cast:
            for script in chosen:
                _repeat(script, cast, effort.seconds / 10)
        if missed := expected - cast.times.keys():
            raise Failure(f"no script times {', '.join(sorted(missed))}")
        figures |= {_measure(f"{name}, {size.name}"): median(times) * 1e3 for name, times in cast.times.items()}
    return figures


def _repeat(script: Script, cast: Cast, seconds: float) -> None:
    end = time.perf_counter() + seconds
    for _ in range(_MOST_REPEATS):
        script(cast)
        if time.perf_counter() > end:
            break
    if refusals := cast.refusals():
        raise Failure(f"{script.__name__} met refusals: {refusals}")


@cache
def _measure(label: str) -> Measure:
    return Measure(label, limit=_LIMITS.get(label))


COMMANDS = Scenario(
    "commands",
    f"median round trip, ms, worst first\n  small: {SMALL}\n  large: {LARGE}",
    [],
    {dialect.name: partial(_run, dialect) for dialect in (TextClient, Client, WebSocketClient)},
)
