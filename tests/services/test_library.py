"""Levels, topics, lists and reverse play, in every game that has words."""

from twisted.internet.defer import succeed
from twisted.trial.unittest import SynchronousTestCase

from tests.support.learners import GRADED, duel_the_bot, practise, save_list, teacher_of, work_through
from tests.support.world import World

ANIMALS = {"cane", "gatto", "topo"}


class LibraryCase(SynchronousTestCase):
    def start(self, **settings):
        self.world = World(self, GRADED, **settings)
        self.anna, self.bob = self.world.friends("anna", "bob")
        self.teacher = teacher_of(self.world, self.anna)
        save_list(self.world)

    def setUp(self):
        self.start()


class SelectionTests(LibraryCase):
    def duel(self, **selection):
        self.world.duel(self.anna, self.bob, **selection)
        work_through(self.bob, "duel_started")
        return set(work_through(self.anna, "duel_started"))

    def practice(self, **selection):
        return set(practise(self.anna, **selection)[1])

    def typing(self, **selection):
        self.anna.ok("typing", mode="solo", **selection)
        self.anna.ask("ready")
        self.world.clock.pump([1] * 15)
        self.anna.ok("leave")
        return {each["word"] for each in self.anna.events("typing_word")}

    def test_every_game_keeps_to_the_level_topic_and_list(self):
        for selection, allowed in [
            ({"level": "easy"}, {entry.word for entry in GRADED if entry.level == "easy"}),
            ({"level": "hard", "topic": "Casa"}, {f"homehard{letter}" for letter in "abcdef"}),
            ({"list": "UNIT1"}, {*ANIMALS, "città"}),
            ({"list": "prof/unit1", "topic": "animali"}, ANIMALS),
        ]:
            for game in (self.duel, self.practice, self.typing):
                words = game(**selection)
                self.assertTrue(words and words <= allowed, (game.__name__, selection, words))

    def test_a_list_and_a_topic_can_stand_in_each_other_s_place(self):
        self.assertEqual(self.practice(topic="unit1"), {*ANIMALS, "città"})
        self.assertEqual(self.practice(topic="unit1", list="animals"), ANIMALS)
        self.assertEqual({word[:4] for word in self.practice(list="food")}, {"food"})

    def test_a_list_with_a_topic_s_name_hides_neither(self):
        save_list(self.world, "food", "pane,bread\n")
        self.assertEqual(self.practice(list="food"), {"pane"})
        self.assertNotIn("pane", self.practice(topic="food"))

    def test_a_choice_that_cannot_be_played_is_refused_at_once(self):
        for command, arguments in [("challenge", {"nick": "bot"}), ("quick", {}), ("practice", {}), ("typing", {})]:
            for peer, selection, code in [
                (self.anna, {"topic": "nonsense"}, "unknown_topic"),
                (self.anna, {"list": "unit1", "topic": "food"}, "unknown_topic"),
                (self.anna, {"list": "unit2"}, "no_list"),
                (self.anna, {"level": "medium"}, "too_few_words"),
                (self.bob, {"list": "prof/unit1"}, "no_list"),
            ]:
                self.assertEqual(peer.error(command, **arguments, **selection), code, (command, selection))
        self.assertEqual(self.anna.error("challenge", nick="bot", list="unit1", topic="luoghi"), "too_few_words")

    def test_a_misspelt_list_is_suggested_only_to_its_class(self):
        self.assertIn("Unit1", self.anna.ask("practice", topic="unit11")["message"])
        self.assertNotIn("Unit1", self.bob.ask("practice", topic="unit11")["message"])

    def test_only_the_class_is_shown_the_list(self):
        shown = [[each["name"] for each in peer.ok("lists")["lists"]] for peer in (self.teacher, self.anna, self.bob)]
        self.assertEqual(shown, [["Unit1"], ["Unit1"], []])

    def test_only_a_list_s_bare_words_go_to_the_translation_service(self):
        asked = []
        self.start(ask=lambda word: asked.append(word) or succeed(["beast"]))
        save_list(self.world, text="cane,dog\ngatto,cat\nbestia\n")
        for verdicts in (
            duel_the_bot(self.anna, list="unit1"),
            practise(self.anna, lambda _: "beast", list="unit1")[1],
        ):
            self.assertEqual(verdicts["bestia"]["expected"], "beast")
            self.assertFalse(verdicts["cane"]["correct"])
        self.assertEqual(asked, ["bestia"])


class ReverseTests(LibraryCase):
    def setUp(self):
        self.start()
        save_list(self.world, text="macchina,car\nauto,car\nvettura,carriage,car\ncittà,city\n")
        self.answer = {"car": "la vettura", "carriage": "auto", "city": "citta'"}.get

    def assert_judged(self, verdicts):
        marks = {word: verdict["correct"] for word, verdict in verdicts.items()}
        self.assertEqual(marks, {"car": True, "carriage": False, "city": True})
        self.assertEqual(verdicts["city"]["expected"], "città")

    def test_a_duel_and_its_rematch_ask_each_meaning_once(self):
        self.anna.ok("challenge", nick="bob", list="unit1", reverse=True)
        self.assertTrue(self.bob.event("challenged")["reverse"])
        for _ in range(2):
            self.bob.ok("accept")
            for peer in (self.anna, self.bob):
                self.assert_judged(work_through(peer, "duel_started", self.answer))
            self.anna.ok("rematch")

    def test_practice_judges_new_words_and_reviews_alike(self):
        for _ in range(2):
            self.assert_judged(practise(self.anna, self.answer, list="unit1", reverse=True)[1])

    def test_too_few_meanings_end_the_duel_unscored(self):
        save_list(self.world, text="macchina,car\nauto,car\nvettura,car\n")
        self.anna.ok("challenge", nick="bot", list="unit1", reverse=True)
        self.assertEqual(self.anna.event("match_aborted")["code"], "too_few_words")
