"""How soon an empty server answers."""

import select
import socket
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.failure import Failure
from benchmarks.load.client import Client
from benchmarks.load.loop import HOST, Loop
from benchmarks.process import ServerProcess, running
from benchmarks.scenarios.scenario import Effort, Figures, Measure, Scenario
from benchmarks.targets.quizzle import Quizzle
from benchmarks.targets.quizzle_server import WQ, environment

STARTS = 5

_READY = Measure("launch to the first reply, s", limit=1)


@contextmanager
def timed_start(loop: Loop, launch: AbstractContextManager[ServerProcess]) -> Iterator[tuple[ServerProcess, float]]:
    """The server, and the seconds until it answered a `ping`."""
    began = time.perf_counter()
    with launch as server:
        Client(loop, server.port).ask("ping")
        yield server, time.perf_counter() - began


def _start(translator_url: str) -> float:
    with TemporaryDirectory(prefix="wq-benchmark-") as name, Loop() as loop:
        settings = environment(Path(name), {"translator_url": translator_url})
        with timed_start(loop, running([*WQ, "serve"], settings, Path(name), Quizzle.ready)) as (_, seconds):
            return seconds


def _run(effort: Effort) -> Figures:
    with socket.create_server((HOST, 0)) as translator:
        url = f"http://{HOST}:{translator.getsockname()[1]}/get"
        _start(url)  # This one compiles the modules, as installing does.
        seconds = median(_start(url) for _ in range(STARTS))
        if select.select([translator], [], [], 0)[0]:
            raise Failure("the server called the translator as it started")
    return {_READY: seconds}


START = Scenario("start", f"an empty server with default settings, {STARTS} times", [_READY], {Quizzle.name: _run})
