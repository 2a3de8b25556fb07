"""What a scenario is made of."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from attrs import Factory, frozen

from benchmarks.process import Meter
from benchmarks.targets import TARGETS
from benchmarks.targets.target import Target

WARM_UP_SECONDS = 2.0
"""Unmeasured load at the start of a run, in which Node.js compiles what is hot."""


@frozen
class Aim:
    """How many times lower than the peer's a cost should be."""

    must: float
    goal: float


@frozen(eq=False)
class Measure:
    """A row of the table. `aims` are by the target's name. Its figure should be under `limit`, or as `wish` says."""

    label: str
    aims: Mapping[str, Aim] = Factory(dict)
    limit: float | None = None
    wish: str = ""


@frozen
class Effort:
    """How long a run is measured, and what share of the full populations takes part."""

    seconds: float
    scale: float

    def sized(self, full: int, multiple: int = 2) -> int:
        return max(1, round(full * self.scale / multiple)) * multiple


Figures = dict[Measure, float]
Runner = Callable[[Effort], Figures]
"""One run, on a fresh server."""

SERVER_BUSY = Measure("server's core busy, %")
LOAD_BUSY = Measure("load's core busy, %")


@frozen
class Scenario:
    """With no `measures`, the rows are whatever its runners return, worst first."""

    name: str
    summary: str
    measures: Sequence[Measure]
    runners: Mapping[str, Runner]


def on_every_target(run: Callable[[Target, Effort], Figures]) -> dict[str, Runner]:
    return {target.name: partial(run, target) for target in TARGETS}


def throughput(meter: Meter, count: int, cost: Measure, rate: Measure) -> Figures:
    """The figures of `count` operations. Their cost is in microseconds of the server's CPU."""
    return {
        cost: meter.server_seconds / count * 1e6,
        rate: count / meter.seconds,
        SERVER_BUSY: meter.server_seconds / meter.seconds * 100,
        LOAD_BUSY: meter.load_seconds / meter.seconds * 100,
    }
