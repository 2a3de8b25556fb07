"""What the server tells a player unasked. A trailing underscore is not part of a field's name."""

from collections.abc import Callable
from typing import ClassVar, TypeVar, dataclass_transform

from attrs import define

from wq.domain.results import DuelTally, ReviewedWord
from wq.domain.terms import ChallengeEnding


class Event:
    __slots__ = ()
    name: ClassVar[str]


E = TypeVar("E", bound=Event)
KINDS: list[type[Event]] = []


@dataclass_transform()
def event(name: str) -> Callable[[type[E]], type[E]]:
    def register(declared: type[E]) -> type[E]:
        defined = define(declared)
        defined.name = name
        KINDS.append(defined)
        return defined

    return register


@event("closing")
class Closing(Event):
    """The server is about to close this connection: `replaced` by a `resume`, `server_stopping`, `banned` and so on."""

    code: str
    message: str


@event("notice")
class Notice(Event):
    """Something that the player should know, such as `draining`: the server stops when its duels are over."""

    code: str
    message: str


@event("presence")
class Presence(Event):
    """A friend logged in or left."""

    nick: str
    online: bool


@event("friend_added")
class FriendAdded(Event):
    """Somebody added you as a friend."""

    nick: str


@event("friend_removed")
class FriendRemoved(Event):
    """A friend ended the friendship."""

    nick: str


@event("challenged")
class Challenged(Event):
    """A friend challenges you. It may come over UDP and TCP both: `challenge` tells a repeat."""

    challenge: int
    from_: str
    seconds: float
    level: str | None
    topic: str | None
    list: str | None = None
    reverse: bool = False


@event("challenge_ended")
class ChallengeEnded(Event):
    """To both players: no duel will come of this challenge. `nick` is the other one."""

    challenge: int
    reason: ChallengeEnding
    nick: str


@event("duel_started")
class DuelStarted(Event):
    """A duel starts, or you are back in one. Answer in `language`. `word` is null if you have none left."""

    opponent: str
    words: int
    seconds: float
    word: str | None
    index: int | None
    score: int
    language: str = "en"


@event("progress")
class Progress(Event):
    """The opponent answered."""

    nick: str
    answered: int
    score: int


@event("opponent_left")
class OpponentLeft(Event):
    """The opponent lost the connection, or gave up if `for_good`. The duel goes on and counts."""

    nick: str
    for_good: bool


@event("opponent_back")
class OpponentBack(Event):
    """The opponent is connected again."""

    nick: str


@event("duel_ended")
class DuelEnded(Event):
    """The result is on disk. `review` has your answers, never the opponent's."""

    winner: str | None
    players: list[DuelTally]
    review: list[ReviewedWord]


@event("match_aborted")
class MatchAborted(Event):
    """Your game ends unscored, for a reason such as `too_few_words`, `round_starting` or `storage_failed`.

    With `saving` or `node_lost`, its result may have been saved all the same.
    """

    code: str
    message: str
