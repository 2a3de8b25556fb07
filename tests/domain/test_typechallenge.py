import contextlib
import itertools
from collections import Counter
from random import Random
from typing import get_args

from hypothesis import given
from hypothesis import strategies as st
from twisted.trial.unittest import SynchronousTestCase

from wq.domain.refusal import Refusal
from wq.domain.results import Totals
from wq.domain.typechallenge import messages
from wq.domain.typechallenge.messages import LIVES, ModeName, Ready, RoundSettings, State, Type
from wq.domain.typechallenge.modes import MODES
from wq.domain.typechallenge.room import Room
from wq.domain.typechallenge.states import Signal, after
from wq.domain.typechallenge.typist import LARGEST_ALLOWANCE_SECONDS, ClientClock
from wq.domain.typechallenge.words import endless_words, typed_key, typing_words
from wq.domain.words import Entry

POOL = ["uno", "due", "città", "quattro", "quarantadue", "sei"]
NICKS = ["anna", "bob", "carla", "dino"]


class Table:
    """A room with a runner, and with clients that know only what they were sent."""

    def __init__(self, mode, seed=0, pool=POOL):
        self.room = Room(1, RoundSettings(mode, goal=30), pool, Random(seed), map(str, itertools.count()).__next__)
        self.now, self.results = 0.0, []
        self.words, self.taken, self.score, self.misses = {}, {}, Counter(), Counter()

    def start(self, nicks):
        for nick in nicks:
            self.run(self.room.join(nick, Totals(), self.now))
        for nick in nicks:
            self.play(nick, Ready())

    def play(self, nick, move):
        reply, mail = self.room.play(nick, move, self.now)
        if isinstance(move, Type) and reply.hit:
            self.words[nick].pop(reply.word_id, None)
            self.taken[nick].add(reply.word_id)
            self.score[nick] += len(move.text)
            assert reply.score == self.score[nick]
        self.run(mail)
        return reply

    def wait(self, seconds):
        end = self.now + seconds
        while self.room.players and self.room.deadline is not None and self.room.deadline <= end:
            assert self.room.deadline > self.now
            self.now = self.room.deadline
            self.run(self.room.expire(self.now))
        self.now = end

    def run(self, mail):
        for nick, event in mail:
            self._see(nick, event)
        if result := self.room.result:
            self.room.result = None
            self.results.append(result)
            assert {each.nick: each.score for each in result.players} == {n: self.score[n] for n in result.nicks()}
            assert set(result.winners) <= set(result.nicks())
            self.words, self.taken, self.score, self.misses = {}, {}, Counter(), Counter()
            if self.room.players:
                self.run(self.room.announce(self.now))

    def _see(self, nick, event):
        match event:
            case messages.TypingStarted():
                assert (event.score, event.lives) == (self.score[nick], LIVES - self.misses[nick])
                self.words[nick] = {}
                self.taken.setdefault(nick, set())
            case messages.TypingWord():
                assert self.misses[nick] < LIVES and event.word_id not in {*self.words[nick], *self.taken[nick]}
                self.words[nick][event.word_id] = event.word, self.now + event.ms / 1000
            case messages.TypingMissed():
                word, expires = self.words[nick].pop(event.word_id)
                self.misses[nick] += 1
                assert (event.word, event.lives) == (word, LIVES - self.misses[nick])
                assert abs(expires - self.now) < 0.001
            case messages.TypingTaken() if event.word_id in self.taken[nick]:
                self.taken[nick].remove(event.word_id)
                self.score[nick] -= len(event.word)
            case messages.TypingTaken():
                assert self.words[nick].pop(event.word_id)[0] == event.word
            case messages.TypingLeft():
                self.words.pop(nick, None)


def act(table, nick, action, number):
    room, shown = table.room, [word for word, _ in table.words.get(nick, {}).values()]
    if nick not in room.players:
        table.run(room.join(nick, Totals(), table.now))
    elif action == "wait":
        table.wait(number / 7)
    elif action == "type":
        table.play(nick, Type(shown[number % len(shown)] if shown else "nothing"))
    elif action == "guess":
        table.play(nick, Type(POOL[number % len(POOL)], at=table.now * 1000 - number, errors=number - 5))
    elif action == "configure":
        table.run(room.configure(nick, RoundSettings(list(MODES)[number % len(MODES)], goal=30), POOL, table.now))
    elif action in ("leave", "disconnect", "reconnect"):
        table.run(getattr(room, action)(nick, table.now))
    else:
        moves = {"ready": Ready(), "clock": messages.Clock(table.now * 1000), "team": messages.Team("bob", number % 6)}
        table.play(nick, moves[action])


ACTIONS = st.sampled_from(
    [*["wait", "type", "guess", "ready"] * 4, "clock", "team", "configure", "leave", "disconnect", "reconnect"]
)
STEPS = st.lists(st.tuples(st.sampled_from(NICKS), ACTIONS, st.integers(0, 60)), min_size=40, max_size=150)


class RuleTests(SynchronousTestCase):
    @given(st.sampled_from(list(MODES)), st.integers(0, 999), STEPS)
    def test_whatever_players_do_their_screens_agree_with_the_result_and_the_room_comes_to_rest(
        self, mode, seed, steps
    ):
        table = Table(mode, seed)
        table.start(NICKS[: MODES[mode].most])
        for step in steps:
            with contextlib.suppress(Refusal):
                act(table, *step)
            if not table.room.players:
                break
        table.wait(300)
        self.assertGreater(len(table.results), 0)
        self.assertIsNone(table.room.deadline)

    @given(st.sampled_from(list(MODES)), st.integers(0, 999), st.integers(2, 16))
    def test_a_round_in_which_nobody_types_ends_within_half_a_minute(self, mode, seed, count):
        table = Table(mode, seed)
        table.start([f"player{number}" for number in range(min(count, MODES[mode].most))])
        table.wait(30)
        [result] = table.results
        self.assertEqual({tally.score for tally in result.players}, {0})

    def test_a_word_past_its_time_is_missed_even_if_the_timer_is_late(self):
        table = Table("solo")
        table.start(["anna"])
        table.wait(2)
        [(word, expires)] = table.words["anna"].values()
        reply, mail = table.room.play("anna", Type(word), expires + 0.01)
        self.assertFalse(reply.hit)
        self.assertEqual([event.word for _, event in mail if event.name == "typing_missed"], [word])

    def test_a_player_whose_last_life_ran_out_cannot_score_before_a_late_timer(self):
        table = Table("solo")
        table.start(["anna"])
        while table.misses["anna"] < 2:
            table.wait(0.1)
        (_, expires), *_, (newest, _) = table.words["anna"].values()
        reply, _ = table.room.play("anna", Type(newest), expires + 0.01)
        self.assertEqual((reply.hit, table.room.result.players[0].score), (False, 0))

    def test_a_stalled_server_costs_no_word_that_it_never_sent(self):
        table = Table("solo")
        table.start(["anna"])
        self.assertNotIn("typing_missed", [event.name for _, event in table.room.expire(60)])

    def test_every_mode_has_rules(self):
        self.assertEqual(list(MODES), list(get_args(ModeName)))


class StateTests(SynchronousTestCase):
    def ways_out(self, state):
        ways = {}
        for signal in get_args(Signal):
            with contextlib.suppress(Refusal):
                ways[signal] = after(state, signal)
        return ways

    def test_ready_leads_only_into_the_round(self):
        self.assertEqual(self.ways_out("ready"), {"game_start": "running"})

    def test_only_the_end_of_the_round_frees_those_who_watch(self):
        self.assertEqual([self.ways_out("waiting"), self.ways_out("out")], [{"game_end": "settings"}] * 2)

    def test_every_state_can_be_reached_and_left(self):
        ways = [self.ways_out(state) for state in get_args(State)]
        self.assertTrue(all(ways))
        self.assertEqual({"connecting", *(state for each in ways for state in each.values())}, set(get_args(State)))


class ClockTests(SynchronousTestCase):
    @given(st.floats(0, 60), st.floats(), st.none() | st.floats())
    def test_no_timestamp_gains_more_than_the_round_trip_or_the_allowance(self, round_trip, answer, stamp):
        clock = ClientClock(probed_at=0)
        clock.answered(answer, round_trip)
        self.assertTrue(100 - min(round_trip, LARGEST_ALLOWANCE_SECONDS) <= clock.when(stamp, 100) <= 100)

    @given(st.floats(0, 0.1), st.floats(-1e9, 1e9))
    def test_an_honest_timestamp_is_believed_whatever_the_offset(self, one_way, offset):
        clock = ClientClock(probed_at=0)
        clock.answered((one_way + offset) * 1000, 2 * one_way)
        self.assertAlmostEqual(clock.when((50 + offset) * 1000, 50 + one_way), 50, 4)

    def test_an_answer_that_nobody_asked_for_earns_nothing(self):
        clock = ClientClock()
        clock.answered(0, 10)
        self.assertEqual(clock.when(0, 20), 20)


class WordTests(SynchronousTestCase):
    def test_case_and_the_way_of_writing_an_accent_are_free(self):
        self.assertEqual(len(set(map(typed_key, ["città", " CITTÀ ", "citta'", "citta’", "citta\u0300"]))), 1)
        self.assertNotEqual(typed_key("citta"), typed_key("città"))

    def test_handy_single_words_are_preferred_and_listed_once(self):
        entries = [Entry("re", ("king",)), Entry("sovrano", ("king",)), Entry("per favore", ("if you please",))]
        self.assertEqual([typing_words(entries, "it"), typing_words(entries, "en")], [["sovrano"], ["king"]])
        self.assertEqual(typing_words(entries[2:], "it"), ["per favore"])

    @given(st.integers(1, 40), st.integers(0, 999))
    def test_no_word_returns_before_half_the_pool_was_dealt(self, size, seed):
        drawn = list(itertools.islice(endless_words(list(map(str, range(size))), Random(seed)), 100))
        stretch = size // 2 + 1
        self.assertEqual({len(set(drawn[at : at + stretch])) for at in range(100 - stretch)}, {stretch})
