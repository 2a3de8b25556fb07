"""What a command answers when it succeeds."""

from typing import Any

from attrs import define

from wq.domain.results import DuelTally, DungeonRecord, Recap, ReviewedWord, TypingBest
from wq.domain.terms import Language


@define
class Reply:
    """The base of all replies, and the reply of a command that has nothing to add."""


OK = Reply()


@define
class About(Reply):
    """`nick` is the player that the command concerned, as registered."""

    nick: str


@define(repr=False)
class LoggedIn(Reply):
    """`playing` names the game that the player is still in; its state follows as events."""

    nick: str
    token: str
    udp_token: str
    playing: str | None
    teacher: bool = False


@define(repr=False)
class NewToken(Reply):
    token: str


@define
class LanguageSet(Reply):
    language: Language


@define
class CommandHelp:
    name: str
    usage: str
    aliases: list[str]
    group: str
    summary: str


@define
class Menu(Reply):
    commands: list[CommandHelp]


@define
class Friend:
    nick: str
    online: bool
    busy: bool


@define
class FriendList(Reply):
    friends: list[Friend]
    blocked: list[str]


@define
class Scorecard(Reply):
    score: int
    duels: int
    duels_won: int
    typing: tuple[TypingBest, ...]
    dungeon: DungeonRecord | None


@define
class Place:
    rank: int
    nick: str
    score: int


@define
class Standings(Reply):
    ranking: list[Place]


@define
class PastGames(Reply):
    games: list[Recap]


@define
class PastDuel(Reply):
    winner: str | None
    players: list[DuelTally]
    review: list[ReviewedWord]


@define
class Topic:
    name: str
    words: int


@define
class TopicList(Reply):
    topics: list[Topic]


@define
class ChallengeMade(Reply):
    """`accepted` is true when the duel starts at once: with the bot, or when both ask for a rematch."""

    challenge: int
    nick: str
    seconds: float
    accepted: bool = False


@define
class Verdict(Reply):
    """`score` is this duel's. `word` and `index` are the next ones, or null after the last.

    `expected` is null in a class's round, and `seconds` in practice.
    """

    correct: bool
    expected: str | None
    score: int
    word: str | None
    index: int | None
    words: int
    seconds: int | None


@define
class Queued(Reply):
    """If nobody else comes in `seconds`, the bot plays. It is 0 when somebody was waiting."""

    seconds: float


@define
class Exported(Reply):
    """The first page has the account, and each page up to 200 of its games, newest first."""

    data: dict[str, Any]
    more: bool
