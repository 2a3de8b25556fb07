"""The rules of a Word Quizzle duel."""

import math
from collections.abc import Mapping, Sequence

from attrs import Factory, define, frozen

from wq.domain.commands import Answer
from wq.domain.events import DuelEnded, DuelStarted, Event, OpponentBack, OpponentLeft, Progress
from wq.domain.game import Game, Mail
from wq.domain.nicks import BOT
from wq.domain.refusal import Refusal
from wq.domain.replies import Reply, Verdict
from wq.domain.results import DuelResult, DuelSheet, DuelTally
from wq.domain.table import Move
from wq.domain.terms import Strength
from wq.domain.words import Entry, Selection

COMEBACK_SECONDS = 10.0
"""How long after a lost connection a duel that is otherwise over waits for the player."""

LONGEST_KEPT_ANSWER = 80


@frozen
class DuelRules:
    words: int = 8
    seconds: float = 60
    points_right: int = 2
    points_wrong: int = 1
    points_bonus: int = 3
    shows_answers: bool = True
    comeback_seconds: float = COMEBACK_SECONDS
    extra_time: Mapping[str, int] = Factory(dict)
    """In percent, by nick."""

    def seconds_for(self, nick: str) -> float:
        return self.seconds * (1 + self.extra_time.get(nick, 0) / 100)


@define
class _Seat:
    nick: str
    opponent: str
    answers: list[str] = Factory(list)
    marks: list[bool] = Factory(list)
    points: int = 0
    ends: float = -math.inf
    done: bool = False
    has_left: bool = False
    gone_at: float | None = None

    @property
    def listens(self) -> bool:
        return not self.has_left and self.nick != BOT


class Duel(Game):
    """Holds both players from the acceptance on. The clock runs from `start`, once the words are ready.

    Whoever leaves is scored all the same, and hears only the result, unless they have gone on to something else.
    """

    name = "duel"
    is_open = False

    def __init__(self, id: str, rules: DuelRules, first: str, second: str, selection: Selection) -> None:
        self.players = (first, second)
        self._id, self._rules, self._selection = id, rules, selection
        self._seats = {first: _Seat(first, second), second: _Seat(second, first)}
        self._entries: Sequence[Entry] = ()
        self._bot: Strength | None = None
        self._outcome: DuelResult | None = None

    def holds(self, nick: str) -> bool:
        return not self._seats[nick].has_left

    def start(self, entries: Sequence[Entry], now: float) -> Mail:
        self._entries = entries
        for seat in self._seats.values():
            seat.ends = now + self._rules.seconds_for(seat.nick)
        mail = [(nick, self._position(seat, now)) for nick, seat in self._seats.items() if seat.listens]
        self._reconsider(now)
        return mail

    def play(self, nick: str, move: Move[Reply], now: float) -> tuple[Reply, Mail]:
        seat = self._seats[nick]
        if type(move) is not Answer or seat.done or now >= seat.ends:
            raise self._why_not(seat, move)
        answered = len(seat.marks) + 1
        if move.index is not None and move.index != answered:
            raise Refusal("stale_answer", index=answered)
        entries = self._entries
        entry = entries[answered - 1]
        correct = entry.accepts(move.text)
        seat.answers.append(move.text[:LONGEST_KEPT_ANSWER])
        seat.marks.append(correct)
        seat.points += self._rules.points_right if correct else -self._rules.points_wrong
        word: str | None = None
        index: int | None = None
        if answered < len(entries):
            word, index = entries[answered].word, answered + 1
        else:
            seat.done = True
            self._reconsider(now)
        expected = entry.translations[0] if self._rules.shows_answers else None
        verdict = Verdict(correct, expected, seat.points, word, index, len(entries), int(seat.ends - now))
        return verdict, self._to_opponent(seat, Progress(nick, answered, seat.points))

    def expire(self, now: float) -> Mail:
        self._reconsider(now)
        return ()

    def call_time(self, now: float) -> None:
        for seat in self._seats.values():
            seat.ends = now
        self._reconsider(now)

    def standing(self, nick: str) -> tuple[int, int, bool]:
        """Words answered, points, and whether that is all or they gave up. A time-out would show who has longer."""
        seat = self._seats[nick]
        return len(seat.marks), seat.points, seat.has_left or len(seat.marks) == len(self._entries)

    def announce(self, now: float) -> Mail:
        outcome = self._outcome
        assert outcome is not None
        audience, self.players = self.players, ()
        tallies = [sheet.tally for sheet in outcome.sheets]
        return [(nick, DuelEnded(outcome.winner, tallies, outcome.review(nick))) for nick in audience]

    def leave(self, nick: str, now: float) -> Mail:
        seat = self._seats[nick]
        if seat.has_left:
            return self._let_go(nick)
        seat.has_left = True
        if seat.done:
            return ()
        seat.done = True
        self._reconsider(now)
        return self._to_opponent(seat, OpponentLeft(nick, for_good=True))

    def disconnect(self, nick: str, now: float) -> Mail:
        seat = self._seats[nick]
        if seat.done:
            return ()
        seat.gone_at = now
        self._reconsider(now)
        return self._to_opponent(seat, OpponentLeft(nick, for_good=False))

    def reconnect(self, nick: str, now: float) -> Mail:
        seat = self._seats[nick]
        if seat.has_left:
            return self._let_go(nick)
        other = self._seats[seat.opponent]
        mail: list[tuple[str, Event]] = []
        if seat.gone_at is not None:
            seat.gone_at = None
            self._reconsider(now)
            mail += self._to_opponent(seat, OpponentBack(nick))
        if self._entries:
            mail.append((nick, self._position(seat, now)))
        if other.marks:
            mail.append((nick, Progress(other.nick, len(other.marks), other.points)))
        gave_up = other.has_left and len(other.marks) < self._rules.words
        if gave_up or other.gone_at is not None:
            mail.append((nick, OpponentLeft(other.nick, for_good=gave_up)))
        return mail

    def _to_opponent(self, seat: _Seat, event: Event) -> Mail:
        return ((seat.opponent, event),) if self._seats[seat.opponent].listens else ()

    def _let_go(self, nick: str) -> Mail:
        self.players = tuple(each for each in self.players if each != nick)
        return ()

    def _position(self, seat: _Seat, now: float) -> DuelStarted:
        answered = len(seat.marks)
        word, index = (None, None) if seat.done else (self._entries[answered].word, answered + 1)
        seconds = round(max(0.0, seat.ends - now), 3)
        language = self._entries[0].languages[1]
        return DuelStarted(seat.opponent, len(self._entries), seconds, word, index, seat.points, language)

    def _why_not(self, seat: _Seat, move: Move[Reply]) -> Refusal:
        if type(move) is not Answer:
            return Refusal("not_playing")
        if not self._entries:
            return Refusal("not_playing", "yet")
        return Refusal("not_playing", "finished" if seat.done and self._outcome is None else "late")

    def _reconsider(self, now: float) -> None:
        """End the duel if nobody is left to wait for, or else set the deadline."""
        if not self._entries or self._outcome is not None:
            return
        awaited = -math.inf
        for seat in self._seats.values():
            if not seat.done:
                comeback = math.inf if seat.gone_at is None else seat.gone_at + self._rules.comeback_seconds
                awaited = max(awaited, min(seat.ends, comeback))
        self.deadline = awaited
        if now >= self.deadline:
            self.deadline = None
            self.result = self._outcome = self._score(now)

    def _score(self, now: float) -> DuelResult:
        first, second = self._seats.values()
        first.done = second.done = True
        winner = None if first.points == second.points else first if first.points > second.points else second
        return DuelResult(
            self._id,
            now,
            self._selection,
            [entry.word for entry in self._entries],
            [entry.translations[0] for entry in self._entries],
            [self._sheet(first, first is winner), self._sheet(second, second is winner)],
            winner.nick if winner else None,
            self._bot,
            self.is_open,
        )

    def _sheet(self, seat: _Seat, won: bool) -> DuelSheet:
        right, answered = sum(seat.marks), len(seat.marks)
        bonus = self._rules.points_bonus if won else 0
        tally = DuelTally(seat.nick, right, answered - right, len(self._entries) - answered, seat.points, bonus)
        return DuelSheet(tally, seat.answers, seat.marks)
