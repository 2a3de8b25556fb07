"""Slowing down whoever guesses passwords."""

import math
from collections import OrderedDict

from twisted.internet.interfaces import IReactorTime

from wq.domain.refusal import Refusal

FREE_ATTEMPTS = 5
LONGEST_WAIT_SECONDS = 30
FORGET_SECONDS = 900


class Guessing:
    """Counts by account and address together, so that failures elsewhere never lock the owner out."""

    def __init__(self, clock: IReactorTime) -> None:
        self._clock = clock
        self._attempts: OrderedDict[tuple[str, str], tuple[int, float]] = OrderedDict()

    def attempt(self, nick: str, address: str) -> None:
        """Counts before the password is checked, so that parallel guesses gain nothing."""
        now = self._clock.seconds()
        while self._attempts and next(iter(self._attempts.values()))[1] < now - FORGET_SECONDS:
            self._attempts.popitem(last=False)
        count, latest = self._attempts.get((nick, address), (0, now))
        if count >= FREE_ATTEMPTS and latest <= now:  # Or else the wall clock was set back.
            wait = latest + min(2 ** (count - FREE_ATTEMPTS), LONGEST_WAIT_SECONDS) - now
            if wait > 0:
                raise Refusal("rate_limited", "guessing", seconds=math.ceil(wait))
        self._attempts[nick, address] = count + 1, now
        self._attempts.move_to_end((nick, address))

    def succeeded(self, nick: str, address: str) -> None:
        self._attempts.pop((nick, address), None)
