"""What the services need from durable storage."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Protocol

from wq.domain.accounts import Account, Token
from wq.domain.results import Result


class CannotOpenStore(Exception):
    """The message says, in one line, what is wrong and where."""


class Store(Protocol):
    """Whole operations. A change returns once it is on disk, and readers see it only from then on.

    A change that cannot be written, or that breaks a rule, raises a `Refusal` and changes nothing.
    Lookups take a nick in any case; changes take nicks as registered, and refuse others with `unknown_user`.
    """

    async def account(self, nick: str) -> Account | None: ...

    async def accounts(self, nicks: Iterable[str]) -> Sequence[Account]: ...

    async def create_account(self, nick: str, password_hash: str) -> None:
        """Refuses with `nick_taken`."""

    async def set_password(self, nick: str, password_hash: str, token: Token) -> None:
        """`token` takes the place of all others."""

    async def add_token(self, nick: str, token: Token) -> None:
        """The oldest makes room when there are too many."""

    async def remove_token(self, nick: str, digest: str) -> None: ...

    async def add_friendship(self, nick: str, other: str) -> None:
        """Refuses with `already_friends`, `blocked` or `limit_reached`."""

    async def remove_friendship(self, nick: str, other: str) -> None:
        """Refuses with `not_friends`."""

    async def block(self, nick: str, other: str) -> None:
        """Also ends their friendship. Refuses with `already_blocked` or `limit_reached`."""

    async def unblock(self, nick: str, other: str) -> None:
        """Refuses with `not_blocked`."""

    async def record_result(self, result: Result) -> None:
        """Credits every player at once. Recording the same result again changes nothing."""

    async def history(self, nick: str, count: int, game: str | None = None) -> Sequence[Result]:
        """The player's latest results, of one game or of all, newest first."""

    async def translations(self, words: Iterable[str]) -> Mapping[str, Sequence[str]]:
        """What the translation service said of those `words` that it was asked about."""

    async def remember_translations(self, word: str, translations: Sequence[str]) -> None: ...
