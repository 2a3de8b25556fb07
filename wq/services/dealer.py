"""Choosing a match's words, each with at least one translation."""

from collections.abc import Iterator, Sequence
from itertools import islice
from random import Random

from attrs import frozen
from twisted.internet.interfaces import IReactorTime

from wq.domain.refusal import Refusal
from wq.domain.words import Entry
from wq.services.translation import DEADLINE_SECONDS, Translator


@frozen
class Dealer:
    _clock: IReactorTime
    _random: Random
    _translator: Translator | None

    async def deal(self, pool: Sequence[Entry], count: int) -> list[Entry]:
        """Refuses with `too_few_words`."""
        if len(pool) < count:
            raise Refusal("too_few_words", needed=count)
        deadline = self._clock.seconds() + DEADLINE_SECONDS
        undealt = self._shuffled(pool)
        dealt: list[Entry] = []
        while len(dealt) < count:
            drawn = list(islice(undealt, count - len(dealt)))
            if not drawn:
                raise Refusal("too_few_words", needed=count)
            if self._translator is not None:
                drawn = await self._translator.extend(drawn, deadline)
            dealt += [entry for entry in drawn if entry.translations]
            if len(dealt) < count and not (self._translator and self._translator.can_ask(deadline)):
                return dealt + await self._already_known(pool, dealt, count)
        return dealt

    async def _already_known(self, pool: Sequence[Entry], dealt: list[Entry], count: int) -> list[Entry]:
        """The rest of a deal in one pass, because most of a bare list may be unusable."""
        bare = [entry.word for entry in pool if not entry.translations]
        cached = await self._translator.cached(bare) if self._translator else {}
        taken = {entry.word for entry in dealt}
        usable = [entry for entry in pool if (entry.translations or cached.get(entry.word))]
        usable = [entry for entry in usable if entry.word not in taken]
        if len(dealt) + len(usable) < count:
            raise Refusal("too_few_words", needed=count)
        drawn = self._random.sample(usable, count - len(dealt))
        return [entry.extended(cached.get(entry.word, ())) for entry in drawn]

    def _shuffled(self, pool: Sequence[Entry]) -> Iterator[Entry]:
        """Fisher-Yates, paying only for the entries that are drawn."""
        moved: dict[int, int] = {}
        for left in range(len(pool), 0, -1):
            position = int(self._random.random() * left)
            yield pool[moved.get(position, position)]
            moved[position] = moved.get(left - 1, left - 1)
