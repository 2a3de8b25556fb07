"""Starting a class's round, and going over it afterwards."""

from collections.abc import Awaitable
from random import Random

from attrs import evolve

from wq.domain.duel import LONGEST_KEPT_ANSWER, DuelRules
from wq.domain.refusal import Refusal, require_within
from wq.domain.replies import Reply
from wq.domain.school.desk import MOST_ADDITIONS, Desk, full_name
from wq.domain.school.messages import AcceptAnswer, EndRound, Results, RoundBegun, RoundReport, StartRound
from wq.domain.school.result import RoundResult
from wq.domain.school.round import CallTime, ClassRound
from wq.domain.words import Entry, Selection
from wq.services.dealer import Dealer
from wq.services.ids import new_id
from wq.services.library import Library, Source
from wq.services.matches import Match, Matches
from wq.services.players import Players
from wq.services.reach import Reach
from wq.services.school.desks import Desks
from wq.services.session import Session, handles
from wq.services.store.interface import Store

MOST_WORDS = 100
LONGEST_SECONDS = 3600
ROUNDS_IN_REACH = 300
"""Of all a teacher's classes together."""


class Rounds:
    """A teacher has one round running at most, and can end it also after leaving its board."""

    def __init__(
        self,
        random: Random,
        store: Store,
        players: Players,
        reach: Reach,
        matches: Matches,
        library: Library,
        dealer: Dealer,
        desks: Desks,
        rules: DuelRules,
    ) -> None:
        self._random, self._store, self._reach, self._matches = random, store, reach, matches
        self._library, self._dealer, self._desks, self._rules = library, dealer, desks, rules
        self._running: dict[str, tuple[Match, ClassRound]] = {}
        players.on_arrival.append(self._show_board)

    @handles(StartRound)
    async def start(self, session: Session, command: StartRound) -> RoundBegun:
        teacher = await self._desks.teacher(session.nick)
        classroom = (await self._desks.read(teacher.nick)).classroom(command.classroom)
        source = await self._library.source(
            teacher, Selection(command.level, command.topic, command.list, command.reverse), 1
        )
        seconds = None if command.seconds is None else require_within("seconds", command.seconds, 1, LONGEST_SECONDS)
        entries = await self._deal(source, command.words)
        rules = self._rules_for(len(entries), seconds)
        members = {each.nick for each in await self._store.members(full_name(teacher.nick, classroom.name))}
        if teacher.nick in self._running:
            raise Refusal("round_running", "own")
        self._matches.require_free(teacher.nick)
        present = await self._reach.call_in(sorted(members))
        if not session.nick:
            raise Refusal("not_logged_in")
        pupils = [nick for nick, is_busy in present.items() if not is_busy]
        if not pupils:
            raise Refusal("nobody_present")
        extra_time = {nick: classroom.extra_time.get(nick, 0) for nick in pupils}
        game = ClassRound(teacher.nick, classroom.name, extra_time, rules, source.selection, self._random, new_id)
        match = self._matches.open(game)
        self._running[teacher.nick], match.on_end = (match, game), lambda: self._running.pop(teacher.nick)
        self._matches.advance(match, lambda now: game.start(entries, now))
        return RoundBegun(len(pupils), [nick for nick in present if nick not in extra_time])

    @handles(EndRound)
    async def end(self, session: Session, command: EndRound) -> Reply:
        teacher = (await self._desks.teacher(session.nick)).nick
        if teacher not in self._running:
            raise Refusal("not_playing", "round")
        match, game = self._running[teacher]
        if teacher not in match.seated:
            self._matches.admit(match, teacher, game.watch)
        reply = self._matches.play(session, CallTime())
        return await reply if isinstance(reply, Awaitable) else reply

    @handles(Results)
    async def results(self, session: Session, command: Results) -> RoundReport:
        return await self.report(session.nick, command.classroom, command.number)

    async def report(self, teacher: str, classroom: str, number: int) -> RoundReport:
        desk, rounds = await self._rounds(teacher, classroom, number)
        return rounds[number - 1].report(desk.additions, number, len(rounds))

    @handles(AcceptAnswer)
    async def accept(self, session: Session, command: AcceptAnswer) -> RoundReport:
        teacher, answer = session.nick, " ".join(command.answer.split())
        _, rounds = await self._rounds(teacher, command.classroom, command.number)
        result = rounds[command.number - 1]
        if not answer.isprintable() or len(answer) > LONGEST_KEPT_ANSWER:
            raise Refusal("bad_request", "answer")
        addition = result.addition(command.word, answer)

        def add(desk: Desk) -> None:
            if addition not in desk.additions:
                desk.additions.append(addition)
            if len(desk.additions) > MOST_ADDITIONS:
                raise Refusal("limit_reached", "additions", most=MOST_ADDITIONS)

        return result.report((await self._desks.change(teacher, add)).additions, command.number, len(rounds))

    async def _deal(self, source: Source, words: int | None) -> list[Entry]:
        """Unless the teacher asks for a number, a short list is played whole."""
        if words is not None:
            return await self._dealer.deal(source.pool, require_within("words", words, 1, MOST_WORDS), source.as_asked)
        if entries := await self._dealer.draw(source.pool, self._rules.words, source.as_asked):
            return entries
        raise Refusal("too_few_words", needed=1)

    def _rules_for(self, words: int, seconds: float | None) -> DuelRules:
        """More words than a duel's get more time, unless the teacher says otherwise."""
        usual = self._rules
        return evolve(usual, words=words, seconds=seconds or usual.seconds * max(1, words / usual.words))

    def _show_board(self, nick: str) -> None:
        """For a teacher who logged out in the middle, perhaps to log in at the projector."""
        if nick in self._running and self._matches.match_of(nick) is None:
            match, game = self._running[nick]
            self._matches.advance(match, game.watch)

    async def _rounds(self, teacher: str, name: str, number: int) -> tuple[Desk, list[RoundResult]]:
        desk = await self._desks.read(teacher)
        classroom = desk.classroom(name)
        rounds = [
            result
            for result in await self._store.history(teacher, ROUNDS_IN_REACH, RoundResult.game)
            if isinstance(result, RoundResult)
            and (result.teacher, result.classroom) == (teacher, classroom.name)
            and result.ended >= classroom.created
        ]
        if not 1 <= number <= len(rounds):
            raise Refusal("no_round")
        return desk, rounds
