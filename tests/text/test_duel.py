import re

from twisted.trial.unittest import SynchronousTestCase

from tests.support.world import World
from tests.text.test_lobby import cells, typist
from wq.domain.words import Entry
from wq.text.bare_lines import LATE_SECONDS


def last_word(screen):
    return re.findall(r"^\[\d+/\d+, \d+ s\] (.*)$", screen, re.MULTILINE)[-1]


class DuelCase(SynchronousTestCase):
    """Anna types, and Bob speaks JSON."""

    def start(self, **settings):
        self.world = World(self, **settings)
        self.anna, self.bob = typist(self.world, "anna"), self.world.player("bob")
        self.anna.say("add_friend bob\nchallenge bob")
        self.bob.ok("accept", nick="anna")
        self.opening = self.anna.screen()

    def answer_all(self):
        screen = self.opening
        for _ in range(3):
            screen = self.anna.say(self.world.right(last_word(screen)))
        return screen


class BareLines(DuelCase):
    def test_the_name_of_a_command_is_an_answer(self):
        for name in ("help", "score", "quit", "leave"):
            self.start(entries=[Entry(word, (name,)) for word in ("uno", "due", "tre")])
            self.assertIn("Right! Points: 2", self.anna.say(name))

    def test_a_slash_runs_a_command_and_costs_no_word(self):
        self.start()
        self.assertIn("Your score", self.anna.say("/score"))
        self.assertIn("There is no command", self.anna.say("/bottle"))
        self.assertIn("Right! Points: 6", self.answer_all())

    def test_a_blank_or_undecodable_line_is_a_wrong_answer(self):
        self.start()
        self.anna.write(b"\r\ncaff\xe8\r\n")
        self.assertRegex(self.anna.screen(), r"Wrong.*\n\[2/3.*\nWrong.*\n\[3/3")

    def test_a_player_who_has_finished_is_told_to_wait(self):
        self.start()
        self.answer_all()
        self.assertRegex(self.anna.say("quit"), "no words left.*\n.*slash")

    def test_commands_work_at_once_after_a_duel_played_to_the_end(self):
        self.start()
        self.bob.answer(False, False, False)
        self.answer_all()
        self.assertIn("Your score: 9", self.anna.say("score"))

    def test_a_late_answer_is_told_so_and_never_runs(self):
        self.start()
        self.world.clock.advance(60)
        self.anna.screen()
        for line in ("quit", "logout", "bottle"):
            self.assertRegex(self.anna.say(line), "^Too late")
        self.assertIn("Your score", self.anna.say("/score"))
        self.world.clock.advance(LATE_SECONDS)
        self.assertIn("Your score", self.anna.say("score"))

    def test_an_answer_is_late_also_while_the_result_is_being_saved(self):
        self.start()
        self.world.disk.shut()
        self.world.clock.advance(60)
        self.world.clock.advance(LATE_SECONDS + 1)
        self.assertRegex(self.anna.say("quit"), "^Too late")
        self.world.disk.open()

    def test_leaving_gives_the_commands_back(self):
        self.start()
        self.anna.say("/leave")
        self.assertEqual(self.anna.say("ping"), "pong\n")

    def test_a_refused_leave_changes_nothing(self):
        self.start(commands_per_second=5)
        self.assertRegex(self.anna.say("/ping\n" * 20 + "/leave"), "Slow down.$")
        self.world.clock.advance(2)
        self.assertRegex(self.anna.say("quit"), "^Wrong")

    def test_a_player_who_comes_back_sees_the_word_and_answers_it(self):
        self.start()
        self.anna.drop()
        self.anna = self.world.text()
        returned = self.anna.say("login anna secret")
        self.assertEqual(last_word(returned), last_word(self.opening))
        self.assertIn("Right! Points: 6", self.answer_all())


class Wording(DuelCase):
    def test_a_wrong_answer_shows_the_right_one_and_the_next_word_with_the_time_left(self):
        self.start()
        self.world.clock.advance(15)
        expected = self.world.right(last_word(self.opening))
        self.assertRegex(self.anna.say("dunno"), rf'\AWrong: it is "{expected}". Points: -1\n\[2/3, 45 s\] \w+\n\Z')

    def test_the_opponent_interrupts_only_on_finishing(self):
        self.start()
        self.bob.answer(True, True)
        self.assertEqual(self.anna.screen(), "")
        self.bob.answer(True)
        self.assertIn("bob has finished", self.anna.screen())

    def test_the_end_reviews_each_word_and_never_what_the_opponent_typed(self):
        self.start()
        word = last_word(self.opening)
        self.bob.answer(False, True, True)
        ending = self.answer_all()
        self.assertIn([word, self.world.right(word), self.world.right(word), "right", "wrong"], cells(ending))
        self.assertIn(["anna", "3", "0", "0", "6", "3"], cells(ending))
        self.assertIn("anna wins!", ending)
        self.assertNotIn("no idea", ending)
        self.assertIn(self.anna.say("review"), ending)
        self.assertEqual(cells(self.anna.say("history"))[2][2:], ["duel", "bob", "won", "9"])

    def test_a_whole_duel_can_be_read_in_italian(self):
        self.start()
        self.anna.say("/lingua it")
        self.bob.drop()
        self.bob.resumed().ok("leave")
        screen = self.anna.screen() + self.answer_all() + self.anna.say("storico")
        self.assertIn("anna", screen)
        self.assertNotRegex(screen, r"\b(Points|Word|wins|right|won|lost|back|gave)\b")

    def test_control_characters_in_a_word_list_or_an_answer_never_reach_the_terminal(self):
        self.start(entries=[Entry(f"{word}\x1b[2J", ("x\a\x9b",)) for word in ("uno", "due", "tre")])
        self.bob.ok("leave")
        screen = self.opening + self.anna.say("\x1b]0;title\a\n" * 3 + "review json")
        self.assertIn("]0;title", screen)
        self.assertTrue(screen.replace("\n", "").isprintable(), screen)
