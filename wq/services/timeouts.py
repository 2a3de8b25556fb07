"""Deadlines as Deferred timeouts."""

from collections.abc import Callable
from typing import TypeVarTuple

from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorTime

A = TypeVarTuple("A")


class Timeout(Deferred[object]):
    """Calls `on_expiry` after `seconds`, unless stopped first."""

    def __init__(self, clock: IReactorTime, seconds: float, on_expiry: Callable[[*A], object], *arguments: *A) -> None:
        # Cancelled with a plain result, since making a Failure costs more than all the rest.
        super().__init__(Timeout.stop)  # type: ignore[arg-type]
        self._on_expiry: Callable[..., object] = on_expiry
        self._arguments: tuple[object, ...] = arguments
        self.addTimeout(max(0.0, seconds), clock, self._expired)

    def stop(self) -> None:
        if not self.called:
            self.callback(None)
        self._arguments = ()  # They often hold this timeout, and a cycle would wait for the garbage collector.

    def _expired(self, _result: object, _seconds: float) -> None:
        self._on_expiry(*self._arguments)
