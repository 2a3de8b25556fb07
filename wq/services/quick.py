"""Pairing whoever is waiting for a duel."""

from attrs import define, field
from twisted.internet.interfaces import IReactorTime

from wq.domain.accounts import Account
from wq.domain.commands import Quick
from wq.domain.replies import Queued
from wq.domain.school.pupils import is_blocked, may_meet
from wq.domain.words import Selection
from wq.services.duels import Duels
from wq.services.library import Source
from wq.services.lookups import own_account
from wq.services.matches import Matches
from wq.services.players import Players
from wq.services.session import Session, handles
from wq.services.store.interface import Store
from wq.services.timeouts import Timeout

PATIENCE_SECONDS = 10.0


@define
class _Waiter:
    account: Account
    source: Source
    timeout: Timeout = field(init=False)


class QuickMatches:
    """Two are paired if they want the same words and may meet. The bot takes whoever is left waiting."""

    def __init__(self, clock: IReactorTime, store: Store, players: Players, matches: Matches, duels: Duels) -> None:
        self._clock, self._store, self._matches, self._duels = clock, store, matches, duels
        self._waiting: dict[str, _Waiter] = {}
        players.on_departure.append(self.cancel)
        matches.on_busy.append(self.cancel)

    @handles(Quick)
    async def quick(self, session: Session, command: Quick) -> Queued:
        wanted = Selection(command.level, command.topic, command.list, command.reverse)
        source = await self._duels.source(await own_account(self._store, session), wanted)
        account = await own_account(self._store, session)
        self._matches.require_free(account.nick)
        self.cancel(account.nick)
        for other in self._waiting.values():
            if (
                other.source.selection == source.selection
                and may_meet(account, other.account)
                and not is_blocked(account, other.account)
            ):
                self._duels.start(other.account.nick, account.nick, source)
                return Queued(0)
        self._waiting[account.nick] = waiter = _Waiter(account, source)
        waiter.timeout = Timeout(
            self._clock, PATIENCE_SECONDS, lambda: self._duels.start_with_bot(account.nick, source, "average")
        )
        return Queued(PATIENCE_SECONDS)

    def cancel(self, nick: str) -> bool:
        waiter = self._waiting.pop(nick, None)
        if waiter is not None:
            waiter.timeout.stop()
        return waiter is not None
