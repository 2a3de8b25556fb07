"""Choosing a match's words, each with at least one translation."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from random import Random

from attrs import frozen
from twisted.internet.interfaces import IReactorTime

from wq.domain.refusal import Refusal
from wq.domain.words import Entry
from wq.services.translation import DEADLINE_SECONDS, Translator

MOST_SPARES = 15

Shape = Callable[[Entry], Entry | None]
"""How an entry is put to the player, or None to pass it over."""


@frozen
class Dealer:
    _clock: IReactorTime
    _random: Random
    _translator: Translator | None

    async def deal(self, pool: Sequence[Entry], count: int, shape: Shape = lambda entry: entry) -> list[Entry]:
        """Refuses with `too_few_words`."""
        dealt = await self.draw(pool, count, shape) if len(pool) >= count else []
        if len(dealt) < count:
            raise Refusal("too_few_words", needed=count)
        return dealt

    async def draw(self, pool: Sequence[Entry], count: int, shape: Shape) -> list[Entry]:
        """Up to `count`, no two of which ask for the same word."""
        deadline = self._clock.seconds() + DEADLINE_SECONDS
        undealt = self._shuffled(pool)
        dealt: dict[str, Entry] = {}
        spares = 0
        while len(dealt) < count and (drawn := list(islice(undealt, count - len(dealt) + spares))):
            # Each round costs a wait, so after a miss draw ever more, within reason while it costs quota too.
            spares = 2 * spares + 1
            if self._translator is not None:
                drawn = await self._translator.extend(drawn, deadline)
                if self._translator.can_ask(deadline):
                    spares = min(spares, MOST_SPARES)
            for entry in drawn:
                if entry.translations and (asked := shape(entry)):
                    dealt[asked.word] = asked
        return list(dealt.values())[:count]

    async def translated(self, entries: Sequence[Entry]) -> Sequence[Entry]:
        """Words that were chosen elsewhere, accepting all that they would if dealt."""
        if self._translator is None:
            return entries
        return await self._translator.extend(entries, self._clock.seconds() + DEADLINE_SECONDS)

    def _shuffled(self, pool: Sequence[Entry]) -> Iterator[Entry]:
        """Fisher-Yates, paying only for the entries that are drawn."""
        moved: dict[int, int] = {}
        for left in range(len(pool), 0, -1):
            position = int(self._random.random() * left)
            yield pool[moved.get(position, position)]
            moved[position] = moved.get(left - 1, left - 1)
