"""Finished games, and what they add to a player's totals."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import ClassVar

from attrs import define, evolve, frozen

from wq.domain.nicks import BOT, ERASED
from wq.domain.terms import Outcome, Strength
from wq.domain.words import Selection


@frozen
class TypingBest:
    mode: str
    score: int
    wpm: int
    accuracy: float


@frozen
class DungeonRecord:
    """A streak counts wins since the last loss."""

    won: int = 0
    drawn: int = 0
    lost: int = 0
    streak: int = 0
    best_streak: int = 0

    def after(self, outcome: Outcome) -> "DungeonRecord":
        won, drawn, lost = (outcome == each for each in ("won", "drawn", "lost"))
        streak = 0 if lost else self.streak + won
        return DungeonRecord(
            self.won + won, self.drawn + drawn, self.lost + lost, streak, max(self.best_streak, streak)
        )


@frozen
class Totals:
    """Only duels between two people count toward `score`."""

    score: int = 0
    duels: int = 0
    duels_won: int = 0
    typing: tuple[TypingBest, ...] = ()
    dungeon: DungeonRecord | None = None

    def without(self, game: str) -> "Totals":
        if game == "duel":
            return evolve(self, score=0, duels=0, duels_won=0)
        return evolve(self, typing=()) if game == "typing" else evolve(self, dungeon=None)

    def typing_best(self, mode: str) -> int:
        return next((best.score for best in self.typing if best.mode == mode), 0)


@define
class Recap:
    """One line of a player's history."""

    game: str
    ended: float
    outcome: str
    score: int
    others: list[str]


@define
class Attempt:
    """One answer, with the list and the direction that its word came from."""

    word: str
    expected: str
    correct: bool
    list: str | None
    reverse: bool


@define
class Result(ABC):
    """`id` tells results apart, and `ended` is in Unix seconds."""

    game: ClassVar[str]

    id: str
    ended: float

    @abstractmethod
    def nicks(self) -> list[str]:
        """Who played."""

    @abstractmethod
    def credit(self, nick: str, totals: Totals) -> Totals:
        """The totals of `nick` after this game."""

    @abstractmethod
    def recap(self, nick: str) -> Recap:
        """The game as `nick` saw it end."""

    def without(self, nick: str) -> "Result | None":
        """With the name and the answers of `nick` erased, or None if nobody else has a use for it."""
        return None

    def duel_of(self, nick: str) -> "DuelResult | None":
        """The duel that `nick` played in this game, if any."""
        return None

    def attempts(self, nick: str) -> Iterator[Attempt]:
        """The words that `nick` answered."""
        if duel := self.duel_of(nick):
            for word, expected, correct in zip(duel.words, duel.expected, duel.sides(nick)[0].marks, strict=False):
                yield Attempt(word, expected, correct, duel.selection.list, duel.selection.reverse)


@define
class DuelTally:
    nick: str
    right: int
    wrong: int
    unanswered: int
    points: int
    bonus: int


@define
class ReviewedWord:
    """`answer`, `correct` and `opponent_correct` are null where no answer came."""

    word: str
    expected: str
    answer: str | None
    correct: bool | None
    opponent_correct: bool | None


@define
class DuelSheet:
    """One duellist's side of a result."""

    tally: DuelTally
    answers: list[str]
    marks: list[bool]


@define
class DuelResult(Result):
    game: ClassVar[str] = "duel"

    selection: Selection
    words: list[str]
    expected: list[str]
    sheets: list[DuelSheet]
    winner: str | None
    bot: Strength | None = None
    is_open: bool = False
    """Whether it took no friendship to meet, so that a rematch takes none either."""

    def nicks(self) -> list[str]:
        return [sheet.tally.nick for sheet in self.sheets if sheet.tally.nick not in (BOT, ERASED)]

    def without(self, nick: str) -> "DuelResult":
        sheets = [
            DuelSheet(evolve(each.tally, nick=ERASED), [""] * len(each.answers), each.marks)
            if each.tally.nick == nick
            else each
            for each in self.sheets
        ]
        return evolve(self, sheets=sheets, winner=ERASED if self.winner == nick else self.winner)

    def duel_of(self, nick: str) -> "DuelResult | None":
        return self if nick in self.nicks() else None

    def sides(self, nick: str) -> tuple[DuelSheet, DuelSheet]:
        """The sheet of `nick`, then the opponent's."""
        first, second = self.sheets
        return (first, second) if first.tally.nick == nick else (second, first)

    def credit(self, nick: str, totals: Totals) -> Totals:
        if self.bot:
            return totals
        tally = self.sides(nick)[0].tally
        score, won = totals.score + tally.points + tally.bonus, totals.duels_won + (self.winner == nick)
        return Totals(score, totals.duels + 1, won, totals.typing, totals.dungeon)

    def recap(self, nick: str) -> Recap:
        own, other = (sheet.tally for sheet in self.sides(nick))
        outcome = "drawn" if self.winner is None else "won" if self.winner == nick else "lost"
        return Recap(self.game, self.ended, outcome, own.points + own.bonus, [other.nick])

    def review(self, nick: str) -> list[ReviewedWord]:
        """Each word for `nick`. This is the one place that keeps the opponent's answers private."""
        own, other = self.sides(nick)
        blanks = [None] * len(self.words)
        answers, marks, other_marks = [*own.answers, *blanks], [*own.marks, *blanks], [*other.marks, *blanks]
        return list(map(ReviewedWord, self.words, self.expected, answers, marks, other_marks))
