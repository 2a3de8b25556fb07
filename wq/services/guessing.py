"""Slowing down whoever guesses passwords, or makes accounts without end."""

import math
from collections import OrderedDict
from collections.abc import Hashable

from attrs import frozen
from twisted.internet.interfaces import IReactorTime
from twisted.internet.task import deferLater

from wq.domain.refusal import Refusal

LONGEST_WAIT_SECONDS = 30
FORGET_SECONDS = 900


@frozen
class Pace:
    """After `free` attempts, the gap between two doubles from a quarter of a second up to `gap_seconds`."""

    free: int
    gap_seconds: float


GUESSES = Pace(free=5, gap_seconds=2.0)
SIGN_UPS = Pace(free=1000, gap_seconds=1.0)


class Turnstile:
    """Attempts wait their turn. Refusing them would let anyone at the same address lock the owner out."""

    def __init__(self, clock: IReactorTime, pace: Pace) -> None:
        self._clock, self._pace = clock, pace
        self._attempts: OrderedDict[Hashable, tuple[int, float]] = OrderedDict()

    async def attempt(self, key: Hashable) -> None:
        """Counts before the attempt is made, so that parallel ones gain nothing."""
        now, pace = self._clock.seconds(), self._pace
        while self._attempts and next(iter(self._attempts.values()))[1] < now - FORGET_SECONDS:
            self._attempts.popitem(last=False)
        count, latest = self._attempts.get(key, (0, now))
        gap = min(2 ** min(count - pace.free, 16) / 4, pace.gap_seconds) if count >= pace.free else 0
        # No turn is ever given that far ahead, so the wall clock was set back.
        wait = 0 if latest > now + LONGEST_WAIT_SECONDS else max(0.0, latest + gap - now)
        if wait > LONGEST_WAIT_SECONDS:
            raise Refusal("rate_limited", "attempts", seconds=math.ceil(wait))
        self._attempts[key] = count + 1, now + wait
        self._attempts.move_to_end(key)
        if wait:
            await deferLater(self._clock, wait)

    def forget(self, key: Hashable) -> None:
        self._attempts.pop(key, None)
