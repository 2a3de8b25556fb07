"""What the JSON store keeps in memory."""

from operator import attrgetter
from typing import Any

from attrs import Factory, define, evolve, frozen

from wq.domain.accounts import Account
from wq.domain.nicks import nick_key


@frozen(repr=False)
class StoredAccount(Account):
    """`last_game` is the offset of the player's newest line in the history, which links to the one before."""

    last_game: int | None = None
    last_ended: float = 0.0


@define(repr=False)
class State:
    """Values are replaced, never changed, so a shallow copy is a consistent snapshot."""

    accounts: dict[str, StoredAccount] = Factory(dict)
    translations: dict[str, tuple[str, ...]] = Factory(dict)
    history_size: int = 0
    members: dict[str, set[str]] = Factory(dict)
    """An index of the accounts' `classes`."""

    referring: set[str] = Factory(set)
    """The nicks of accounts that name another one in `blocked` or `created_by`, or once did."""

    has_leftovers: bool = False
    """The snapshot or a journal still has an account that was deleted."""

    def __attrs_post_init__(self) -> None:
        self.referring.update(each.nick for each in self.accounts.values() if each.blocked or each.created_by)
        for account in filter(attrgetter("classes"), self.accounts.values()):
            for classroom in account.classes:
                self.members.setdefault(classroom, set()).add(account.nick)

    def __getitem__(self, nick: str) -> StoredAccount:
        return self.accounts[nick_key(nick)]

    def is_registered(self, nick: str) -> bool:
        """In exactly this spelling."""
        account = self.accounts.get(nick_key(nick))
        return account is not None and account.nick == nick

    def update(self, nick: str, **fields: Any) -> None:
        key = nick_key(nick)
        self.accounts[key] = evolve(self.accounts[key], **fields)

    def set_membership(self, nick: str, classroom: str, is_member: bool) -> None:
        others = tuple(each for each in self[nick].classes if each != classroom)
        self.update(nick, classes=(*others, classroom) if is_member else others)
        members = self.members.setdefault(classroom, set())
        (members.add if is_member else members.discard)(nick)
        if not members:
            del self.members[classroom]
