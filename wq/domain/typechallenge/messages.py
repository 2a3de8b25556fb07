"""TypeChallenge's commands, replies, events and result."""

from typing import ClassVar, Literal

from attrs import define, evolve, frozen

from wq.domain.events import Event, event
from wq.domain.nicks import ERASED
from wq.domain.replies import About, Reply
from wq.domain.results import Recap, Result, Totals, TypingBest
from wq.domain.table import Command, ForPrograms, Move, Phrase, command
from wq.domain.terms import Language, Level
from wq.domain.words import Selection

ModeName = Literal["solo", "coop", "coop-shared", "battle", "teams", "race"]
State = Literal["connecting", "waiting", "settings", "ready", "running", "out"]

MOST_PLAYERS = 16
MOST_TEAMS = 4
LIVES = 3


@frozen
class RoundSettings:
    """`goal` is the score that wins a race."""

    mode: ModeName = "solo"
    language: Language = "it"
    selection: Selection = Selection()
    goal: int = 200


@define
class InRoom(Reply):
    """The room itself follows as `typing_room`."""

    room: int


@define
class RoomSummary:
    room: int
    host: str
    mode: ModeName
    language: Language
    players: int
    running: bool


@define
class RoomList(Reply):
    rooms: list[RoomSummary]


@define
class Typed(Reply):
    hit: bool
    word_id: int | None
    score: int


@command("typing", "digita", "join", "entra", group="typing")
class Typing(Command[InRoom]):
    """`room` joins a room. Otherwise this opens one, by default for `solo` in Italian."""

    mode: ModeName | None = None
    room: int | None = None
    language: Language | None = None
    level: Level | None = None
    topic: str | None = None
    list: str | None = None


@command("rooms", "stanze", group="typing", tabular=True)
class Rooms(Command[RoomList]):
    pass


@command("invite", "invita", group="typing")
class Invite(Command[About]):
    nick: str


@command("setup", "imposta", group="typing")
class Setup(Command[Reply]):
    """What is left out stays as it is, and "any" lifts the level, topic or list."""

    mode: ModeName | None = None
    language: Language | None = None
    level: Literal[Level, "any"] | None = None
    goal: int | None = None
    topic: str | None = None
    list: str | None = None


@command("team", "squadra", group="typing")
class Team(Move[Reply]):
    nick: str
    team: int


@command("handicap", group="typing")
class Handicap(Move[Reply]):
    """With no `percent` it is automatic again."""

    nick: str
    percent: int | None = None


@command("ready", "pronto", "pronta", group="typing")
class Ready(Move[Reply]):
    commits = True


@command("type", "scrivi", group="typing")
class Type(Move[Typed]):
    """`at` is the client's clock in ms at the last key, and `errors` its wrong keys since the last `type`."""

    text: Phrase
    at: ForPrograms[float | None] = None
    errors: ForPrograms[int] = 0


@command("clock", group="typing", listed=False)
class Clock(Move[Reply]):
    """`at` is the client's clock in ms."""

    at: float


@event("typing_invited")
class TypingInvited(Event):
    """A friend invites you to a room."""

    room: int
    from_: str
    mode: ModeName


@define
class Member:
    """`handicap` is the chance in percent that a word this player types reaches an opponent; null is automatic."""

    nick: str
    state: State
    team: int
    handicap: int | None


@event("typing_room")
class TypingRoom(Event):
    """Your room, whenever it changes. In `seconds` the round starts without whoever is not ready."""

    room: int
    host: str
    settings: RoundSettings
    members: list[Member]
    running: bool
    seconds: float | None


@event("typing_left")
class TypingLeft(Event):
    """You are out of the room: you `left`, or stayed `idle` while another waited."""

    reason: Literal["left", "idle"]


@event("typing_clock")
class TypingClock(Event):
    """Answer at once with `clock`, so that your `at` can settle who typed first. It is optional."""


@event("typing_started")
class TypingStarted(Event):
    """Your round starts, or you are back in it."""

    mode: ModeName
    lives: int
    score: int


@event("typing_word")
class TypingWord(Event):
    """A word enters your screen for `ms`. `from` is the opponent who sent it."""

    word_id: int
    word: str
    ms: int
    from_: str | None


@event("typing_taken")
class TypingTaken(Event):
    """A teammate typed it first. This can also take back a `hit` of a moment ago."""

    word_id: int
    nick: str
    word: str


@event("typing_missed")
class TypingMissed(Event):
    """A word got across. With no `lives` left you are out, and watch."""

    word_id: int
    word: str
    lives: int


@define
class Standing:
    nick: str
    score: int
    lives: int
    wpm: int
    accuracy: float


@event("typing_standings")
class TypingStandings(Event):
    """To all in the room, at most every 2 s: the players whose figures changed."""

    players: list[Standing]


@define
class TypingTally:
    """`accuracy` is from 0 to 1. A run that is not `ranked` was humanly impossible."""

    nick: str
    score: int
    wpm: int
    accuracy: float
    ranked: bool


@event("typing_ended")
class TypingEnded(Event):
    """The round is on disk. Cooperative modes have no `winners`; `bests` names who set a personal best."""

    winners: list[str]
    players: list[TypingTally]
    seconds: int
    bests: list[str]


@define
class TypingResult(Result):
    game: ClassVar[str] = "typing"

    settings: RoundSettings
    seconds: int
    players: list[TypingTally]
    winners: list[str]

    def nicks(self) -> list[str]:
        return [tally.nick for tally in self.players if tally.nick != ERASED]

    def without(self, nick: str) -> "TypingResult":
        players = [evolve(tally, nick=ERASED) if tally.nick == nick else tally for tally in self.players]
        return evolve(self, players=players, winners=[ERASED if each == nick else each for each in self.winners])

    def credit(self, nick: str, totals: Totals) -> Totals:
        tally, mode = self._tally(nick), self.settings.mode
        if not (tally.ranked and tally.score > totals.typing_best(mode)):
            return totals
        others = tuple(best for best in totals.typing if best.mode != mode)
        return evolve(totals, typing=(*others, TypingBest(mode, tally.score, tally.wpm, tally.accuracy)))

    def recap(self, nick: str) -> Recap:
        outcome = "won" if nick in self.winners else "lost" if self.winners else "played"
        others = [other for other in self.nicks() if other != nick]
        return Recap(self.game, self.ended, outcome, self._tally(nick).score, others)

    def _tally(self, nick: str) -> TypingTally:
        return next(tally for tally in self.players if tally.nick == nick)
