"""Handing a player their data, and erasing it."""

from typing import Any

import msgspec
from attrs import frozen
from twisted.logger import Logger

from wq.domain.accounts import Account
from wq.domain.commands import DeleteAccount, Export
from wq.domain.practice.deck import Deck
from wq.domain.refusal import require_within
from wq.domain.replies import OK, Exported, Reply
from wq.domain.results import Result
from wq.domain.school.desk import Desk, teacher_of
from wq.services.accounts import Accounts
from wq.services.lookups import own_account
from wq.services.matches import Matches
from wq.services.reach import Reach
from wq.services.school.classes import Classes
from wq.services.school.lists import OwnLists
from wq.services.session import Session, handles
from wq.services.store.interface import Store

GAMES_A_PAGE = 200
MOST_PAGES = 500

_log = Logger()


@frozen
class Privacy:
    _store: Store
    _reach: Reach
    _matches: Matches
    _accounts: Accounts
    _classes: Classes
    _lists: OwnLists

    @handles(Export)
    async def export_own(self, session: Session, command: Export) -> Exported:
        page = require_within("page", command.page, 1, MOST_PAGES)
        return await self.export(await own_account(self._store, session), (page - 1) * GAMES_A_PAGE, GAMES_A_PAGE)

    async def export(self, account: Account, skipped: int, count: int) -> Exported:
        """Without secrets, and without what other players typed."""
        nick, games = account.nick, await self._store.history(account.nick, skipped + count + 1)
        data: dict[str, Any] = {"games": [_as_seen_by(nick, game) for game in games[skipped : skipped + count]]}
        if not skipped:
            data |= {
                name: getattr(account, name)
                for name in ("nick", "friends", "blocked", "totals", "teacher", "created_by", "classes")
            }
            data |= {
                "practice": await self._store.document(Deck, nick),
                "teaching": await self._store.document(Desk, nick),
            }
        return Exported(msgspec.to_builtins(data), more=len(games) > skipped + count)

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
        self._matches.withdraw(nick)
        if (match := self._matches.match_of(nick)) is not None:
            self._matches.unseat(match, nick)
        self._reach.expel(nick, "account_deleted")
        if desk := await store.document(Desk, nick):
            for classroom in desk.classes.values():
                await self._classes.disband(nick, classroom)
            for own in desk.lists.values():
                await self._lists.discard(own.contents)
            await store.update_document(Desk, nick, lambda _: None)
        for teacher in set(map(teacher_of, account.classes)):
            await store.update_document(Desk, teacher, lambda desk: desk and desk.forgetting(nick))
        await store.update_document(Deck, nick, lambda _: None)
        await store.delete_account(nick)
        self._reach.expel(nick, "account_deleted")
        _log.info("An account was deleted")


def _as_seen_by(nick: str, game: Result) -> dict[str, Any]:
    duel = game.duel_of(nick)
    return {**msgspec.to_builtins(game.recap(nick)), "words": duel.review(nick) if duel else list(game.attempts(nick))}
