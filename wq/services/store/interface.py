"""What the services need from durable storage."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import ClassVar, Protocol, TypeVar

from wq.domain.accounts import Account, Token
from wq.domain.results import Result


class Document(Protocol):
    """Data that is read and written whole, and only on demand."""

    kind: ClassVar[str]


D = TypeVar("D", bound=Document)


class CannotOpenStore(Exception):
    """The message says, in one line, what is wrong and where."""


class Store(Protocol):
    """Whole operations. A change returns once it is on disk, and readers see it only from then on.

    A change that cannot be written, or that breaks a rule, raises a `Refusal` and changes nothing.
    Lookups take a nick in any case; changes take nicks as registered, and refuse others with `unknown_user`.
    """

    async def account(self, nick: str) -> Account | None: ...

    async def accounts(self, nicks: Iterable[str]) -> Sequence[Account]: ...

    async def create_account(
        self, nick: str, password_hash: str, created_by: str | None = None, classroom: str | None = None
    ) -> None:
        """Refuses with `nick_taken`."""

    async def count_accounts(self) -> int: ...

    async def find_accounts(self, text: str, most: int) -> Sequence[Account]:
        """Some whose nicks contain `text`, in any case."""

    async def delete_account(self, nick: str) -> None:
        """Also from others' friends, blocks and past games. The nick is then free, and starts with nothing."""

    async def set_banned(self, nick: str, banned: bool) -> None:
        """A ban ends the account's tokens."""

    async def remove_score(self, nick: str, game: str) -> None:
        """The totals of that game start again. Past games stay in the history."""

    async def backup(self, path: Path) -> None:
        """Refuses with `backup_failed`."""

    async def restore(self, path: Path, clear: Callable[[], None]) -> Path:
        """`clear` is called once the backup has proved sound, and again after. Returns where the old data went."""

    async def close(self) -> None:
        """Finish what was asked for."""

    async def set_teacher(self, nick: str, teacher: bool) -> None: ...

    async def join_class(self, nick: str, classroom: str) -> None:
        """Joining twice changes nothing. Refuses with `limit_reached`."""

    async def leave_class(self, nick: str, classroom: str) -> None: ...

    async def members(self, classroom: str) -> Sequence[Account]: ...

    async def set_password(self, nick: str, password_hash: str, token: Token | None) -> None:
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

    async def history(self, nick: str, count: int, *games: str, after: str | None = None) -> Sequence[Result]:
        """The player's latest results, of the named games or of all, newest first, back to the id `after`."""

    async def document(self, kind: type[D], key: str) -> D | None:
        """A copy of its own for the caller."""

    async def document_keys(self, kind: type[D]) -> Sequence[str]: ...

    async def update_document(self, kind: type[D], key: str, change: Callable[[D | None], D | None]) -> D | None:
        """Atomically replace a document by what `change` makes of it, off the reactor. None is no document."""

    async def translations(self, words: Iterable[str]) -> Mapping[str, Sequence[str]]:
        """What the translation service said of those `words` that it was asked about."""

    async def remember_translations(self, word: str, translations: Sequence[str]) -> None: ...
