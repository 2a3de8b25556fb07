"""Setting a duel up: its players are seated at once, and it starts when its words are ready."""

from collections.abc import Callable

from attrs import frozen
from twisted.internet.defer import Deferred
from twisted.logger import Logger

from wq.domain.duel import Duel, DuelRules
from wq.domain.refusal import Refusal
from wq.domain.terms import Level
from wq.domain.words import Selection
from wq.services.dealer import Dealer
from wq.services.ids import new_id
from wq.services.library import Library
from wq.services.matches import Match, Matches

_log = Logger()


@frozen
class Duels:
    _matches: Matches
    _library: Library
    _dealer: Dealer
    _rules: DuelRules

    def selection(self, level: Level | None, topic: str | None) -> Selection:
        return self._library.selection(level, topic, self._rules.words)

    def start(self, first: str, second: str, selection: Selection, on_failure: Callable[[], None]) -> None:
        duel = Duel(new_id(), self._rules, first, second, selection)
        Deferred.fromCoroutine(self._deal(self._matches.open(duel), duel, selection, on_failure))

    async def _deal(self, match: Match, duel: Duel, selection: Selection, on_failure: Callable[[], None]) -> None:
        try:
            entries = await self._dealer.deal(self._library.entries(selection), self._rules.words)
        except Refusal as refusal:
            code = refusal.code
        except Exception:
            _log.failure("Dealing failed")
            code = "internal_error"
        else:
            self._matches.advance(match, lambda now: duel.start(entries, now))
            return
        on_failure()
        self._matches.abort(match, code)
