"""How quick `wq play` is, as seen from a pseudo-terminal."""

import os
import re
import select
import subprocess
import sys
import termios
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

import psutil

from benchmarks.failure import Failure
from benchmarks.load.loop import HOST
from benchmarks.scenarios.scenario import Effort, Figures, Measure, Scenario
from benchmarks.targets.quizzle import Quizzle
from benchmarks.targets.quizzle_server import serve

KEYS = 100
_KEY_GAP_SECONDS = 0.021  # Out of step with the frames.
_PATIENCE_SECONDS = 30

_LAUNCH = Measure("launch to first screen, ms", limit=500)
_FORM, _FORM_WORST = Measure("key to screen in a form, median ms"), Measure("key to screen in a form, p99 ms")
_ROUND, _ROUND_WORST = Measure("key to screen in a round, median ms"), Measure("key to screen in a round, p99 ms")
_IDLE_BUSY, _ROUND_BUSY = Measure("client's core busy at home, %"), Measure("client's core busy in a round, %")


class _Terminal:
    def __init__(self, master: int, pid: int) -> None:
        self._master, self._process = master, psutil.Process(pid)

    def answer(self, keys: str, expected: str) -> float:
        """Type, and return the milliseconds until the output matches."""
        output, start = b"", time.perf_counter()
        os.write(self._master, keys.encode())
        while not re.search(expected.encode(), output):
            left = start + _PATIENCE_SECONDS - time.perf_counter()
            if left <= 0 or not select.select([self._master], [], [], left)[0]:
                raise Failure(f"wq play did not show {expected!r}, but {output[-2000:]!r}")
            output += os.read(self._master, 2**16)
        return (time.perf_counter() - start) * 1000

    def rest(self, seconds: float) -> None:
        end = time.perf_counter() + seconds
        while (left := end - time.perf_counter()) > 0:
            if select.select([self._master], [], [], left)[0]:
                os.read(self._master, 2**16)

    def delays(self, key: str, shown: str) -> list[float]:
        """Backspace follows each key, so that the next changes the screen too."""
        delays = []
        for _ in range(KEYS):
            delays.append(self.answer(key, shown))
            os.write(self._master, b"\x7f")
            self.rest(_KEY_GAP_SECONDS)
        return delays

    def busy(self, seconds: float) -> float:
        self._process.cpu_percent()
        self.rest(seconds)
        return self._process.cpu_percent()


@contextmanager
def _playing(folder: Path, port: int) -> Iterator[_Terminal]:
    master, slave = os.openpty()
    termios.tcsetwinsize(master, (24, 80))
    environment = {"HOME": str(folder), "TERM": "xterm", "LANG": "C.UTF-8", "PYTHONPYCACHEPREFIX": str(folder)}
    command = [sys.executable, "-m", "wq", "play", f"{HOST}:{port}", "--pyro-port", "0"]
    child = subprocess.Popen(command, env=environment, stdin=slave, stdout=slave, stderr=slave)
    try:
        yield _Terminal(master, child.pid)
    finally:
        child.kill()
        child.wait()
        os.close(master)
        os.close(slave)


def _launch(folder: Path, port: int) -> float:
    start = time.perf_counter()
    with _playing(folder, port) as terminal:
        terminal.answer("", "Ctrl-C")
        return (time.perf_counter() - start) * 1000


def _run(effort: Effort) -> Figures:
    with TemporaryDirectory(prefix="wq-benchmark-") as name, serve(Path(name), r"telnet \S+ (\d+)\n", {}) as server:
        _launch(Path(name), server.port)  # This one compiles the modules, as installing does.
        launch = median(_launch(Path(name), server.port) for _ in range(5))
        with _playing(Path(name), server.port) as terminal:
            terminal.answer("", "New here")
            terminal.rest(0.5)
            terminal.answer("\x1bOQanna\rsecret\rsecret\r", "not played")
            terminal.rest(0.5)
            idle = terminal.busy(effort.seconds)
            terminal.answer("a", "Nick")
            form = terminal.delays("ж", "ж")
            terminal.answer("\x1b", "dungeon")
            terminal.answer("ts", "ready")
            terminal.answer("\r", "Score")
            terminal.rest(2)
            in_round, busy = terminal.delays("ж", "✗"), terminal.busy(min(effort.seconds, 5))
    return {
        _LAUNCH: launch,
        _FORM: median(form),
        _FORM_WORST: quantiles(form, n=100, method="inclusive")[-1],
        _ROUND: median(in_round),
        _ROUND_WORST: quantiles(in_round, n=100, method="inclusive")[-1],
        _IDLE_BUSY: idle,
        _ROUND_BUSY: busy,
    }


TERMINAL = Scenario(
    "terminal",
    f"wq play at 80 x 24: {KEYS} keys in a form, and {KEYS} among moving words",
    [_LAUNCH, _FORM, _FORM_WORST, _ROUND, _ROUND_WORST, _IDLE_BUSY, _ROUND_BUSY],
    {Quizzle.name: _run},
)
