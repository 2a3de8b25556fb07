"""The journal's entries, and what each does to the state.

A change is checked before it is written and again when it is applied, because an earlier one in the same
batch may have got there first. Replay takes the same decisions in the same order.
"""

from typing import ClassVar

from msgspec import Struct

from wq.domain.accounts import MOST_BLOCKED, MOST_FRIENDS, MOST_TOKENS, Token
from wq.domain.nicks import ERASED, nick_key
from wq.domain.refusal import Refusal
from wq.domain.results import Totals
from wq.domain.school.pupils import no_room_in_class
from wq.services.store.state import State, StoredAccount


class Change(Struct, tag_field="change", tag=True):
    is_solitary: ClassVar[bool] = False
    """Written in a batch of its own, because a result in the same one would carry totals from before it."""

    def nicks(self) -> list[str]:
        """The accounts that must exist."""
        return []

    def refusal(self, state: State) -> Refusal | None:
        return None

    def apply(self, state: State) -> None:
        raise NotImplementedError

    def attempt(self, state: State) -> Refusal | None:
        refusal = unknown_among(self.nicks(), state) or self.refusal(state)
        if refusal is None:
            self.apply(state)
        return refusal


class AccountCreated(Change):
    nick: str
    password_hash: str
    created_by: str | None = None
    classroom: str | None = None

    def refusal(self, state: State) -> Refusal | None:
        return Refusal("nick_taken", nick=self.nick) if nick_key(self.nick) in state.accounts else None

    def apply(self, state: State) -> None:
        state.accounts[nick_key(self.nick)] = StoredAccount(self.nick, self.password_hash, created_by=self.created_by)
        if self.created_by:
            state.referring.add(self.nick)
        if self.classroom:
            state.set_membership(self.nick, self.classroom, True)


class _OfAccount(Change):
    nick: str

    def nicks(self) -> list[str]:
        return [self.nick]


class PasswordSet(_OfAccount):
    password_hash: str
    token: Token | None

    def apply(self, state: State) -> None:
        state.update(self.nick, password_hash=self.password_hash, tokens=(self.token,) if self.token else ())


class TokenAdded(_OfAccount):
    token: Token

    def apply(self, state: State) -> None:
        state.update(self.nick, tokens=(*state[self.nick].tokens, self.token)[-MOST_TOKENS:])


class TokenRemoved(_OfAccount):
    digest: str

    def apply(self, state: State) -> None:
        kept = tuple(token for token in state[self.nick].tokens if token.digest != self.digest)
        state.update(self.nick, tokens=kept)


class TeacherSet(_OfAccount):
    teacher: bool

    def apply(self, state: State) -> None:
        state.update(self.nick, teacher=self.teacher)


class BanSet(_OfAccount):
    banned: bool

    def apply(self, state: State) -> None:
        state.update(self.nick, banned=self.banned, tokens=() if self.banned else state[self.nick].tokens)


class ScoreRemoved(_OfAccount):
    game: str
    is_solitary: ClassVar[bool] = True

    def apply(self, state: State) -> None:
        state.update(self.nick, totals=state[self.nick].totals.without(self.game))


class AccountDeleted(_OfAccount):
    is_solitary: ClassVar[bool] = True

    def apply(self, state: State) -> None:
        account = state[self.nick]
        for classroom in account.classes:
            state.set_membership(self.nick, classroom, False)
        for friend in account.friends:
            state.update(friend, friends=_without(state[friend].friends, self.nick))
        state.referring.discard(self.nick)
        for other in map(state.__getitem__, state.referring):
            if self.nick in other.blocked:
                state.update(other.nick, blocked=_without(other.blocked, self.nick))
            if other.created_by == self.nick:  # It stays a school account, but no namesake inherits it.
                state.update(other.nick, created_by=ERASED)
        del state.accounts[nick_key(self.nick)]
        state.has_leftovers = True


class MembershipSet(_OfAccount):
    classroom: str
    is_member: bool

    def refusal(self, state: State) -> Refusal | None:
        if not self.is_member:
            return None
        return no_room_in_class(state[self.nick], self.classroom, len(state.members.get(self.classroom, ())))

    def apply(self, state: State) -> None:
        state.set_membership(self.nick, self.classroom, self.is_member)


class _Relation(Change):
    nick: str
    other: str

    def nicks(self) -> list[str]:
        return [self.nick, self.other]

    def part(self, state: State) -> None:
        state.update(self.nick, friends=_without(state[self.nick].friends, self.other))
        state.update(self.other, friends=_without(state[self.other].friends, self.nick))


class Befriended(_Relation):
    def refusal(self, state: State) -> Refusal | None:
        own, other = state[self.nick], state[self.other]
        if other.nick in own.friends:
            return Refusal("already_friends", nick=other.nick)
        if other.nick in own.blocked:
            return Refusal("blocked", "by_you", nick=other.nick)
        if own.nick in other.blocked:
            return Refusal("blocked", nick=other.nick)
        if max(len(own.friends), len(other.friends)) >= MOST_FRIENDS:
            return Refusal("limit_reached", "friends", most=MOST_FRIENDS)
        return None

    def apply(self, state: State) -> None:
        state.update(self.nick, friends=(*state[self.nick].friends, self.other))
        state.update(self.other, friends=(*state[self.other].friends, self.nick))


class Unfriended(_Relation):
    def refusal(self, state: State) -> Refusal | None:
        return None if self.other in state[self.nick].friends else Refusal("not_friends", nick=self.other)

    def apply(self, state: State) -> None:
        self.part(state)


class Blocked(_Relation):
    def refusal(self, state: State) -> Refusal | None:
        blocked = state[self.nick].blocked
        if self.other in blocked:
            return Refusal("already_blocked", nick=self.other)
        return Refusal("limit_reached", "blocked", most=MOST_BLOCKED) if len(blocked) >= MOST_BLOCKED else None

    def apply(self, state: State) -> None:
        self.part(state)
        state.referring.add(self.nick)
        state.update(self.nick, blocked=(*state[self.nick].blocked, self.other))


class Unblocked(_Relation):
    def refusal(self, state: State) -> Refusal | None:
        return None if self.other in state[self.nick].blocked else Refusal("not_blocked", nick=self.other)

    def apply(self, state: State) -> None:
        state.update(self.nick, blocked=_without(state[self.nick].blocked, self.other))


class Played(Change):
    """A result is in the history from `start` to `end`. It holds totals, so that replay needs no rules."""

    start: int
    end: int
    ended: float
    totals: dict[str, Totals]

    def apply(self, state: State) -> None:
        state.history_size = self.end
        for nick, totals in self.totals.items():
            state.accounts[nick_key(nick)] = self.credited(state[nick], totals)

    def credited(self, account: StoredAccount, totals: Totals) -> StoredAccount:
        return StoredAccount(
            account.nick,
            account.password_hash,
            account.friends,
            account.blocked,
            account.tokens,
            totals,
            account.teacher,
            account.created_by,
            account.classes,
            account.banned,
            self.start,
            max(self.ended, account.last_ended),
        )


class Translated(Change):
    word: str
    translations: tuple[str, ...]

    def apply(self, state: State) -> None:
        state.translations[self.word] = self.translations


AnyChange = (
    AccountCreated
    | PasswordSet
    | TokenAdded
    | TokenRemoved
    | TeacherSet
    | BanSet
    | ScoreRemoved
    | AccountDeleted
    | MembershipSet
    | Befriended
    | Unfriended
    | Blocked
    | Unblocked
    | Played
    | Translated
)


def unknown_among(nicks: list[str], state: State) -> Refusal | None:
    for nick in nicks:
        if not state.is_registered(nick):
            return Refusal("unknown_user", nick=nick)
    return None


def _without(nicks: tuple[str, ...], unwanted: str) -> tuple[str, ...]:
    return tuple(nick for nick in nicks if nick != unwanted)
