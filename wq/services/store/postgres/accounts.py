"""Accounts as rows. Everything here blocks.

The rules are those of `changes`: a change is tried on a `State` of just the accounts that it names, read under
their row locks, and the difference is written back.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import msgspec
from attrs import frozen

from wq.domain.accounts import Account
from wq.domain.nicks import ERASED, nick_key
from wq.domain.refusal import Refusal
from wq.services.store.changes import AccountCreated, Change, MembershipSet
from wq.services.store.postgres import results
from wq.services.store.postgres.connections import Connection
from wq.services.store.postgres.values import is_storable, json_text
from wq.services.store.state import State, StoredAccount

Row = tuple[Any, ...]

COLUMNS = "nick, key, password_hash, totals, teacher, created_by, banned"

_WHOLE = """
    SELECT row_to_json(whole)::text FROM (
        SELECT nick, password_hash, totals, teacher, created_by, banned,
            ARRAY(SELECT other FROM friendships WHERE nick = a.nick ORDER BY position) AS friends,
            ARRAY(SELECT other FROM blocks WHERE nick = a.nick ORDER BY position) AS blocked,
            ARRAY(SELECT classroom FROM memberships WHERE nick = a.nick ORDER BY position) AS classes,
            ARRAY(
                SELECT json_build_object('digest', digest, 'expires', expires)
                FROM tokens WHERE nick = a.nick ORDER BY position
            ) AS tokens
        FROM accounts a WHERE {}
    ) whole
"""

_decode = msgspec.json.Decoder(StoredAccount).decode


@frozen
class ListTable:
    """Holds one of an account's lists. `columns` follow the nick, and the first of them tells its rows apart."""

    name: str
    columns: tuple[str, ...]
    values: Callable[[Account], Iterable[Row]]

    @property
    def target(self) -> str:
        return f"{self.name} (nick, {', '.join(self.columns)})"

    def save(self, connection: Connection, old: Account, new: Account) -> None:
        before, after = set(self.values(old)), set(self.values(new))
        for key, *_ in before - after:
            connection.execute(f"DELETE FROM {self.name} WHERE nick = %s AND {self.columns[0]} = %s", [new.nick, key])
        for row in after - before:  # A change adds at most one, so there is no order to keep.
            connection.execute(f"INSERT INTO {self.target} VALUES (%s{', %s' * len(row)})", [new.nick, *row])


LISTS = [
    ListTable("friendships", ("other",), lambda account: zip(account.friends)),
    ListTable("blocks", ("other",), lambda account: zip(account.blocked)),
    ListTable("memberships", ("classroom",), lambda account: zip(account.classes)),
    ListTable("tokens", ("digest", "expires"), lambda account: [(t.digest, t.expires) for t in account.tokens]),
]


def row_of(account: Account) -> Row:
    nick, totals = account.nick, json_text(account.totals)
    return nick, nick_key(nick), account.password_hash, totals, account.teacher, account.created_by, account.banned


def one(connection: Connection, nick: str) -> Account | None:
    key = nick_key(nick)
    return next(iter(_where(connection, "key = %s", key)), None) if is_storable(key) else None


def several(connection: Connection, nicks: Iterable[str]) -> Sequence[Account]:
    """In the order of `nicks`."""
    keys = _keys(nicks)
    found = _by_key(connection, keys)
    return [found[key] for key in keys if key in found]


def containing(connection: Connection, text: str, most: int) -> Sequence[Account]:
    key = nick_key(text)
    return _where(connection, "strpos(key, %s) > 0 ORDER BY key LIMIT %s", key, most) if is_storable(key) else []


def members(connection: Connection, classroom: str) -> Sequence[Account]:
    condition = "nick IN (SELECT nick FROM memberships WHERE classroom = %s)"
    return _where(connection, condition, classroom) if is_storable(classroom) else []


def count(connection: Connection) -> int:
    return int(connection.value("SELECT count(*) FROM accounts"))


def attempt(connection: Connection, change: Change) -> Refusal | None:
    state = _locked_state(connection, change)
    before = dict(state.accounts)
    if refusal := change.attempt(state):
        return refusal
    for key, account in state.accounts.items():
        _save(connection, before.get(key), account)
    return None


def delete(connection: Connection, nick: str) -> Refusal | None:
    """The schema's cascades take it out of friendships, blocks and classes."""
    locking = "SELECT nick FROM accounts WHERE nick = %s OR created_by = %s ORDER BY key FOR UPDATE"
    if not is_storable(nick) or nick not in connection.column(locking, [nick, nick]):
        return Refusal("unknown_user", nick=nick)
    results.erase(connection, nick)
    connection.execute("UPDATE accounts SET created_by = %s WHERE created_by = %s", [ERASED, nick])
    connection.execute("DELETE FROM accounts WHERE nick = %s", [nick])
    return None


def _locked_state(connection: Connection, change: Change) -> State:
    """Reading is a statement of its own, because one that waited for a lock would see the lists as they were."""
    keys = _keys(change.nicks())
    if isinstance(change, AccountCreated):
        keys = _keys([change.nick])
        connection.lock_name("nick", *keys)
    if isinstance(change, MembershipSet):
        connection.lock_name("class", change.classroom)
    locked = connection.column("SELECT key FROM accounts WHERE key = ANY(%s) ORDER BY key FOR UPDATE", [keys])
    state = State(_by_key(connection, locked) if locked else {})
    if isinstance(change, MembershipSet) and is_storable(change.classroom):
        nicks = connection.column("SELECT nick FROM memberships WHERE classroom = %s", [change.classroom])
        state.members[change.classroom] = set(nicks)
    return state


def _save(connection: Connection, old: Account | None, new: Account) -> None:
    row = row_of(new)
    values = ", ".join(["%s"] * len(row))
    if old is None:
        connection.execute(f"INSERT INTO accounts ({COLUMNS}) VALUES ({values})", row)
    elif row != row_of(old):
        connection.execute(f"UPDATE accounts SET ({COLUMNS}) = ({values}) WHERE nick = %s", [*row, new.nick])
    for table in LISTS:
        table.save(connection, old or Account(new.nick, ""), new)


def _keys(nicks: Iterable[str]) -> list[str]:
    return list(filter(is_storable, map(nick_key, nicks)))


def _by_key(connection: Connection, keys: list[str]) -> dict[str, StoredAccount]:
    return {nick_key(account.nick): account for account in _where(connection, "key = ANY(%s)", keys)}


def _where(connection: Connection, condition: str, *parameters: object) -> list[StoredAccount]:
    return list(map(_decode, connection.column(_WHOLE.format(condition), parameters)))
