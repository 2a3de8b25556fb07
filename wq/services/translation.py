"""Asking the translation service as little, and waiting for it as briefly, as possible."""

from collections import deque
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress

from twisted.internet import defer
from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorTime
from twisted.logger import Logger

from wq.domain.refusal import Refusal
from wq.domain.words import ITALIAN_ENGLISH, Entry, Languages
from wq.services.store.interface import Store

DEADLINE_SECONDS = 2.0
REST_SECONDS = 60.0
MOST_AT_ONCE = 64

_log = Logger()


class ServiceFailed(Exception):
    """The service gave no usable reply, and should be left alone for `rest` seconds."""

    def __init__(self, problem: str, rest: float = REST_SECONDS) -> None:
        super().__init__(problem)
        self.rest = rest


def question(word: str, languages: Languages) -> str:
    """What the service is asked and the cache is keyed by: the word, and after a tab any pair but the usual."""
    return word if languages == ITALIAN_ENGLISH else f"{word}\t{'|'.join(languages)}"


class Translator:
    """`ask` returns the translations for a `question`, perhaps none. Either way the word is never asked about again."""

    def __init__(self, clock: IReactorTime, store: Store, ask: Callable[[str], Awaitable[Sequence[str]]]) -> None:
        self._clock, self._store, self._ask = clock, store, ask
        self._queue: deque[str] = deque()
        self._workers = 0
        self._waiting: dict[str, list[Deferred[Sequence[str]]]] = {}
        self._unsaved: dict[str, Sequence[str]] = {}
        self._resting_until = 0.0

    def can_ask(self, deadline: float) -> bool:
        return self._resting_until <= self._clock.seconds() < deadline

    async def extend(self, entries: Sequence[Entry], deadline: float) -> list[Entry]:
        """`entries` with whatever the cache, and the service by `deadline`, can add to them."""
        questions = {entry.word: question(entry.word, entry.languages) for entry in entries if not entry.final}
        known = {**self._unsaved, **await self._store.translations(questions.values())}
        if self.can_ask(deadline):
            lookups = {each: self._look_up(each, deadline) for each in questions.values() if each not in known}
            for each, lookup in lookups.items():
                with suppress(defer.TimeoutError):
                    known[each] = await lookup
        learned = {word: known[each] for word, each in questions.items() if known.get(each)}
        return [entry.extended(learned[entry.word]) if entry.word in learned else entry for entry in entries]

    def _look_up(self, word: str, deadline: float) -> Deferred[Sequence[str]]:
        """Duels that want the same word share one request."""
        lookup: Deferred[Sequence[str]] = Deferred()
        lookup.addTimeout(max(0.0, deadline - self._clock.seconds()), self._clock)
        waiting = self._waiting.setdefault(word, [])
        waiting.append(lookup)
        if len(waiting) == 1:
            self._queue.append(word)
            if self._workers < MOST_AT_ONCE:
                Deferred.fromCoroutine(self._work())
        return lookup

    async def _work(self) -> None:
        """A loop, because a semaphore recurses once for each waiter that has nothing left to do."""
        self._workers += 1
        while self._queue:
            word = self._queue.popleft()
            translations = await self._request(word) if self._is_worth_asking(word) else None
            if translations is not None:
                Deferred.fromCoroutine(self._remember(word, translations))
            for lookup in self._waiting.pop(word):
                if not lookup.called:
                    lookup.callback(translations or ())
        self._workers -= 1

    def _is_worth_asking(self, word: str) -> bool:
        return self._clock.seconds() >= self._resting_until and not all(each.called for each in self._waiting[word])

    async def _remember(self, word: str, translations: Sequence[str]) -> None:
        self._unsaved[word] = translations
        with suppress(Refusal):  # The store has logged it, and a cache can do without.
            await self._store.remember_translations(word, translations)
        self._unsaved.pop(word, None)

    async def _request(self, word: str) -> Sequence[str] | None:
        async def ask() -> Sequence[str]:
            return await self._ask(word)

        # The timeout surrounds the whole call, since treq's own does not cover reading the body.
        request = Deferred.fromCoroutine(ask()).addTimeout(DEADLINE_SECONDS, self._clock, self._too_slow)
        try:
            return await request
        except Exception as error:
            self._rest(error)
            return None

    def _too_slow(self, _failure: object, seconds: float) -> Sequence[str]:
        raise ServiceFailed(f"no reply in {seconds:g} s")

    def _rest(self, error: Exception) -> None:
        now = self._clock.seconds()
        rest = error.rest if isinstance(error, ServiceFailed) else REST_SECONDS
        if now >= self._resting_until:
            _log.warn(
                "The translation service failed ({error!r}); playing without it for {rest:.0f} s",
                error=error,
                rest=rest,
            )
        self._resting_until = max(self._resting_until, now + rest)
