"""Starting a class's round, and going over it afterwards."""

from random import Random

from attrs import evolve, frozen

from wq.domain.duel import LONGEST_KEPT_ANSWER, DuelRules
from wq.domain.judging import answer_key
from wq.domain.refusal import Refusal, require_within
from wq.domain.school.desk import MOST_ADDITIONS, Desk, full_name
from wq.domain.school.messages import AcceptAnswer, Results, RoundBegun, RoundReport, StartRound
from wq.domain.school.result import RoundResult
from wq.domain.school.round import ClassRound
from wq.domain.words import Selection
from wq.services.dealer import Dealer
from wq.services.ids import new_id
from wq.services.library import Library
from wq.services.matches import Matches
from wq.services.reach import Reach
from wq.services.school.desks import Desks
from wq.services.session import Session, handles
from wq.services.store.interface import Store

MOST_WORDS = 100
LONGEST_SECONDS = 3600
ROUNDS_IN_REACH = 100


@frozen
class Rounds:
    _random: Random
    _store: Store
    _reach: Reach
    _matches: Matches
    _library: Library
    _dealer: Dealer
    _desks: Desks
    _rules: DuelRules

    @handles(StartRound)
    async def start(self, session: Session, command: StartRound) -> RoundBegun:
        teacher = await self._desks.teacher(session.nick)
        classroom = (await self._desks.read(teacher.nick)).classroom(command.classroom)
        source = await self._library.source(
            teacher, Selection(command.level, command.topic, command.list, command.reverse), 1
        )
        rules = self._rules_for(command, len(source.pool))
        entries = await self._dealer.deal(source.pool, rules.words, source.as_asked)
        members = {each.nick for each in await self._store.members(full_name(teacher.nick, classroom.name))}
        self._matches.require_free(teacher.nick)
        present = await self._reach.call_in(sorted(members))
        if not session.nick:
            raise Refusal("not_logged_in")
        pupils = [nick for nick, is_busy in present.items() if not is_busy]
        if not pupils:
            raise Refusal("nobody_present")
        extra_time = {nick: classroom.extra_time.get(nick, 0) for nick in pupils}
        game = ClassRound(teacher.nick, classroom.name, extra_time, rules, source.selection, self._random, new_id)
        self._matches.advance(self._matches.open(game), lambda now: game.start(entries, now))
        return RoundBegun(len(pupils), [nick for nick in present if nick not in extra_time])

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
        position = require_within("word", command.word, 1, len(result.duels[0].words)) - 1
        if not (answer_key(answer) and answer.isprintable() and len(answer) <= LONGEST_KEPT_ANSWER):
            raise Refusal("bad_request", "answer")
        addition = result.addition(position, answer)

        def add(desk: Desk) -> None:
            if len(desk.additions) >= MOST_ADDITIONS:
                raise Refusal("limit_reached", "additions", most=MOST_ADDITIONS)
            if addition not in desk.additions:
                desk.additions.append(addition)

        return result.report((await self._desks.change(teacher, add)).additions, command.number, len(rounds))

    def _rules_for(self, command: StartRound, available: int) -> DuelRules:
        """A short list is played whole, and more words get more time unless the teacher says otherwise."""
        usual = self._rules
        words = (
            min(usual.words, max(available, 1))
            if command.words is None
            else require_within("words", command.words, 1, MOST_WORDS)
        )
        if command.seconds is None:
            return evolve(usual, words=words, seconds=usual.seconds * max(1, words / usual.words))
        return evolve(usual, words=words, seconds=require_within("seconds", command.seconds, 1, LONGEST_SECONDS))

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
