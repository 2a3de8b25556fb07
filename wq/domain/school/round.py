"""A round for a class: duels on the same words, which all end together so that no answer gets out early."""

import math
from collections.abc import Callable, Mapping, Sequence
from random import Random

from attrs import evolve

from wq.domain.bots import BotDuel
from wq.domain.duel import Duel, DuelRules
from wq.domain.events import DuelEnded, DuelStarted, Event
from wq.domain.game import Game, Mail
from wq.domain.nicks import BOT
from wq.domain.refusal import Refusal
from wq.domain.replies import OK, Reply
from wq.domain.results import DuelResult
from wq.domain.school.messages import BoardLine, RoundBoard, RoundEnded
from wq.domain.school.result import RoundResult
from wq.domain.table import Move
from wq.domain.words import Entry, Selection

BOARD_SECONDS = 0.5


class CallTime(Move[Reply]):
    """The teacher's one move."""


class ClassRound(Game):
    """`extra_time` has each pupil's, in percent. A pupil is held to the end; the teacher may stop watching."""

    name = "round"
    gives_way = False

    def __init__(
        self,
        teacher: str,
        classroom: str,
        extra_time: Mapping[str, int],
        rules: DuelRules,
        selection: Selection,
        random: Random,
        new_id: Callable[[], str],
    ) -> None:
        self.players = {teacher, *extra_time}
        self._id, self._teacher, self._classroom = new_id(), teacher, classroom
        self._rules = rules = evolve(rules, shows_answers=False, comeback_seconds=math.inf, extra_time=extra_time)
        pupils = random.sample(list(extra_time), len(extra_time))
        self._duels = [Duel(new_id(), rules, *pair, selection) for pair in zip(pupils[::2], pupils[1::2], strict=False)]
        if len(pupils) % 2:
            self._duels.append(BotDuel(new_id(), rules, pupils[-1], selection, "average", random))
        self._duel_of = {nick: duel for duel in self._duels for nick in duel.players}
        self._entries: Sequence[Entry] = ()
        self._ends = self._board_due = math.inf
        self._outcome: RoundResult | None = None

    def start(self, entries: Sequence[Entry], now: float) -> Mail:
        self._entries = entries
        self._ends, self._board_due = now + max(map(self._rules.seconds_for, self._duel_of)), now
        return [*(each for duel in self._duels for each in duel.start(entries, now)), *self._look_round(now)]

    def play(self, nick: str, move: Move[Reply], now: float) -> tuple[Reply, Mail]:
        if nick == self._teacher:
            return OK, self._call_time(move, now)
        duel = self._duel_of[nick]
        if duel.standing(nick)[2]:
            raise Refusal("not_playing", "waiting")
        reply, mail = duel.play(nick, move, now)
        return reply, self._changed(mail, now)

    def watch(self, now: float) -> Mail:
        """The teacher comes back to the board."""
        self.players = {self._teacher, *self._duel_of}
        return [(self._teacher, self._board(now))]

    def expire(self, now: float) -> Mail:
        due = [duel for duel in self._duels if duel.deadline is not None and duel.deadline <= now]
        self._changed((), now)
        return [*(each for duel in due for each in duel.expire(now)), *self._look_round(now)]

    def announce(self, now: float) -> Mail:
        assert self._outcome is not None
        mail: list[tuple[str, Event]] = [(self._teacher, RoundEnded(self._classroom))]
        for duel in self._outcome.duels:
            tallies = [sheet.tally for sheet in duel.sheets]
            mail += [(nick, DuelEnded(duel.winner, tallies, duel.review(nick))) for nick in duel.nicks()]
        audience, self.players = self.players, ()
        return [(nick, event) for nick, event in mail if nick in audience]

    def leave(self, nick: str, now: float) -> Mail:
        if nick == self._teacher:
            self.players = set(self.players) - {nick}
            return ()
        duel = self._duel_of[nick]
        return self._changed(duel.leave(nick, now) if duel.holds(nick) else (), now)

    def disconnect(self, nick: str, now: float) -> Mail:
        return () if nick == self._teacher else self._duel_of[nick].disconnect(nick, now)

    def reconnect(self, nick: str, now: float) -> Mail:
        if nick == self._teacher:
            return self.watch(now)
        duel = self._duel_of[nick]
        if duel.holds(nick):
            return duel.reconnect(nick, now)
        # Whoever gave up still waits for the end, like one who has no words left.
        opponent = next((each for each in duel.players if each != nick), BOT)
        points, language = duel.standing(nick)[1], self._entries[0].languages[1]
        return [
            (nick, DuelStarted(opponent, len(self._entries), self._seconds_left(now), None, None, points, language))
        ]

    def _call_time(self, move: Move[Reply], now: float) -> Mail:
        if not isinstance(move, CallTime) or self._outcome is not None:
            raise Refusal("not_playing")
        for duel in self._duels:
            duel.call_time(now)
        return self._look_round(now)

    def _changed(self, mail: Mail, now: float) -> Mail:
        """An answer looks at no other duel: that waits for the board's turn."""
        if self._board_due == math.inf and self._outcome is None:
            self._board_due = now + BOARD_SECONDS
            self.deadline = min(self.deadline or math.inf, self._board_due)
        return mail

    def _look_round(self, now: float) -> Mail:
        """End the round if every duel is over, or else set the deadline. Sends the board if it is due, or the last."""
        results = [duel.result for duel in self._duels if isinstance(duel.result, DuelResult)]
        if len(results) == len(self._duels):
            self._finish(results, now)
        elif now < self._board_due:
            self.deadline = self._next_deadline()
            return ()
        else:
            self._board_due = math.inf
            self.deadline = self._next_deadline()
        return [(self._teacher, self._board(now))] if self._teacher in self.players else ()

    def _next_deadline(self) -> float:
        of_duels = (duel.deadline for duel in self._duels if duel.deadline is not None)
        return min([self._board_due, *of_duels])

    def _finish(self, results: list[DuelResult], now: float) -> None:
        rules, languages = self._rules, self._entries[0].languages
        points = rules.points_right, rules.points_wrong, rules.points_bonus
        self.deadline = None
        self.result = self._outcome = RoundResult(
            self._id, now, self._teacher, self._classroom, languages, points, results
        )

    def _seconds_left(self, now: float) -> float:
        return round(max(0.0, self._ends - now), 1)

    def _board(self, now: float) -> RoundBoard:
        lines = [BoardLine(nick, *duel.standing(nick)) for nick, duel in self._duel_of.items()]
        lines.sort(key=lambda line: (-line.points, -line.answered))
        return RoundBoard(self._classroom, len(self._entries), self._seconds_left(now), lines)
