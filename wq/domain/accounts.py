"""What is kept about a player."""

from attrs import frozen

from wq.domain.results import Totals

MOST_FRIENDS = 2000
MOST_BLOCKED = 2000
MOST_TOKENS = 5


@frozen
class Token:
    digest: str
    expires: float


@frozen(repr=False)
class Account:
    """Other players are named by their nicks as registered."""

    nick: str
    password_hash: str
    friends: tuple[str, ...] = ()
    blocked: tuple[str, ...] = ()
    tokens: tuple[Token, ...] = ()
    totals: Totals = Totals()
    teacher: bool = False
    created_by: str | None = None
    classes: tuple[str, ...] = ()
    banned: bool = False
