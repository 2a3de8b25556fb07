"""Pairing whoever is waiting for a duel."""

from attrs import Factory, frozen
from twisted.internet.interfaces import IReactorTime

from wq.domain.commands import Quick
from wq.domain.replies import Queued
from wq.domain.school.pupils import is_blocked, may_meet
from wq.domain.waiting import Waiting
from wq.domain.words import Selection
from wq.services.duels import Duels
from wq.services.lookups import own_account
from wq.services.matches import Matches
from wq.services.session import Session, handles
from wq.services.store.interface import Store

PATIENCE_SECONDS = 10.0


@frozen
class QuickMatches:
    """Two are paired if they want the same words and may meet. The bot takes whoever is left waiting."""

    _clock: IReactorTime
    _store: Store
    _matches: Matches
    _duels: Duels
    _waiting: dict[str, Selection] = Factory(dict)

    @handles(Quick)
    async def quick(self, session: Session, command: Quick) -> Queued:
        wanted = Selection(command.level, command.topic, command.list, command.reverse)
        source = await self._duels.source(await own_account(self._store, session), wanted)
        # Read afresh, since a block or a class may have come during the wait.
        others = await self._store.accounts(
            [nick for nick, words in self._waiting.items() if words == source.selection]
        )
        account = await own_account(self._store, session)
        nick = account.nick
        for other in others:
            is_waiting = other.nick != nick and self._waiting.get(other.nick) == source.selection
            if is_waiting and may_meet(account, other) and not is_blocked(account, other):
                self._duels.start(other.nick, nick, source, is_open=True)
                return Queued(0)
        waiting = Waiting(
            nick, self._clock.seconds() + PATIENCE_SECONDS, lambda: self._duels.start_with_bot(nick, source, "average")
        )
        self._matches.open(waiting, on_end=lambda: self._waiting.pop(nick))
        self._waiting[nick] = source.selection
        return Queued(PATIENCE_SECONDS)
