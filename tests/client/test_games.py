"""The three games, as a player sees them."""

import re

from twisted.trial.unittest import SynchronousTestCase

from tests.client.seat import Seat, SeatCase
from tests.support.typists import PLAIN_WORDS
from wq.client.terminal.screens.field_of_words import FieldOfWords
from wq.domain.typechallenge.messages import TypingWord


class DuelTests(SeatCase):
    def setUp(self):
        super().setUp()
        self.bob.ok("challenge", nick="anna")
        self.anna.press("f2")

    def right(self):
        return self.world.right(re.search("bottiglia|quarantadue|rete", self.anna.look())[0])

    def test_each_answer_gets_its_verdict_and_both_bars_move(self):
        self.anna.enter(answer := self.right())
        self.bob.answer(False, False)
        self.anna.wait(10.5)
        self.sees(rf"(?s)50 s.*anna +█+░+ +1/3 +2 pts.*bob +█+░+ +2/3 +-2 pts.*✓ \w+ = {answer}")
        self.anna.press("tab")
        self.sees("✗")

    def test_the_review_fits_the_smallest_window_and_r_asks_for_a_rematch(self):
        self.anna.enter("a very long answer that is wrong")
        self.anna.enter(self.right())
        self.anna.enter(self.right())
        self.bob.answer(False, False, False)
        self.sees(r"(?s)You won!.*bob\n +✗ .*✗\n +✓ .*✗\n +✓ .*✗\n", size=(16, 50))
        self.anna.press("r")
        self.assertEqual(self.bob.event("challenged")["from"], "anna")

    def test_a_narrow_review_cuts_no_word(self):
        self.anna.enter(*["a very long answer that is wrong"] * 3)
        self.bob.answer(False, False, False)
        self.sees("quarantadue +a very.*… +forty-two", size=(16, 50))

    def test_an_answer_typed_before_the_last_one_s_verdict_is_kept(self):
        for key in ("x", "enter", *"second", "enter"):
            self.anna.app.key(key)
        self.anna.cable.pump()
        self.sees("(?s)1/3.*second")

    def test_keys_meant_for_a_duel_that_ran_out_ask_for_no_rematch(self):
        self.anna.wait(60.1)
        self.anna.press("r")
        self.sees("It is a draw")
        self.assertEqual(self.bob.events("challenged"), [])

    def test_keys_meant_for_a_duel_that_was_aborted_do_not_quit(self):
        self.world.restart()
        self.anna.press("q")
        self.assertFalse(self.anna.has_quit)
        self.anna.wait(2)
        self.sees("(?s)anna @.*Friends.*does not count")

    def test_an_answer_outlasts_a_lost_connection(self):
        self.anna.press(*self.right())
        self.anna.cable.unplug()
        self.anna.press("enter")
        self.sees("no connection")
        self.anna.plug_in()
        self.anna.press("enter")
        self.sees("1/3 +2 pts")

    def test_a_duel_that_ended_meanwhile_leads_home(self):
        self.anna.cable.unplug()
        self.anna.wait(61)
        self.anna.plug_in()
        self.sees("(?s)duel +drawn.*ended while the connection was down")

    def test_whoever_gives_up_can_go_home_and_is_not_interrupted_there(self):
        self.anna.press("escape", "down", "enter", "escape", "a", *"car")
        self.bob.answer(True, True, True)
        self.sees("Nick +car")

    def test_whoever_has_finished_hears_the_result_at_home(self):
        self.anna.press("tab", "tab", "tab", "escape")
        self.bob.answer(True, True, True)
        self.sees("(?s)duel +lost.*The duel is over. You lost.")


class TypingTests(SeatCase):
    entries = PLAIN_WORDS

    def start(self, mode):
        self.anna.press("t", "n")
        while f"< {mode} >" not in self.anna.look():
            self.anna.press("right")
        self.anna.press("enter")
        self.sees("It takes two")
        self.anna.press("i", "enter", "enter")
        self.bob.ok("typing", room=self.bob.event("typing_invited")["room"])
        self.bob.ok("ready")
        self.sees("Get ready")
        self.anna.wait(2)

    def words(self):
        return re.findall(r"par\w{3}", self.anna.look())

    def test_every_mode_plays_to_its_results_and_back_to_the_lobby(self):
        for mode in "coop", "coop-shared", "battle", "teams", "race":
            self.start(mode)
            self.anna.press(*self.words()[0])
            self.anna.wait(2)
            self.sees(r"(?s)♥♥♥ +Score 6 +\d+ WPM +100%.*bob +0 ♥♥♥")
            self.anna.wait(40)
            self.sees(rf"(?s)anna +6 .*Room \d+: {mode}.*Enter ready")
            self.anna.press("escape")

    def test_words_move_and_what_is_typed_is_highlighted(self):
        self.start("race")
        [word] = self.words()
        before = next(line.index(word) for line in self.anna.look().splitlines() if word in line)
        self.anna.wait(0.5)
        self.assertGreater(next(line.index(word) for line in self.anna.look().splitlines() if word in line), before)
        self.anna.press(*word[:2], "z", word[2])
        self.assertEqual(self.anna.styled("selected"), [word[:3]])

    def test_no_word_covers_another_while_there_is_a_free_row(self):
        self.start("race")
        for rows in range(16, 37):
            sky = rows - 9
            self.anna.app.screen.field = field = FieldOfWords()
            for number in range(sky):
                field.add(TypingWord(number, f"word{number:02}", 5000, None), self.world.clock.seconds())
            self.assertEqual(len(re.findall(r"word\d\d", self.anna.look(rows))), sky)

    def test_a_word_that_a_teammate_takes_goes_with_what_was_typed_of_it(self):
        self.start("coop-shared")
        for word in self.words():
            self.anna.press(*word[:4])
            self.bob.ok("type", text=word)
        self.assertEqual((self.words(), self.anna.styled("selected")), ([], []))

    def test_a_latecomer_finds_the_room_without_asking_and_watches(self):
        carla = Seat(self.world).sign_up("carla")
        carla.press("t")
        self.start("battle")
        carla.wait(3)
        carla.press("enter")
        self.sees(r"(?s)You watch.*anna +0 +♥♥♥.*bob", carla)

    def test_the_round_goes_on_after_a_lost_connection(self):
        self.start("race")
        self.anna.cable.unplug()
        self.anna.plug_in()
        self.anna.press(*self.words()[0])
        self.sees("Score 6")

    def test_the_host_changes_the_round_starting_from_its_settings(self):
        self.anna.enter("/typing race english")
        self.anna.press("s")
        self.sees("(?s)< race >.*< english >.*< any >.*200")
        self.anna.press("t", "enter")
        self.sees(r"Room \d+: teams, english")
        self.anna.enter("t3")
        self.sees("anna +not ready +- +3")

    def test_an_invitation_is_accepted_with_its_key(self):
        self.bob.ok("typing", mode="coop")
        self.bob.ok("invite", nick="anna")
        self.anna.press("f2")
        self.bob.ok("ready")
        self.sees("(?s)bob +ready.*not ready in 30 s")


class FieldOfWordsTests(SynchronousTestCase):
    def sent(self, words, keys):
        field = FieldOfWords()
        for number, word in enumerate(words):
            field.add(TypingWord(number, word, 5000, None), 0)
        return [(command.text, command.errors) for key in keys if (command := field.key(key, 0))]

    def test_a_wrong_key_is_counted_and_a_space_between_words_is_not(self):
        self.assertEqual(self.sent(["uno", "due"], "uxno due"), [("uno", 1), ("due", 0)])

    def test_an_accent_can_be_typed_either_way(self):
        self.assertEqual(self.sent(["città", "però"], "cittàpero'"), [("città", 0), ("pero'", 0)])

    def test_a_word_that_begins_another_waits_for_a_space(self):
        self.assertEqual(self.sent(["mare", "marea"], "marea"), [("marea", 0)])
        self.assertEqual(self.sent(["mare", "marea"], "mare "), [("mare", 0)])


class DungeonTests(SeatCase):
    def setUp(self):
        super().setUp()
        self.anna.press("d")

    def test_enter_plays_again_after_a_win_and_leads_home_after_a_loss(self):
        outcomes = set()
        while not {"You won!", "You lost."} <= outcomes:
            self.sees(r"(?s)You +█+ +\d+.*Monster +█+ +\d+.*Potion +█+ +\d+.*torch")
            while not (found := re.search(r"You won!|You lost\.|It is a draw", self.anna.look())):
                self.anna.press("1")
            outcomes.add(found[0])
            self.anna.press("enter")
            if found[0] == "You lost.":
                self.sees("(?s)Friends.*dungeon +lost")
                self.anna.press("d")

    def test_the_leave_command_leads_home(self):
        self.anna.enter("/leave")
        self.sees("(?s)Friends.*dungeon +lost")

    def test_it_can_be_left_while_the_server_is_down(self):
        self.anna.cable.unplug()
        self.anna.press("escape", "down", "enter")
        self.sees("Friends")

    def test_a_short_loss_of_connection_is_no_defeat(self):
        self.anna.cable.unplug()
        self.anna.plug_in()
        self.anna.press("2")
        self.sees("You gain")
