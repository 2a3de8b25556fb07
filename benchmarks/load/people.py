"""Duellists who take their time, and play again."""

import time
from functools import partial
from random import Random

from benchmarks.load.crowd import Crowd, Pair
from benchmarks.load.duellist import Duellist
from benchmarks.load.schedule import Schedule

THINKING_SECONDS = 3.0
"""On average, before an answer and between duels."""


class People:
    """Takes over a crowd whose duels have just started, and notes how long each verdict takes."""

    def __init__(self, crowd: Crowd) -> None:
        self._loop, self._random = crowd.loop, Random(0)
        self.schedule = Schedule(crowd.loop)
        self._sent_at: dict[Duellist, float] = {}
        self._verdicts: list[tuple[float, float]] = []
        self._spread(crowd)
        crowd.set_turn(self._think)
        for pair in crowd.pairs:
            pair.on_free = self._rest
        for duellist in crowd.duellists:
            duellist.on_last_verdict = self._judged
            self.schedule.after(self._pause() * self._random.random(), partial(self._answer, duellist))

    def latencies(self, start: float, end: float) -> list[float]:
        """In seconds and in order, of the answers that were sent between two times."""
        self._loop.wait("verdicts", lambda: not self._sent_at)
        return sorted(latency for sent_at, latency in self._verdicts if start <= sent_at <= end)

    def _spread(self, crowd: Crowd) -> None:
        """Some pairs get a head start, so that duels end at a steady rate from the first second."""
        for number, pair in enumerate(crowd.pairs):
            for _ in range(number % pair.duellists[0].words_left):
                crowd.waiting.clear()
                for duellist in pair.duellists:
                    duellist.answer()
                self._loop.wait("verdicts", lambda: len(crowd.waiting) == 2)

    def _think(self, duellist: Duellist) -> None:
        if duellist in self._sent_at:
            self._judged(duellist)
        self.schedule.after(self._pause(), partial(self._answer, duellist))

    def _answer(self, duellist: Duellist) -> None:
        self._sent_at[duellist] = time.perf_counter()
        duellist.answer()

    def _judged(self, duellist: Duellist) -> None:
        sent_at = self._sent_at.pop(duellist)
        self._verdicts.append((sent_at, time.perf_counter() - sent_at))

    def _rest(self, pair: Pair) -> None:
        self.schedule.after(self._pause(), pair.start_duel)

    def _pause(self) -> float:
        return THINKING_SECONDS * self._random.uniform(0.5, 1.5)
