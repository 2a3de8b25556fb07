import errno
import os
import re

from twisted.trial.unittest import SynchronousTestCase

from tests.support.typists import PLAIN_WORDS, get_ready, pass_time, room_of
from tests.support.world import World
from wq.domain.words import Entry


def words_on(screen):
    return re.findall(r">> (\S+)", screen)


class TerminalCase(SynchronousTestCase):
    """Anna is at a terminal."""

    def enter(self, entries=PLAIN_WORDS):
        self.world = World(self, entries)
        self.anna = self.world.text()
        self.anna.say("register anna secret")
        self.token = self.anna.say("login anna secret").split()[-1]
        self.bob, self.carla = self.world.player("bob"), self.world.player("carla")

    def wait(self, seconds):
        pass_time(self.world, seconds)
        return self.anna.screen()

    def begin(self, mode, others=(), settings=""):
        """Returns what is printed up to a little after the first word."""
        room = int(re.search(r"Room (\d+)", self.anna.say(f"typing {mode} {settings}"))[1])
        for peer in others:
            peer.ok("typing", room=room)
        get_ready(others)
        return self.anna.say("ready") + self.wait(3.5)


class RoundTests(TerminalCase):
    def test_a_solo_round(self):
        self.enter()
        [word] = words_on(self.begin("solo"))
        self.assertEqual(self.anna.say("oops"), "That word is not on your screen.\n")
        self.assertRegex(self.anna.say(word.upper()), r"^Score: 6\n>> \w+  \(8 s\)\n$")
        screen = self.wait(30)
        self.assertEqual(re.findall(r"Lives: \d|last life", screen), ["Lives: 2", "Lives: 1", "last life"])
        self.assertRegex(screen, r"anna +6 +42 +60%\nA personal best for anna!\n")
        self.assertIn("Type /ready to play", screen)
        self.assertRegex(self.anna.say("ranking typing"), r"1 +anna +6")

    def test_a_word_that_is_also_a_command_is_a_word_until_just_after_the_round(self):
        self.enter([Entry("partire", ("quit",))])
        self.begin("solo", settings="english")
        self.assertIn("Score: 4", self.anna.say("quit"))
        self.assertIn("pong", self.anna.say("/ping"))
        while "last life" not in self.wait(1):
            pass
        self.assertIn("Too late", self.anna.say("quit"))
        self.wait(3)
        self.assertIn("Goodbye", self.anna.say("quit"))

    def test_after_leaving_a_bare_line_is_a_command_at_once(self):
        self.enter()
        self.begin("solo")
        self.assertEqual(self.anna.say("/leave"), "You left the game.\n")
        self.assertIn("Room", self.anna.say("typing"))

    def test_an_accented_word_comes_with_a_spelling_for_any_keyboard(self):
        self.enter([Entry("città", ("city",))])
        self.assertIn(">> città / citta'  (8 s)", self.begin("solo"))
        self.assertIn("Score: 5", self.anna.say("citta'"))

    def test_a_typist_hears_who_sent_a_word_and_who_is_out_but_no_statistics(self):
        self.enter()
        self.begin("battle", [self.bob, self.carla])
        self.carla.ok("leave")
        word = self.bob.event("typing_word")["word"]
        self.bob.ok("type", text=word)
        self.assertEqual(sorted(self.wait(1).splitlines()), ["(carla is out.)", f">> {word}  (8 s) from bob"])

    def test_a_taken_word_is_named(self):
        self.enter()
        word = words_on(self.begin("coop-shared", [self.bob]))[0]
        self.bob.ok("type", text=word)
        self.assertIn(f'(bob took "{word}".)', self.anna.screen())

    def test_a_new_connection_goes_on_typing(self):
        self.enter()
        [word] = words_on(self.begin("solo"))
        terminal = self.world.text()
        self.assertIn(f">> {word}  (6 s)", terminal.say(f"resume {self.token}"))
        self.assertIn("Score: 6", terminal.say(word))

    def test_a_room_is_shown_after_a_round_that_could_not_be_saved(self):
        def full_disk(descriptor):
            raise OSError(errno.ENOSPC, "No space left on device")

        self.enter()
        self.begin("battle", [self.bob])
        patch = self.patch(os, "fsync", full_disk)
        self.bob.send("leave")
        patch.restore()
        self.flushLoggedErrors(OSError)
        self.assertIn("does not count", self.anna.screen())
        self.assertIn("Room", self.anna.say("/typing"))


class LobbyTests(TerminalCase):
    def setUp(self):
        self.enter()

    def test_each_step_says_what_to_do_next(self):
        self.assertIn("Open one: typing battle", self.anna.say("rooms"))
        self.assertIn('Did you mean "battle"?', self.anna.say("typing batle"))
        room = re.search(r"/invite NICK.* typing (\d+)", self.anna.say("typing battle"))[1]
        self.bob.ok("typing", room=int(room))
        self.assertIn("anna (not ready), bob (not ready)\nType /ready", self.anna.screen())
        self.assertIn("anna (ready), bob (not ready)\nWaiting 30 s for /ready from bob.", self.anna.say("ready"))

    def test_teams_and_handicaps_are_shown_in_a_table(self):
        self.anna.say("typing teams")
        self.assertRegex(self.anna.say("handicap anna 40"), r"anna +not ready +40% +1\n")
        self.assertRegex(self.anna.say("handicap anna"), r"anna +not ready +- +1\n")
        self.assertIn("race, english, first to 50", self.anna.say("setup 50 english race"))

    def test_a_watcher_is_invited_sees_figures_and_types_commands_bare(self):
        room = room_of([self.bob, self.carla], "battle")
        get_ready([self.bob, self.carla])
        self.bob.ok("add_friend", nick="anna")
        self.bob.ok("invite", nick="anna")
        self.assertIn(f"To join: typing {room}", self.anna.screen())
        self.assertRegex(self.anna.say("rooms"), rf"{room} +battle +italian +bob +2 +playing")
        self.assertIn("bob 0 (0 wpm, lives 3) | carla 0 (0 wpm, lives 3)", self.anna.say(f"typing {room}"))
        self.assertEqual(self.anna.say("ready"), "Wait for the round to end.\n")

    def test_in_italian(self):
        self.anna.say("lang it")
        self.assertIn("solitario, inglese", self.anna.say("digita solitario inglese"))
        self.assertIn("Via!", self.anna.say("pronto"))
        self.assertIn("Scrivi /pronto", self.wait(30))
