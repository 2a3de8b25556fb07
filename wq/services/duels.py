"""Setting a duel up: its players are seated at once, and it starts when its words are ready."""

from collections.abc import Callable
from random import Random

from attrs import frozen
from twisted.internet.defer import Deferred
from twisted.logger import Logger

from wq.domain.accounts import Account
from wq.domain.bots import BotDuel
from wq.domain.duel import Duel, DuelRules
from wq.domain.refusal import Refusal
from wq.domain.terms import Strength
from wq.domain.words import Selection
from wq.services.dealer import Dealer
from wq.services.ids import new_id
from wq.services.library import Library, Source
from wq.services.matches import Match, Matches

_log = Logger()


@frozen
class Duels:
    _random: Random
    _matches: Matches
    _library: Library
    _dealer: Dealer
    _rules: DuelRules

    async def source(self, account: Account, wanted: Selection) -> Source:
        return await self._library.source(account, wanted, self._rules.words)

    def start(
        self, first: str, second: str, source: Source, is_open: bool, on_failure: Callable[[], None] | None = None
    ) -> None:
        duel = Duel(new_id(), self._rules, first, second, source.selection)
        duel.is_open = is_open
        self._open(duel, source, on_failure)

    def start_with_bot(self, nick: str, source: Source, strength: Strength) -> None:
        self._open(BotDuel(new_id(), self._rules, nick, source.selection, strength, self._random), source, None)

    def _open(self, duel: Duel, source: Source, on_failure: Callable[[], None] | None) -> None:
        Deferred.fromCoroutine(self._deal(self._matches.open(duel), duel, source, on_failure))

    async def _deal(self, match: Match, duel: Duel, source: Source, on_failure: Callable[[], None] | None) -> None:
        try:
            entries = await self._dealer.deal(source.pool, self._rules.words, source.as_asked)
        except Refusal as refusal:
            code = refusal.code
        except Exception:
            _log.failure("Dealing failed")
            code = "internal_error"
        else:
            self._matches.advance(match, lambda now: duel.start(entries, now))
            return
        if on_failure:
            on_failure()
        self._matches.abort(match, code)
