"""Deadlines as Deferred timeouts."""

from collections.abc import Callable

from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorTime


class Timeout:
    """Calls `on_expiry` after `seconds`, unless stopped first."""

    __slots__ = ("_waiting",)

    def __init__(self, clock: IReactorTime, seconds: float, on_expiry: Callable[[], object]) -> None:
        self._waiting: Deferred[object] = Deferred()
        self._waiting.addTimeout(max(0.0, seconds), clock, lambda _failure, _seconds: on_expiry())

    def stop(self) -> None:
        if not self._waiting.called:
            self._waiting.callback(None)
