"""Carrying out the operator's actions. Each returns the text to print."""

from attrs import frozen

from wq.domain.nicks import checked_nick
from wq.domain.refusal import Refusal
from wq.services.admin import actions
from wq.services.school.pupils import PupilAccounts
from wq.services.store.interface import Store


@frozen
class Operator:
    _store: Store
    _pupils: PupilAccounts

    async def act(self, action: actions.Action) -> str:
        text: str = await getattr(self, "_" + str(action.__struct_config__.tag).replace("-", "_"))(action)
        return text

    async def _teacher(self, action: actions.Teacher) -> str:
        """A server that takes no sign-ups without a class's code needs its first teacher from somewhere."""
        account, created = await self._store.account(action.nick), ""
        if account is None and action.revoke:
            raise Refusal("unknown_user", nick=action.nick)
        nick = account.nick if account else checked_nick(action.nick)
        if account is None:
            password = await self._pupils.open_account(nick)
            created = f"There was no such account, so it was created with the password {password}\n"
        await self._store.set_teacher(nick, not action.revoke)
        return f"{created}{nick} is {'no longer' if action.revoke else 'now'} a teacher."
