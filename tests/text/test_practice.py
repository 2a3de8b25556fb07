import re

from twisted.trial.unittest import SynchronousTestCase

from tests.support.world import World
from tests.text.test_lobby import cells, typist
from wq.domain.words import Entry


class PracticeByText(SynchronousTestCase):
    def setUp(self):
        self.world = World(self, [Entry("aiuto", ("help",))], words=1)
        self.anna = typist(self.world, "anna")

    def test_a_bare_line_is_an_answer_until_the_session_ends(self):
        self.assertIn("[1/1] aiuto\n", self.anna.say("practice"))
        screen = self.anna.say("help")
        self.assertIn(["aiuto", "help", "help", "right"], cells(screen))
        self.assertIn("1 of 1 right", screen)
        self.assertRegex(self.anna.say("stats"), r"(?s)Words learned: 1\..*100%")

    def test_reverse_names_the_language_to_answer_in(self):
        for line in ("practice reverse", "challenge bot reverse"):
            self.assertRegex(self.anna.say(line), r"(?s)in Italian.*\] help\n")
            self.assertIn("Right!", self.anna.say("l'aiuto"))

    def test_a_challenge_during_practice_can_be_accepted_as_it_says(self):
        bob = self.world.player("bob")
        self.anna.say("add_friend bob\npractice")
        bob.ok("challenge", nick="anna")
        self.assertIn("Duel with bob", self.anna.say(re.search(r"\S*accept bob", self.anna.screen())[0]))
