"""Finding the accounts that a command is about."""

from wq.domain.accounts import Account
from wq.domain.refusal import Refusal
from wq.domain.school.pupils import are_classmates, is_blocked
from wq.domain.school.round import ClassRound
from wq.services.matches import Matches
from wq.services.session import Session
from wq.services.store.interface import Store


async def own_account(store: Store, session: Session) -> Account:
    """Refuses if the session ended while the store was asked."""
    account = await store.account(session.nick)
    if account is None or not session.nick:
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


async def friend_named(store: Store, own: Account, typed: str, just_met: bool = False) -> str:
    """A classmate will do, and so will a stranger whom the player has `just_met` in a duel."""
    friend = await store.account(typed)
    if friend is None or not (own.nick in friend.friends or _is_willing(own, friend, just_met)):
        raise Refusal("not_friends", nick=typed)
    return friend.nick


def require_no_round(matches: Matches, nick: str) -> None:
    """For commands that show right answers from earlier games, which a class's round may be asking again."""
    if matches.game_of(nick) == ClassRound.name:
        raise Refusal("round_running")


def _is_willing(own: Account, other: Account, just_met: bool) -> bool:
    return own.nick != other.nick and (just_met or are_classmates(own, other)) and not is_blocked(own, other)
