"""Duels without a friend: the bot, and whoever is waiting."""

from twisted.internet.defer import Deferred
from twisted.trial.unittest import SynchronousTestCase

from tests.support.learners import GRADED, duel_the_bot, work_through
from tests.support.world import World
from wq.domain.duel import COMEBACK_SECONDS
from wq.services.translation import DEADLINE_SECONDS


def answered(ended):
    return {player["nick"]: player["right"] + player["wrong"] for player in ended["players"]}


class OpponentCase(SynchronousTestCase):
    def start(self, **settings):
        self.world = World(self, GRADED, **settings)
        self.clock = self.world.clock
        self.anna, self.bob = self.world.player("anna"), self.world.player("bob")

    def setUp(self):
        self.start()


class BotTests(OpponentCase):
    def test_the_nick_is_reserved(self):
        for nick in ("bot", "BOT", "ｂｏｔ"):
            self.assertEqual(self.bob.error("register", nick=nick, password="secret"), "bad_nick")

    def test_it_starts_at_once_and_answers_as_time_passes(self):
        self.assertTrue(self.anna.ok("challenge", nick="Bot")["accepted"])
        self.assertEqual([(each["type"], each["opponent"]) for each in self.anna.events()], [("duel_started", "bot")])
        self.assertEqual(self.anna.error("challenge", nick="bot"), "busy")
        self.clock.pump([1] * 59)
        self.assertEqual([each["answered"] for each in self.anna.events()], [1, 2, 3])
        self.clock.advance(1)
        self.assertEqual(answered(self.anna.event("duel_ended")), {"anna": 0, "bot": 3})

    def test_nobody_waits_for_it_to_finish(self):
        duel_the_bot(self.anna)
        self.assertEqual(answered(self.anna.event("duel_ended")), {"anna": 3, "bot": 3})
        self.assertEqual(self.clock.getDelayedCalls(), [])

    def test_a_win_is_in_the_history_but_never_in_the_score(self):
        self.start(words=8)
        duel_the_bot(self.anna, self.world.right, strength="weak")
        self.world.restart()
        anna = self.anna.resumed()
        self.assertEqual(anna.ok("review")["winner"], "anna")
        self.assertEqual([anna.ok("score")[key] for key in ("score", "duels", "duels_won")], [0, 0, 0])

    def test_the_strength_is_chosen_or_follows_the_level_and_a_rematch_keeps_it(self):
        def points_in_rematches(**choice):
            duel_the_bot(self.anna, **choice)
            self.anna.events()
            for _ in range(15):
                self.anna.ok("rematch")
                self.assertIn(choice["level"], "".join(work_through(self.anna, "duel_started")))
            return sum(ended["players"][1]["points"] for ended in self.anna.events("duel_ended"))

        self.assertGreater(points_in_rematches(level="hard"), points_in_rematches(level="hard", strength="weak") + 30)
        self.assertGreater(points_in_rematches(level="easy", strength="strong"), points_in_rematches(level="easy") + 30)

    def test_leaving_ends_it_at_once(self):
        self.anna.ok("challenge", nick="bot")
        self.anna.answer(True)
        self.anna.ok("leave")
        self.assertEqual(answered(self.anna.event("duel_ended")), {"anna": 1, "bot": 3})
        self.assertEqual(self.clock.getDelayedCalls(), [])
        self.anna.ok("rematch")

    def test_leaving_before_the_words_are_ready_leaves_nothing_running(self):
        self.start(ask=lambda word: Deferred())
        self.anna.ok("challenge", nick="bot")
        self.anna.ok("leave")
        self.clock.advance(DEADLINE_SECONDS)
        self.assertEqual([each["type"] for each in self.anna.events()], ["duel_ended"])
        self.assertEqual(self.clock.getDelayedCalls(), [])

    def test_it_plays_on_while_the_player_is_away(self):
        self.anna.ok("challenge", nick="bot", strength="strong")
        self.anna.drop()
        self.clock.advance(COMEBACK_SECONDS - 1)
        back = self.anna.resumed()
        self.assertGreater(back.event("progress")["answered"], 0)
        self.clock.advance(30)
        self.assertEqual(len(work_through(back, "duel_started")), 3)
        self.assertEqual(answered(back.event("duel_ended")), {"anna": 3, "bot": 3})

    def test_it_does_not_wait_for_a_player_who_stays_away(self):
        self.anna.ok("challenge", nick="bot", strength="strong")
        self.anna.drop()
        self.clock.pump([1] * 30)
        self.assertEqual(self.clock.getDelayedCalls(), [])
        self.assertEqual(answered(self.anna.resumed().ok("review")), {"anna": 0, "bot": 3})


class QuickTests(OpponentCase):
    def opponents(self, *peers):
        return [[each["opponent"] for each in peer.events("duel_started")] for peer in peers]

    def test_two_strangers_are_paired_and_their_duel_counts(self):
        self.assertEqual([peer.ok("quick")["seconds"] for peer in (self.anna, self.bob)], [10, 0])
        self.assertEqual(self.anna.error("quick"), "busy")
        self.clock.advance(10)
        self.anna.answer(True, True, True), self.bob.answer(False, False, False)
        self.assertEqual(self.opponents(self.anna, self.bob), [["bob"], ["anna"]])
        self.assertEqual((self.anna.ok("score")["score"], self.clock.getDelayedCalls()), (9, []))

    def test_the_bot_plays_after_the_wait_with_the_words_asked_for(self):
        self.clock.advance(self.anna.ok("quick", level="hard", topic="home")["seconds"] - 0.5)
        self.assertEqual(self.anna.events(), [])
        self.clock.advance(0.5)
        started = self.anna.event("duel_started")
        self.assertEqual((started["opponent"], started["word"][:-1]), ("bot", "homehard"))
        self.assertEqual(self.bob.ok("quick", level="hard", topic="home")["seconds"], 10)

    def test_only_those_who_want_the_same_words_are_paired(self):
        carla = self.world.player("carla")
        self.anna.ok("quick", topic="food"), self.bob.ok("quick", topic="food", reverse=True)
        carla.ok("quick", topic="cibo")
        self.assertEqual(self.opponents(self.anna, self.bob, carla), [["carla"], [], ["anna"]])

    def test_asking_again_replaces_the_first_wish(self):
        self.anna.ok("quick"), self.anna.ok("quick"), self.anna.ok("quick", level="easy"), self.bob.ok("quick")
        self.clock.advance(10)
        self.assertEqual(self.opponents(self.anna, self.bob), [["bot"], ["bot"]])

    def test_cancelling_leaving_or_playing_something_else_ends_the_wait(self):
        for stop in (lambda: self.anna.ok("cancel"), lambda: self.anna.drop(), lambda: self.anna.ok("dungeon")):
            self.start()
            self.anna.ok("quick")
            stop()
            self.assertEqual(self.clock.getDelayedCalls(), [])
            self.assertEqual(self.bob.ok("quick")["seconds"], 10)

    def test_there_is_nothing_to_cancel_twice(self):
        self.anna.ok("quick"), self.anna.ok("cancel")
        self.assertEqual(self.anna.error("cancel"), "no_challenge")

    def test_a_block_keeps_two_apart_whoever_came_first(self):
        self.anna.ok("block", nick="bob")
        for first, second in [(self.anna, self.bob), (self.bob, self.anna)]:
            first.ok("quick")
            self.assertEqual(second.ok("quick")["seconds"], 10)
            first.ok("cancel"), second.ok("cancel")
