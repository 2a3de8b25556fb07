"""Slowing down whoever guesses passwords, or makes accounts without end."""

from collections import OrderedDict
from collections.abc import Hashable

from attrs import Factory, define, frozen
from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorTime

from wq.domain.refusal import Refusal
from wq.services.session import Session

QUEUE_SECONDS = 30
"""A long queue moves faster, so as to pass in about this time."""

FORGET_SECONDS = 900


@frozen
class Pace:
    """After `free` attempts, the gap between two doubles from a quarter of a second up to `gap_seconds`."""

    free: int
    gap_seconds: float
    least_gap_seconds: float

    def gap(self, attempts: int, waiting: int) -> float:
        if attempts < self.free:
            return 0
        doubled = 2.0 ** min(attempts - self.free, 16) / 4
        return min(doubled, self.gap_seconds, max(self.least_gap_seconds, QUEUE_SECONDS / waiting))


GUESSES = Pace(free=5, gap_seconds=2.0, least_gap_seconds=0.1)
SIGN_UPS = Pace(free=1000, gap_seconds=1.0, least_gap_seconds=1.0)


@define
class _Lane:
    attempts: int = 0
    latest: float = 0.0
    waiting: list[tuple[Session, Deferred[None]]] = Factory(list)


class Turnstile:
    """Attempts wait their turn. Refusing any would let someone at the same address lock the owner out."""

    def __init__(self, clock: IReactorTime, pace: Pace) -> None:
        self._clock, self._pace = clock, pace
        self._lanes: OrderedDict[Hashable, _Lane] = OrderedDict()

    async def attempt(self, key: Hashable, session: Session) -> None:
        """Counts before the attempt is made, so that parallel ones gain nothing. Who hangs up loses their place."""
        lane = self._lane(key)
        turn: Deferred[None] = Deferred()
        lane.waiting.append((session, turn))
        if len(lane.waiting) == 1:
            self._call_next(lane)
        await turn

    def forget(self, key: Hashable) -> None:
        if lane := self._lanes.get(key):
            lane.attempts = 0

    def _lane(self, key: Hashable) -> _Lane:
        lanes, long_ago = self._lanes, self._clock.seconds() - FORGET_SECONDS
        while lanes and (oldest := next(iter(lanes.values()))).latest < long_ago and not oldest.waiting:
            lanes.popitem(last=False)
        lanes[key] = lanes.pop(key, _Lane())
        return lanes[key]

    def _call_next(self, lane: _Lane) -> None:
        elapsed = max(0.0, self._clock.seconds() - lane.latest)  # The wall clock can be set back.
        wait = self._pace.gap(lane.attempts, len(lane.waiting)) - elapsed
        if wait > 0:
            self._clock.callLater(wait, self._let_one_in, lane)
        else:
            self._let_one_in(lane)

    def _let_one_in(self, lane: _Lane) -> None:
        gone = [turn for session, turn in lane.waiting if session.is_closing]
        lane.waiting = [(session, turn) for session, turn in lane.waiting if not session.is_closing]
        if lane.waiting:
            _, admitted = lane.waiting.pop(0)
            lane.attempts, lane.latest = lane.attempts + 1, self._clock.seconds()
            if lane.waiting:
                self._clock.callLater(self._pace.gap(lane.attempts, len(lane.waiting)), self._let_one_in, lane)
            admitted.callback(None)
        for turn in gone:
            turn.errback(Refusal("not_logged_in"))
