"""The writes that are one change each, whichever store commits it."""

from abc import ABC, abstractmethod

from wq.domain.accounts import Token
from wq.services.store import changes


class Committing(ABC):
    @abstractmethod
    async def _commit(self, change: changes.Change) -> None: ...

    async def create_account(
        self, nick: str, password_hash: str, created_by: str | None = None, classroom: str | None = None
    ) -> None:
        await self._commit(changes.AccountCreated(nick, password_hash, created_by, classroom))

    async def set_banned(self, nick: str, banned: bool) -> None:
        await self._commit(changes.BanSet(nick, banned))

    async def remove_score(self, nick: str, game: str) -> None:
        await self._commit(changes.ScoreRemoved(nick, game))

    async def set_teacher(self, nick: str, teacher: bool) -> None:
        await self._commit(changes.TeacherSet(nick, teacher))

    async def join_class(self, nick: str, classroom: str) -> None:
        await self._commit(changes.MembershipSet(nick, classroom, True))

    async def leave_class(self, nick: str, classroom: str) -> None:
        await self._commit(changes.MembershipSet(nick, classroom, False))

    async def set_password(self, nick: str, password_hash: str, token: Token | None) -> None:
        await self._commit(changes.PasswordSet(nick, password_hash, token))

    async def add_token(self, nick: str, token: Token) -> None:
        await self._commit(changes.TokenAdded(nick, token))

    async def remove_token(self, nick: str, digest: str) -> None:
        await self._commit(changes.TokenRemoved(nick, digest))

    async def add_friendship(self, nick: str, other: str) -> None:
        await self._commit(changes.Befriended(nick, other))

    async def remove_friendship(self, nick: str, other: str) -> None:
        await self._commit(changes.Unfriended(nick, other))

    async def block(self, nick: str, other: str) -> None:
        await self._commit(changes.Blocked(nick, other))

    async def unblock(self, nick: str, other: str) -> None:
        await self._commit(changes.Unblocked(nick, other))
