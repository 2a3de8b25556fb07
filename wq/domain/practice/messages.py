"""Practice's commands, replies, events and result."""

from collections.abc import Iterator
from typing import ClassVar

from attrs import define

from wq.domain.events import Event, event
from wq.domain.replies import Reply
from wq.domain.results import Attempt, Recap, Result, ReviewedWord, Totals
from wq.domain.table import Command, command
from wq.domain.terms import Level


@define
class PracticePlan(Reply):
    """How many of the words are `due` for review, and how many `new`. The first follows as an event."""

    due: int
    new: int


@define
class Day:
    """`date` is in UTC."""

    date: str
    right: int
    answered: int


@define
class HardWord:
    word: str
    expected: str
    wrong: int
    asked: int


@define
class Statistics(Reply):
    """A word is `learned` when its latest answer was right, and otherwise `learning`. `days` are oldest first."""

    learned: int
    learning: int
    due: int
    days: list[Day]
    hardest: list[HardWord]


@command("practice", "esercitati", "allenamento", group="learning")
class Practice(Command[PracticePlan]):
    """Answer with `answer`; `leave` ends it early and keeps what was done."""

    level: Level | None = None
    topic: str | None = None
    list: str | None = None
    reverse: bool = False


@command("stats", "statistiche", group="learning", tabular=True)
class Stats(Command[Statistics]):
    pass


@event("practice_started")
class PracticeStarted(Event):
    """Practice starts, or you are back in it. Answer in `language`."""

    words: int
    word: str
    index: int
    score: int
    language: str


@event("practice_ended")
class PracticeEnded(Event):
    """The answers are on disk."""

    review: list[ReviewedWord]


@define
class PracticeResult(Result):
    game: ClassVar[str] = "practice"

    nick: str
    answered: list[Attempt]

    def nicks(self) -> list[str]:
        return [self.nick]

    def credit(self, nick: str, totals: Totals) -> Totals:
        return totals

    def recap(self, nick: str) -> Recap:
        return Recap(self.game, self.ended, "played", sum(attempt.correct for attempt in self.answered), [])

    def attempts(self, nick: str) -> Iterator[Attempt]:
        return iter(self.answered)
