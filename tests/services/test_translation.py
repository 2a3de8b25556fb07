"""When the translation service is asked and what becomes of its answers, on the fake clock."""

from twisted.trial.unittest import SynchronousTestCase

from tests.support.translator import FakeService
from tests.support.world import WORDS, World
from wq.domain.words import Entry
from wq.services.translation import DEADLINE_SECONDS, MOST_AT_ONCE, REST_SECONDS, ServiceFailed

EXTRA = {"bottiglia": ["flask"], "quarantadue": ["two and forty"], "rete": ["web"]}
BARE = [Entry(word) for word in EXTRA]
MANY = [Entry(f"parola{number}", (f"word{number}",)) for number in range(500)]


class TranslationCase(SynchronousTestCase):
    def begin(self, known=EXTRA, seconds=0, entries=WORDS, count=3):
        self.service = FakeService(known, seconds)
        self.world = World(self, entries, ask=self.service, words=count)
        self.clock = self.service.clock = self.world.clock
        self.anna, self.bob, self.carla, self.dario = self.world.friends("anna", "bob", "carla", "dario")

    def duel(self):
        self.world.duel(self.anna, self.bob)

    def other_duel(self):
        self.world.duel(self.carla, self.dario)

    def accepted(self, player):
        """Plays a started duel with the service's answers, and returns the words that they were right for."""
        player.event("duel_started")
        words = (player.word for _ in range(3))
        return {word for word in words if player.ok("answer", text=EXTRA[word][0])["correct"]}


class AskingTests(TranslationCase):
    def test_the_service_is_asked_after_the_acceptance_for_all_words_at_once(self):
        self.begin(seconds=1.5)
        self.anna.ok("challenge", nick="bob")
        self.assertEqual(self.service.asked, [])
        self.bob.ok("accept", nick="anna")
        self.assertCountEqual(self.service.asked, EXTRA)
        self.assertEqual(self.anna.events("duel_started"), [])
        self.clock.advance(1.5)
        self.assertEqual(self.accepted(self.anna), set(EXTRA))

    def test_the_wait_is_not_taken_from_the_duel(self):
        self.begin(seconds=1.5)
        self.duel()
        self.clock.advance(1.5)
        self.assertEqual(self.bob.event("duel_started")["seconds"], 60)

    def test_a_silent_service_delays_the_duel_until_the_deadline_only(self):
        self.begin(seconds=100)
        self.duel()
        self.clock.advance(1.75)
        self.assertEqual(self.anna.events("duel_started"), [])
        self.clock.advance(0.25)
        self.assertTrue(self.anna.answer(True)["correct"])

    def test_duels_that_want_the_same_words_share_the_requests(self):
        self.begin(seconds=1)
        self.duel()
        self.other_duel()
        self.clock.advance(1)
        self.assertCountEqual(self.service.asked, EXTRA)
        self.assertEqual([self.accepted(self.anna), self.accepted(self.carla)], [set(EXTRA)] * 2)

    def test_a_long_duel_asks_for_no_more_words_once_it_has_started(self):
        self.begin(seconds=1.5, entries=MANY, count=500)
        self.duel()
        self.assertEqual(len(self.service.asked), MOST_AT_ONCE)
        self.clock.pump([0.5] * 40)
        self.anna.event("duel_started")
        self.assertEqual(len(self.service.asked), 2 * MOST_AT_ONCE)

    def test_a_failure_frees_every_word_that_is_queued(self):
        self.begin({entry.word: OSError() for entry in MANY}, seconds=0.5, entries=MANY, count=500)
        self.duel()
        self.clock.advance(0.5)
        self.anna.event("duel_started")
        self.assertEqual(len(self.service.asked), MOST_AT_ONCE)

    def test_stopping_the_server_during_the_wait_starts_no_duel(self):
        self.begin(seconds=1)
        self.duel()
        self.world.restart()
        self.clock.advance(1)
        self.assertEqual(self.anna.event("match_aborted")["code"], "server_stopping")
        self.assertEqual(self.anna.events("duel_started"), [])


class AnswerTests(TranslationCase):
    def test_its_answers_add_to_the_dictionarys(self):
        self.begin()
        self.duel()
        self.assertEqual(self.accepted(self.anna), set(EXTRA))
        self.assertEqual(self.bob.answer(True, True, True)["score"], 6)

    def test_its_text_is_shown_only_for_a_word_that_the_dictionary_does_not_translate(self):
        self.begin(entries=[*WORDS[:2], Entry("rete")])
        self.duel()
        self.anna.event("duel_started")
        seen = [self.anna.ok("answer", text="no idea") for _ in range(3)]
        self.assertEqual({verdict["expected"] for verdict in seen}, {"bottle", "forty-two", "web"})
        self.clock.advance(60)
        for shown in (self.anna.event("duel_ended"), self.bob.event("duel_ended")):
            self.assertIn("web", str(shown))
            self.assertNotIn("flask", str(shown))


class CacheTests(TranslationCase):
    def test_a_word_is_asked_once_even_across_a_restart_and_with_no_translation(self):
        self.begin(EXTRA | {"rete": []})
        self.duel()
        self.world.restart()
        self.anna, self.bob = self.anna.resumed(), self.bob.resumed()
        self.duel()
        self.assertEqual(self.accepted(self.anna), {"bottiglia", "quarantadue"})
        self.assertCountEqual(self.service.asked, EXTRA)

    def test_no_duel_waits_for_the_cache_to_be_written(self):
        self.begin()
        self.world.disk.shut()
        self.addCleanup(self.world.disk.open)
        self.duel()
        self.other_duel()
        self.assertEqual([self.accepted(self.anna), self.accepted(self.carla)], [set(EXTRA)] * 2)
        self.assertCountEqual(self.service.asked, EXTRA)


class RestTests(TranslationCase):
    def assert_rests_for(self, seconds):
        self.service.known, self.service.seconds, self.service.asked = EXTRA, 0, []
        self.clock.advance(seconds - 1)
        self.other_duel()
        self.assertEqual(self.accepted(self.carla), set())
        self.assertEqual(self.service.asked, [])
        self.clock.advance(1)
        self.anna.events()
        self.duel()
        self.assertEqual(self.accepted(self.anna), set(EXTRA))

    def test_with_the_service_down_a_duel_starts_at_once_and_it_is_left_alone(self):
        self.begin(dict.fromkeys(EXTRA, ConnectionRefusedError()))
        self.duel()
        self.assertEqual(self.anna.answer(True, True, True)["score"], 6)
        self.assert_rests_for(REST_SECONDS)

    def test_silence_is_a_failure(self):
        self.begin(seconds=100)
        self.duel()
        self.clock.advance(DEADLINE_SECONDS)
        self.assert_rests_for(REST_SECONDS)

    def test_a_spent_quota_is_waited_out_whatever_else_fails(self):
        self.begin({"bottiglia": OSError(), "quarantadue": ServiceFailed("quota", 5000), "rete": OSError()}, seconds=1)
        self.duel()
        self.clock.advance(1)
        self.assert_rests_for(5000)

    def test_what_was_learnt_before_a_failure_still_counts(self):
        self.begin(EXTRA | {"rete": OSError()}, seconds=1)
        self.duel()
        self.clock.advance(1)
        self.other_duel()
        self.assertEqual([self.accepted(self.anna), self.accepted(self.carla)], [{"bottiglia", "quarantadue"}] * 2)


class BareListTests(TranslationCase):
    def test_bare_words_play_from_the_service_alone(self):
        self.begin(entries=BARE)
        self.duel()
        self.assertEqual(self.accepted(self.anna), set(EXTRA))

    def test_too_few_words_is_told_to_both_players_and_frees_them(self):
        self.begin(EXTRA | {"rete": []}, entries=BARE)
        self.duel()
        for player in (self.anna, self.bob):
            aborted = player.event("match_aborted")
            self.assertEqual(aborted["code"], "too_few_words")
            self.assertIn("known translation", aborted["message"])
            self.assertEqual(player.events("duel_started"), [])
        self.bob.ok("challenge", nick="anna")

    def test_a_bare_list_plays_again_once_the_service_is_back(self):
        self.begin(dict.fromkeys(EXTRA, OSError()), entries=BARE)
        self.duel()
        self.assertEqual(self.bob.event("match_aborted")["code"], "too_few_words")
        self.service.known = EXTRA
        self.clock.advance(REST_SECONDS)
        self.duel()
        self.assertEqual(self.accepted(self.bob), set(EXTRA))
