"""Reaching a teacher's desk, which is theirs alone."""

from collections.abc import Callable

from attrs import frozen

from wq.domain.accounts import Account
from wq.domain.refusal import Refusal
from wq.domain.school.desk import Desk
from wq.services.store.interface import Store


@frozen
class Desks:
    """Every teaching command starts here, from the nick of whoever gave it, so none can name another's class."""

    _store: Store

    async def teacher(self, nick: str) -> Account:
        account = await self._store.account(nick)
        if account is None or not account.teacher:
            raise Refusal("not_teacher")
        return account

    async def read(self, nick: str) -> Desk:
        await self.teacher(nick)
        return await self._store.document(Desk, nick) or Desk()

    async def change(self, nick: str, edit: Callable[[Desk], object]) -> Desk:
        """`edit` changes the desk in place, off the reactor. If it refuses, nothing is saved."""

        def edited(stored: Desk | None) -> Desk:
            desk = stored or Desk()
            edit(desk)
            return desk

        await self.teacher(nick)
        return await self._store.update_document(Desk, nick, edited) or Desk()
