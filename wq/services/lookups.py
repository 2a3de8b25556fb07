"""Finding the accounts that a command is about."""

from wq.domain.accounts import Account
from wq.domain.refusal import Refusal
from wq.services.store.interface import Store


async def own_account(store: Store, nick: str) -> Account:
    account = await store.account(nick)
    if account is None:
        raise Refusal("not_logged_in")
    return account


async def other_player(store: Store, nick: str, typed: str) -> Account:
    """The account that `nick` named, in any case."""
    other = await store.account(typed)
    if other is None:
        raise Refusal("unknown_user", nick=typed)
    if other.nick == nick:
        raise Refusal("bad_request", "yourself")
    return other
