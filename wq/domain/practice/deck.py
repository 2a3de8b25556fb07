"""What a player knows, scheduled by FSRS. It is worked out from their history, so a duel need not touch it."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from heapq import nlargest, nsmallest
from typing import ClassVar

import fsrs
from attrs import Factory, define

from wq.domain.practice.messages import Day, HardWord, Statistics
from wq.domain.results import Attempt, Result

MOST_CARDS = 5000
MOST_DAYS = 90
_HARDEST = 10

# A word that was missed is due at once, and one right answer sends it on to FSRS's own intervals.
_SCHEDULER = fsrs.Scheduler(learning_steps=[timedelta()], relearning_steps=[timedelta()], enable_fuzzing=False)


@define
class Card:
    """Times are Unix seconds. `state`, `stability` and `difficulty` are FSRS's."""

    word: str
    expected: str
    list: str | None
    reverse: bool
    asked: int = 0
    wrong: int = 0
    state: int = fsrs.State.Learning.value
    stability: float | None = None
    difficulty: float | None = None
    due: float = 0.0
    reviewed: float | None = None

    @property
    def is_learned(self) -> bool:
        return self.state == fsrs.State.Review

    def review(self, correct: bool, at: float) -> None:
        at = max(at, self.reviewed or at)
        state, step = fsrs.State(self.state), None if self.is_learned else 0
        last = None if self.reviewed is None else _moment(self.reviewed)
        before = fsrs.Card(0, state, step, self.stability, self.difficulty, _moment(self.due), last)
        after, _ = _SCHEDULER.review_card(before, fsrs.Rating.Good if correct else fsrs.Rating.Again, _moment(at))
        self.state, self.stability, self.difficulty = after.state.value, after.stability, after.difficulty
        self.due, self.reviewed = after.due.timestamp(), at
        self.asked, self.wrong = self.asked + 1, self.wrong + (not correct)


def card_key(word: str, list: str | None, reverse: bool) -> str:
    return f"{list or ''}{'<' if reverse else '>'}{word}"


@define
class Deck:
    """`latest` is the id of the newest result that it has taken in."""

    kind: ClassVar[str] = "deck"

    latest: str | None = None
    cards: dict[str, Card] = Factory(dict)
    days: dict[str, Day] = Factory(dict)

    def take_in(self, result: Result, nick: str) -> None:
        """A word gets a card when it is missed or practised. From then on every answer to it is a review."""
        date = _moment(result.ended).date().isoformat()
        for attempt in result.attempts(nick):
            day = self.days.setdefault(date, Day(date, 0, 0))
            day.right, day.answered = day.right + attempt.correct, day.answered + 1
            self._review(attempt, result)
        self.latest = result.id

    def trim(self) -> None:
        """The best-known words make room."""
        for key in nlargest(len(self.cards) - MOST_CARDS, self.cards, key=lambda key: self.cards[key].due):
            del self.cards[key]
        for date in sorted(self.days)[:-MOST_DAYS]:
            del self.days[date]

    def by_urgency(self, now: float) -> tuple[list[Card], list[Card]]:
        """The cards that are due, and the others."""
        cards = sorted(self.cards.values(), key=lambda card: card.due)
        return [card for card in cards if card.due <= now], [card for card in cards if card.due > now]

    def statistics(self, due: Sequence[Card]) -> Statistics:
        """`due` leaves out words that can no longer be asked, which would otherwise stay due for ever."""
        cards = self.cards.values()
        hardest = nsmallest(
            _HARDEST, (card for card in cards if card.wrong), key=lambda card: (-card.wrong, card.asked)
        )
        return Statistics(
            sum(card.is_learned for card in cards),
            sum(not card.is_learned for card in due),
            len(due),
            [self.days[date] for date in sorted(self.days)],
            [HardWord(card.word, card.expected, card.wrong, card.asked) for card in hardest],
        )

    def _review(self, attempt: Attempt, result: Result) -> None:
        key = card_key(attempt.word, attempt.list, attempt.reverse)
        if key not in self.cards and (result.game == "practice" or not attempt.correct):
            self.cards[key] = Card(attempt.word, attempt.expected, attempt.list, attempt.reverse)
        if key in self.cards:
            self.cards[key].expected = attempt.expected
            self.cards[key].review(attempt.correct, result.ended)


def _moment(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)
