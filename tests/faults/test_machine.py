"""Many players, every command, and all that can go wrong between two of them."""

import errno
import os
from contextlib import ExitStack
from random import Random
from types import SimpleNamespace
from typing import ClassVar

from hypothesis import Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test
from twisted.internet.defer import Deferred
from twisted.internet.task import deferLater
from twisted.logger import formatEvent, globalLogPublisher
from twisted.python.monkey import MonkeyPatcher
from twisted.trial.unittest import SynchronousTestCase

from tests.faults.audit import assert_sound
from tests.faults.crowd import LIKELY, NICKS, Actor, pass_time, school
from tests.fuzz import EFFORT, examples
from tests.support.world import now
from wq.domain.refusal import Refusal
from wq.domain.vocabulary import TABLE
from wq.services.admin import actions
from wq.services.tokens import new_token

# Tokens and join codes differ from run to run, so a failure cannot be shrunk.
RUNS = settings(examples(10), stateful_step_count=150, phases=[Phase.generate], report_multiple_bugs=False)

OPERATIONS = [actions.Teacher, actions.Unban, actions.Kick, actions.Ban, actions.Delete]
DRASTIC = {"logout", "quit", "delete_account", "delete_class", "delete_list", "remove_pupil"}

seats = st.integers(0, len(NICKS) - 1)


class Players(RuleBasedStateMachine):
    succeeded: ClassVar[set] = set()

    def __init__(self):
        super().__init__()
        self.stack, self.failures, self.shut, self.seen = ExitStack(), [], set(), set()
        self.is_disk_failing = self.ends_by_waiting = False
        self.stack.enter_context(MonkeyPatcher((os, "fsync", self._fsync)))
        globalLogPublisher.addObserver(self._note)
        self.stack.callback(globalLogPublisher.removeObserver, self._note)
        self.world, peers = school(SimpleNamespace(addCleanup=self.stack.callback), ask=self._translate_slowly)
        self.matches, self.shared = self.world.server.matches, {}
        self.actors = [Actor(peer, self.shared, self.succeeded) for peer in peers]
        self.actors[0].send("class", classroom="3b")
        self.connections = list(peers)

    def _fsync(self, descriptor):
        if self.is_disk_failing:
            raise OSError(errno.EIO, os.strerror(errno.EIO))

    def _note(self, event):
        if "log_failure" in event:
            self.failures.append(formatEvent(event) + event["log_failure"].getTraceback())

    async def _translate_slowly(self, word):
        return await deferLater(self.world.clock, 0.5, list)

    @initialize(number=st.integers(0, 2**32), ends_by_waiting=st.booleans())
    def begin(self, number, ends_by_waiting):
        """Details are left to a plain generator, since hypothesis repeats itself too much to get far."""
        self.random, self.ends_by_waiting = Random(number), ends_by_waiting

    @rule()
    def send_any_commands(self):
        for _ in range(20):
            self._send_one(self.random.choice(self.actors))

    @rule(first=seats, second=seats, then=st.sampled_from(["accept", "accept", "decline", "ping"]))
    def challenge(self, first, second, then):
        self.actors[first].send("challenge", nick=NICKS[second])
        self.actors[second].send(then, nick=NICKS[first])
        self._send_one(self.actors[first], "duel")

    @rule(
        party=st.lists(seats, min_size=1, max_size=4),
        mode=st.sampled_from(LIKELY["mode"]),
    )
    def gather_in_a_room(self, party, mode):
        self.actors[party[0]].send("typing", mode=mode)
        for seat in party[1:]:
            self.actors[seat].send("typing", room=self.shared.get("room", [1])[0])
        self._send_one(self.actors[party[0]], "typing")
        for seat in party:
            self.actors[seat].send("ready")

    @rule(seat=seats, cmd=st.sampled_from(["dungeon", "practice", "quick", "leave"]), resumable=st.booleans())
    def start_or_leave_alone(self, seat, cmd, resumable):
        self.actors[seat].send(cmd, resumable=resumable)

    @rule(then=st.sampled_from(["ping", "leave", "end_round"]))
    def start_a_round(self, then):
        self.actors[0].send("start_round", classroom="3b")
        self.actors[0].send(then)
        for _ in range(3):
            self._send_one(self.actors[0], "teaching")

    def _send_one(self, actor, group=None):
        rows = [row for row in TABLE if group in (None, row.group)]
        [row] = self.random.choices(rows, [0.1 if row.name in DRASTIC else 1 for row in rows])
        actor.improvise(row, self.random)

    @rule(moves=st.integers(1, 12))
    def play_on(self, moves):
        for actor in self.random.sample(self.actors, 4) * moves:
            game = self.matches.game_of(actor.nick)
            if game in ("typing", "dungeon") and self.random.random() < 0.3:
                self._send_one(actor, game)
            elif game:
                actor.play_on(game, self.random)

    @rule(seat=seats)
    def drop(self, seat):
        self.actors[seat].drop()

    @rule(party=st.sets(seats, min_size=1), by_token=st.booleans())
    def come_back(self, party, by_token):
        for actor in (self.actors[seat] for seat in sorted(party)):
            self._reconnect(actor)
            if by_token:
                actor.send("resume", token=actor.token)
            else:
                for cmd in ("register", "login"):
                    actor.send(cmd, nick=actor.nick, password="secret")

    def _reconnect(self, actor):
        actor.reconnect()
        self.connections.append(actor.peer)

    @rule(seconds=st.sampled_from([0.1, 0.5, 2, 10, 15, 20, 31, 61, 130]))
    def wait(self, seconds):
        pass_time(self.world.clock, seconds)

    @rule(name=st.sampled_from(["disk", "disk", "hashing"]))
    def slow_down(self, name):
        if name not in self.shut:
            self.shut.add(name)
            getattr(self.world, name).shut()

    @rule()
    def catch_up(self):
        for name in sorted(self.shut):
            getattr(self.world, name).open()
        self.shut.clear()

    @rule(is_failing=st.sampled_from([False, False, True]))
    def break_or_mend_the_disk(self, is_failing):
        self.is_disk_failing = is_failing

    @rule(seat=seats, kind=st.sampled_from(OPERATIONS))
    def operate(self, seat, kind):
        acting = Deferred.fromCoroutine(self.world.server.operator.act(kind(NICKS[seat])))
        acting.addErrback(lambda failure: failure.trap(Refusal))

    @invariant()
    def life_goes_on(self):
        """Or a run would spend most of its steps with nobody able to do anything."""
        self.play_on(moves=self.random.randrange(2))
        self.wait(self.random.choice([0, 0, 0.6]))
        self._send_one(self.random.choice(self.actors))
        if self.random.random() < 0.2:
            self.is_disk_failing = False
            self.catch_up()
        for seat, actor in enumerate(self.actors):
            if not self.world.server.players.is_online(actor.nick) and self.random.random() < 0.2:
                self.come_back({seat}, by_token=self.random.random() < 0.5)

    @invariant()
    def nothing_has_failed(self):
        for actor in self.actors:
            actor.read()
        for peer in [peer for peer in self.connections if peer.is_closed]:
            self.connections.remove(peer)
            peer.drop()
        assert not self.failures, self.failures[0]

    @invariant()
    def nobody_is_in_two_matches(self):
        self.seen = {match for match in (*self.seen, *map(self.matches.match_of, NICKS)) if match and not match.is_over}
        for match in self.seen:
            assert match.game.players
            for nick in match.game.players:
                assert self.matches.match_of(nick) is match, (nick, match.game.name, self.matches.game_of(nick))

    def teardown(self):
        with self.stack:
            self.is_disk_failing = False
            self.catch_up()
            if self.ends_by_waiting:
                self._check_that_time_alone_ends_everything()
            self._check_that_everyone_can_leave_and_play_again()
            self._check_the_store()

    def _settle(self, seconds):
        self.wait(seconds)
        self.nothing_has_failed()
        self.nobody_is_in_two_matches()

    def _check_that_time_alone_ends_everything(self):
        """But for the games that have no clock, which end once their player has gone."""
        self._settle(900)
        assert set(self.matches.running()) <= {"dungeon", "practice", "typing"}, self.matches.running()
        assert not any(actor.unanswered for actor in self.actors if not actor.peer.is_closed)
        self._drop_everyone()
        self._settle(900)
        assert not self.matches.running(), self.matches.running()

    def _check_that_everyone_can_leave_and_play_again(self):
        """In less time than any timeout takes, so that a timer which was left behind is still there."""
        self._drop_everyone()
        self._settle(4)
        peers = list(map(self._let_in, now(self.world.store.accounts(LIKELY["nick"]))))
        for peer in peers:
            peer.ask("leave")
        self._settle(4)
        for peer in peers:
            peer.ok("dungeon")
            peer.ok("leave")
            assert peer.ok("rooms") == {"rooms": []}
            peer.drop()
        assert not (self.matches.running() or self.matches.saving or self.world.server.players)
        assert not self.world.clock.getDelayedCalls(), self.world.clock.getDelayedCalls()

    def _drop_everyone(self):
        for peer in self.connections:
            peer.drop()

    def _let_in(self, account):
        text, token = new_token(account.nick, account.password_hash, self.world.clock.seconds())
        now(self.world.store.set_banned(account.nick, False))
        now(self.world.store.add_token(account.nick, token))
        peer = self.world.json()
        peer.ok("resume", token=text)
        return peer

    def _check_the_store(self):
        before = now(self.world.store.accounts(LIKELY["nick"]))
        self.world.restart()
        assert now(self.world.store.accounts(LIKELY["nick"])) == before
        for account in before:
            assert_sound(self.world.store, account.nick)


class MachineTests(SynchronousTestCase):
    def test_nobody_is_stuck_or_in_two_matches_no_timer_leaks_and_totals_add_up(self):
        """It goes on until every command in the table has succeeded."""
        commands = {row.name for row in TABLE}
        for attempt in range(20):
            machine = Players if EFFORT > 1 else seed(attempt)(Players)
            run_state_machine_as_test(machine, settings=RUNS)
            if Players.succeeded == commands:
                break
        self.assertEqual(Players.succeeded, commands)
