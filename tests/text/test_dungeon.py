import re
from random import Random
from typing import get_args

from attrs import evolve
from twisted.trial.unittest import SynchronousTestCase

from tests.support.world import World
from wq.domain.dungeon.messages import Monster, Story
from wq.domain.dungeon.rules import Dungeon
from wq.domain.results import DungeonRecord
from wq.text.voice import Voice

MENU = "1 fight, 2 drink, 3 flee\n"


class WordingTests(SynchronousTestCase):
    scene = Dungeon("anna", DungeonRecord(), False, Random(0), str).scene

    def test_a_round_is_a_line_of_narration_and_three_bars(self):
        scene = evolve(self.scene, species="troll", story="traded", taken=20, dealt=59, health=20, monster=1, potion=0)
        self.assertEqual(
            Voice().reply("fight", evolve(scene, top_health=40, top_monster=60)),
            [
                "You trade blows: the troll loses 59 and you lose 20.",
                "  You     [##########----------] 20",
                "  Monster [#-------------------] 1",
                "  Potion  [--------------------] 0",
                MENU.strip(),
            ],
        )

    def test_every_story_of_every_monster_is_a_sentence_that_fits_a_terminal(self):
        for language in ("en", "it"):
            for species in get_args(Monster):
                for story in get_args(Story):
                    scene = evolve(self.scene, species=species, story=story, taken=150, dealt=100)
                    self.assertRegex(Voice(language).reply("fight", scene)[0], r"^[A-Z][^{}]{10,77}[.!]$")


class DialogueTests(SynchronousTestCase):
    def setUp(self):
        self.world = World(self)
        self.anna = self.world.text()
        self.anna.say("register anna secret")
        self.token = re.search(r"resume (\S+)", self.anna.say("login anna secret"))[1]

    def reach(self, ending):
        while True:
            screen = self.anna.say("dungeon")
            while "\n1 " in screen:
                screen = self.anna.say("1")
            if ending in screen:
                return screen

    def test_numbers_and_names_make_the_same_moves(self):
        for fight, drink, flee in (("1", "2", "3"), ("FIGHT", "/drink", "flee"), ("combatti", "bevi", "fuggi")):
            self.assertIn("steps out of the dark", self.anna.say("dungeon"))
            self.assertIn("You gain", self.anna.say(drink))
            self.assertIn("You run for the stairs", self.anna.say(flee))
            self.anna.say("dungeon")
            self.assertRegex(self.anna.say(fight), "blow|strike|blade|fall")
            self.anna.say("flee")

    def test_yes_plays_again_after_a_win_or_a_draw(self):
        for ending in ("You won! Play again? (yes/no)", "A draw. Play again? (yes/no)"):
            for yes in ("yes", "Y", "again", "sì", "si"):
                self.reach(ending)
                self.assertTrue(self.anna.say(yes).endswith(MENU), yes)
                self.anna.say("3")

    def test_no_goes_back_to_the_menu_and_keeps_the_streak(self):
        record = self.reach("You won!").splitlines()[-2]
        self.assertEqual(self.anna.say("no"), "You left the game.\n")
        self.assertIn("not playing", self.anna.say("again"))
        self.assertIn(record, self.anna.say("score"))

    def test_a_slip_at_the_question_leaves_it_open(self):
        self.reach("You won!")
        self.assertIn("no command", self.anna.say("yse"))
        self.assertIn("not playing", self.anna.say("1"))
        self.assertEqual(self.anna.say("ping"), "pong\n")
        self.assertTrue(self.anna.say("yes").endswith(MENU))

    def test_a_loser_is_not_asked_and_stays_connected(self):
        self.assertNotIn("Play again", self.reach("You lost."))
        self.assertIn("no command", self.anna.say("yes"))
        self.assertEqual(self.anna.say("ping"), "pong\n")

    def test_no_in_a_fight_gives_nothing_up(self):
        self.anna.say("dungeon")
        self.assertIn("no command", self.anna.say("no"))
        self.assertIn("You gain", self.anna.say("2"))

    def test_a_new_connection_is_asked_again(self):
        self.reach("You won!")
        anna = self.world.text()
        self.assertIn("Play again?", anna.say(f"resume {self.token}"))
        self.assertTrue(anna.say("yes").endswith(MENU))

    def test_in_italian(self):
        self.anna.say("lang it")
        self.reach("Hai vinto! Giochi ancora? (sì/no)")
        self.assertTrue(self.anna.say("SÌ").endswith("1 combatti, 2 bevi, 3 fuggi\n"))
        self.assertIn("Hai perso.", self.anna.say("fuggi"))
