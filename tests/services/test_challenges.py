from twisted.internet.defer import Deferred
from twisted.trial.unittest import SynchronousTestCase

from tests.support.world import World
from wq.domain.words import Entry
from wq.services.challenges import MOST_SENT


class ChallengeTests(SynchronousTestCase):
    def setUp(self):
        self.world = World(self)
        self.anna, self.bob, self.carla = self.world.friends("anna", "bob", "carla")

    def assert_ended(self, challenge, reason):
        for peer in (self.anna, self.bob):
            event = peer.event("challenge_ended")
            self.assertEqual((event["challenge"], event["reason"]), (challenge, reason))
        self.assertEqual(self.bob.error("accept", nick="anna"), "no_challenge")
        self.assertEqual(self.world.clock.getDelayedCalls(), [])

    def test_the_friend_is_told_once(self):
        challenge = self.anna.ok("challenge", nick="BOB")["challenge"]
        self.world.clock.advance(5)
        event = self.bob.event("challenged")
        self.assertEqual((event["challenge"], event["from"], event["seconds"]), (challenge, "anna", 20))

    def test_an_id_is_not_used_again_after_a_restart(self):
        before = self.anna.ok("challenge", nick="bob")["challenge"]
        self.world.clock.advance(1)
        self.world.restart()
        self.bob.resumed()
        self.assertNotEqual(self.anna.resumed().ok("challenge", nick="bob")["challenge"], before)

    def test_it_expires_after_t1(self):
        challenge = self.anna.ok("challenge", nick="bob")["challenge"]
        self.world.clock.advance(19.5)
        self.assertEqual(self.anna.events(), [])
        self.world.clock.advance(0.5)
        self.assert_ended(challenge, "expired")

    def test_decline(self):
        challenge = self.anna.ok("challenge", nick="bob")["challenge"]
        self.bob.ok("decline", nick="anna")
        self.assert_ended(challenge, "declined")

    def test_cancel(self):
        challenge = self.anna.ok("challenge", nick="bob")["challenge"]
        self.assertEqual(self.bob.error("cancel"), "no_challenge")
        self.anna.ok("cancel")
        self.assert_ended(challenge, "cancelled")

    def test_it_ends_when_either_goes_offline(self):
        self.anna.ok("challenge", nick="bob")
        self.bob.ok("challenge", nick="carla")
        self.bob.drop()
        self.assertEqual(
            [peer.event("challenge_ended")["reason"] for peer in (self.anna, self.carla)], ["cancelled"] * 2
        )

    def test_a_new_connection_gets_it_again_with_the_time_left(self):
        self.anna.ok("challenge", nick="bob")
        self.world.clock.advance(8)
        self.assertEqual(self.bob.resumed().event("challenged")["seconds"], 12)

    def test_it_fails_at_once(self):
        self.world.player("dino")
        for nick in ("dino", "nobody", "anna"):
            self.assertEqual(self.anna.error("challenge", nick=nick), "not_friends")
        self.anna.ok("challenge", nick="bob")
        self.assertEqual(self.anna.error("challenge", nick="bob"), "busy")
        self.assertEqual(self.anna.error("accept", nick="bob"), "no_challenge")
        self.world.duel(self.bob, self.carla)
        self.assertEqual(self.anna.error("challenge", nick="bob"), "busy")
        self.assertEqual(self.bob.error("challenge", nick="anna"), "busy")
        self.carla.drop()
        self.assertEqual(self.anna.error("challenge", nick="carla"), "offline")

    def test_crossed_challenges_make_one_duel(self):
        self.anna.ok("challenge", nick="bob")
        self.bob.ok("challenge", nick="anna")
        self.anna.ok("accept", nick="bob")
        self.assertEqual(self.bob.error("accept", nick="anna"), "no_challenge")
        self.assertEqual([len(peer.events("duel_started")) for peer in (self.anna, self.bob)], [1, 1])

    def test_accepting_one_cancels_the_others(self):
        self.anna.ok("challenge", nick="bob")
        self.carla.ok("challenge", nick="bob")
        self.assertEqual(self.bob.error("accept"), "bad_request")
        self.bob.ok("accept", nick="anna")
        self.assertEqual(self.carla.event("challenge_ended")["reason"], "cancelled")

    def test_players_are_busy_while_their_words_are_translated(self):
        world = World(self, ask=lambda word: Deferred())
        anna, bob, carla = world.friends("anna", "bob", "carla")
        anna.ok("challenge", nick="carla")
        world.duel(anna, bob)
        self.assertEqual(carla.error("accept", nick="anna"), "no_challenge")
        self.assertEqual(carla.error("challenge", nick="bob"), "busy")
        self.assertEqual(anna.error("answer", text="bottle"), "not_playing")

    def test_open_challenges_are_limited(self):
        host, *others = self.world.friends(*(f"player{number}" for number in range(MOST_SENT + 2)))
        replies = [host.ask("challenge", nick=other.nick).get("code") for other in others]
        self.assertEqual(replies, [None] * MOST_SENT + ["limit_reached"])


class SelectionTests(SynchronousTestCase):
    def setUp(self):
        words = [
            Entry("pane", ("bread",), "easy", "food"),
            Entry("lievito", ("yeast",), "hard", "food"),
            Entry("treno", ("train",), "easy", "travel"),
        ]
        self.world = World(self, words, words=1)
        self.anna, self.bob = self.world.friends("anna", "bob")

    def dealt(self, **selection):
        words = set()
        for _ in range(20):
            self.world.duel(self.anna, self.bob, **selection)
            words.add(self.anna.event("duel_started")["word"])
            self.anna.answer(True), self.bob.answer(True)
        return words

    def test_level_and_topic_narrow_the_words(self):
        self.assertEqual(self.dealt(), {"pane", "lievito", "treno"})
        self.assertEqual(self.dealt(level="easy"), {"pane", "treno"})
        self.assertEqual(self.dealt(topic="Cibo"), {"pane", "lievito"})
        self.assertEqual(self.dealt(level="hard", topic="food"), {"lievito"})

    def test_a_choice_without_words_is_refused(self):
        self.assertEqual(self.anna.error("challenge", nick="bob", level="medium"), "too_few_words")
        self.assertEqual(self.anna.error("challenge", nick="bob", level="absurd"), "bad_request")
        self.assertIn('Did you mean "food"', self.anna.ask("challenge", nick="bob", topic="fod")["message"])

    def test_topics(self):
        self.assertEqual(
            self.anna.ok("topics")["topics"], [{"name": "food", "words": 2}, {"name": "travel", "words": 1}]
        )

    def test_a_rematch_keeps_the_choice_and_starts_when_both_ask(self):
        self.assertEqual(self.anna.error("rematch"), "no_duel")
        self.dealt(level="hard")
        self.bob.events()
        self.assertFalse(self.anna.ok("rematch")["accepted"])
        self.assertEqual(self.bob.event("challenged")["level"], "hard")
        self.assertTrue(self.bob.ok("rematch")["accepted"])
        self.assertEqual(self.anna.event("duel_started")["word"], "lievito")
