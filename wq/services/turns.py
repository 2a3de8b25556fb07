"""Long work on the reactor, in slices short enough that nobody notices."""

from collections.abc import AsyncIterator, Sequence
from typing import TypeVar

from twisted.internet.interfaces import IReactorTime
from twisted.internet.task import deferLater

T = TypeVar("T")


async def in_turns(clock: IReactorTime, items: Sequence[T], per_turn: int) -> AsyncIterator[T]:
    """A thread would not help: pure Python there takes the GIL from the reactor for 5 ms at a time."""
    for position, item in enumerate(items):
        if position and position % per_turn == 0:
            await deferLater(clock, 0)
        yield item
