"""Doing things later."""

import heapq
import time
from collections.abc import Callable
from itertools import count

from benchmarks.load.loop import Loop


class Schedule:
    """Timers for a `Loop`."""

    def __init__(self, loop: Loop) -> None:
        self._loop, self._order = loop, count()
        self._timers: list[tuple[float, int, Callable[[], None]]] = []

    def after(self, seconds: float, action: Callable[[], None]) -> None:
        heapq.heappush(self._timers, (time.perf_counter() + seconds, next(self._order), action))

    def run_for(self, seconds: float) -> None:
        end = time.perf_counter() + seconds
        while (now := time.perf_counter()) < end:
            while self._timers and self._timers[0][0] <= now:
                heapq.heappop(self._timers)[2]()
            self._loop.turn(min(self._timers[0][0] if self._timers else end, end) - now)
