"""A server's process, and what it uses."""

import re
import subprocess
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import msgspec
import psutil
from attrs import define, frozen

from benchmarks.failure import Failure
from benchmarks.machine import on_server_core

_START_SECONDS = 60
_SHOWN_LOG = 3000
_PROCESS_CLOCK = 2
"""With a process id, it makes the clock id that clock_getcpuclockid(3) returns."""


@frozen
class Processes:
    """Counts all their threads and children."""

    pids: Sequence[int]

    def cpu_seconds(self) -> float:
        return sum(map(_cpu_seconds, self._family()))

    def resident_bytes(self) -> int:
        return sum(process.memory_info().rss for process in self._family())

    def _family(self) -> list[psutil.Process]:
        roots = map(psutil.Process, self.pids)
        return [process for root in roots for process in (root, *root.children(recursive=True))]


def _cpu_seconds(process: psutil.Process) -> float:
    """From the process's own clock, since /proc counts in hundredths of a second."""
    try:
        spent = process.cpu_times()
        return time.clock_gettime(~process.pid << 3 | _PROCESS_CLOCK) + spent.children_user + spent.children_system
    except (psutil.NoSuchProcess, OSError):  # It has just ended, and counts toward its parent.
        return 0


@frozen
class ServerProcess(Processes):
    port: int
    port_in: Callable[[str], int]
    """Finds another port in its output, by a pattern like `ready`."""


@define
class Meter:
    """Adds up the stretches that are spent `measuring`."""

    _server: Processes
    seconds: float = 0
    server_seconds: float = 0
    load_seconds: float = 0

    @contextmanager
    def measuring(self) -> Iterator[None]:
        server, load, wall = self._server.cpu_seconds(), time.process_time(), time.perf_counter()
        yield
        self.seconds += time.perf_counter() - wall
        self.load_seconds += time.process_time() - load
        self.server_seconds += self._server.cpu_seconds() - server


@contextmanager
def running(
    command: Sequence[str], environment: Mapping[str, str], folder: Path, ready: str
) -> Iterator[ServerProcess]:
    """The server is up once its output matches `ready`, whose group is the port. A `Failure` gains that output."""
    log = folder / "server.log"
    with log.open("wb") as output, on_server_core():
        child = subprocess.Popen(command, env=environment, stdin=subprocess.DEVNULL, stdout=output, stderr=output)
    try:
        yield ServerProcess([child.pid], _await_port(child, log, ready), partial(_await_port, child, log))
    except (Failure, OSError, msgspec.DecodeError) as error:
        said = log.read_text(errors="replace")[-_SHOWN_LOG:]
        raise Failure(f"{error}\nThe server's output:\n{said}") from error
    finally:
        child.kill()  # Its data is thrown away, so an orderly stop would only take longer.
        child.wait()


def _await_port(child: subprocess.Popen[bytes], log: Path, ready: str) -> int:
    deadline = time.monotonic() + _START_SECONDS
    while not (found := re.search(ready, log.read_text(errors="replace"))):
        if child.poll() is not None or time.monotonic() > deadline:
            raise Failure("the server did not start")
        time.sleep(0.005)
    return int(found[1])
