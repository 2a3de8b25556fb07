"""Handing a player their data, and erasing it."""

from contextlib import suppress
from typing import Any

import msgspec
from attrs import frozen
from twisted.internet.interfaces import IReactorTime
from twisted.logger import Logger

from wq.domain.accounts import Account
from wq.domain.commands import DeleteAccount, Export
from wq.domain.events import FriendRemoved
from wq.domain.practice.deck import Deck
from wq.domain.refusal import Refusal, require_within
from wq.domain.replies import OK, Exported, Reply
from wq.domain.results import Result
from wq.domain.school.desk import Desk
from wq.services.accounts import Accounts
from wq.services.lookups import own_account, require_no_round
from wq.services.matches import Matches
from wq.services.reach import Reach
from wq.services.school.classes import Classes
from wq.services.school.lists import OwnLists
from wq.services.session import Session, handles
from wq.services.store.interface import Store
from wq.services.turns import in_turns

GAMES_A_PAGE = 200
MOST_PAGES = 500

_log = Logger()


@frozen
class Privacy:
    _clock: IReactorTime
    _store: Store
    _reach: Reach
    _matches: Matches
    _accounts: Accounts
    _classes: Classes
    _lists: OwnLists

    @handles(Export)
    async def export_own(self, session: Session, command: Export) -> Exported:
        require_no_round(self._matches, session.nick)
        page = require_within("page", command.page, 1, MOST_PAGES)
        return await self.export(await own_account(self._store, session), (page - 1) * GAMES_A_PAGE, GAMES_A_PAGE)

    async def export(self, account: Account, skipped: int, count: int) -> Exported:
        """Without secrets, and without what other players typed."""
        nick, games = account.nick, await self._store.history(account.nick, skipped + count + 1)
        data: dict[str, Any] = {}
        if not skipped:
            data |= {
                name: getattr(account, name)
                for name in ("nick", "friends", "blocked", "totals", "teacher", "created_by", "classes", "banned")
            }
            data |= {
                "practice": await self._store.document(Deck, nick),
                "teaching": await self._store.document(Desk, nick),
            }
        page = in_turns(self._clock, games[skipped : skipped + count], GAMES_A_PAGE)
        data = msgspec.to_builtins(data) | {"games": [_as_seen_by(nick, game) async for game in page]}
        return Exported(data, more=len(games) > skipped + count)

    @handles(DeleteAccount)
    async def delete_own(self, session: Session, command: DeleteAccount) -> Reply:
        """Not in the middle of a game, since that would be a way out of its result."""
        account = await self._accounts.verified(session, session.nick, command.password)
        if self._matches.is_busy(account.nick):
            self._matches.require_free(account.nick)
        await self.delete(account)
        return OK

    async def delete(self, account: Account) -> None:
        """The account goes last, so that a deletion which was cut short can be run again."""
        nick, store = account.nick, self._store
        await self._reach.erase(nick)
        if desk := await store.document(Desk, nick):
            for classroom in desk.classes.values():
                await self._classes.disband(nick, classroom)
            for own in desk.lists.values():
                await self._lists.discard(own.contents)
            await store.update_document(Desk, nick, lambda _: None)
        await self._clear_from_desks(nick)
        await store.update_document(Deck, nick, lambda _: None)
        await store.delete_account(nick)
        with suppress(Refusal):  # They may have logged in again meanwhile. A node that is cut off looks for itself.
            await self._reach.erase(nick)
        self._reach.notify(account.friends, FriendRemoved(nick))
        _log.info("An account was deleted")

    async def _clear_from_desks(self, nick: str) -> None:
        """All of them, since a class also names those who were removed from it."""
        for teacher in await self._store.document_keys(Desk):
            desk = await self._store.document(Desk, teacher) or Desk()
            if any(nick in each.extra_time or nick in each.removed for each in desk.classes.values()):
                await self._store.update_document(Desk, teacher, lambda desk: desk and desk.forgetting(nick))


def _as_seen_by(nick: str, game: Result) -> dict[str, Any]:
    duel = game.duel_of(nick)
    words = duel.review(nick) if duel else list(game.attempts(nick))
    return {**msgspec.to_builtins(game.recap(nick)), "words": msgspec.to_builtins(words)}
