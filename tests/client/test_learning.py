"""The bot, quick duels, practice and classes, as a player sees them."""

import re

from attrs import evolve
from twisted.internet.defer import Deferred
from twisted.trial.unittest import SynchronousTestCase

from tests.client.seat import Seat, SeatCase
from tests.support.world import World, now
from wq.client.terminal.screens.command_forms import ask_and_run
from wq.domain.school.messages import StartRound

SMALLEST = 16, 50


def answer_rightly(seat):
    seat.enter(seat.world.right(re.search("bottiglia|quarantadue|rete", seat.look())[0]))


def teacher_with_a_class(world):
    teacher = world.player("prof")
    now(world.store.set_teacher("prof", True))
    return teacher, teacher.ok("create_class", classroom="3A")["code"]


class OpponentTests(SeatCase):
    def test_the_bot_plays_at_the_chosen_strength_and_in_reverse(self):
        self.anna.press("b", "down", "s", "up", "up", "y")
        self.sees("(?s)strength +< strong >.*In reverse +< Yes >", size=SMALLEST)
        self.anna.press("enter")
        self.sees("(?s)bot +░+ +0/3.*(bottle|forty-two|net).*in Italian")
        self.sees_no("Waiting for bot")

    def test_a_form_asks_for_nothing_that_cannot_apply(self):
        self.anna.press("enter")
        self.sees("Challenge: bob")
        self.sees_no("strength")
        self.sees_no("Word list")

    def test_a_quick_duel_is_with_whoever_comes_or_else_the_bot(self):
        self.anna.press("u")
        self.anna.wait(3.5)
        self.sees(r"(?s)Looking for an opponent.*\b7\b")
        self.bob.ok("quick")
        self.sees("bob +░+ +0/3")
        carla = Seat(self.world).sign_up("carla")
        carla.press("u")
        carla.wait(10.5)
        self.sees("bot +░+ +0/3", carla)

    def test_a_wait_that_is_cancelled_leads_to_no_duel(self):
        self.anna.press("u", "escape")
        self.anna.wait(11)
        self.sees("Recent games")


class PracticeTests(SeatCase):
    def setUp(self):
        super().setUp()
        self.anna.press("p", "enter")

    def test_it_has_no_clock_and_ends_in_a_review_and_the_statistics(self):
        self.anna.wait(70)
        self.assertIsNone(self.anna.app.next_redraw())
        self.anna.enter("no idea")
        self.sees(r"(?s)Practice +█+░+ +1/3.*in English.*✗ \w+ = \w+", size=SMALLEST)
        answer_rightly(self.anna)
        answer_rightly(self.anna)
        self.sees(r"(?s)2 of 3 right.*✗ .*no idea.*✓ .*✓ ", size=SMALLEST)
        self.anna.wait(1.1)
        self.anna.press("escape", "s")
        self.sees("67%")

    def test_stopping_keeps_what_was_done(self):
        answer_rightly(self.anna)
        self.anna.press("escape")
        self.sees("practice +played +1")

    def test_a_lost_connection_leaves_what_is_being_typed(self):
        self.anna.press(*"half")
        self.anna.cable.unplug()
        self.anna.plug_in()
        self.sees("(?s)Practice.*half")

    def test_a_server_that_is_about_to_stop_ends_it_with_the_reason(self):
        self.world.duel(*self.world.friends("carla", "dario"))
        Deferred.fromCoroutine(self.world.server.drain(lambda: True))
        self.sees("(?s)Recent games.*The server stops")


class ClassTests(SeatCase):
    def setUp(self):
        super().setUp()
        self.prof, code = teacher_with_a_class(self.world)
        self.carla = self.world.player("carla")
        self.carla.ok("join_class", code=code)
        now(self.world.server.lists.save("prof", "pets", ("it", "fr"), b"cane,chien\ngatto,chat\npesce,poisson\n"))
        self.anna.enter(f"/join_class {code}")

    def teachers_seat(self):
        return Seat(self.world, token=self.prof.token)

    def test_classmates_are_listed_after_friends_and_can_be_challenged(self):
        self.sees(r"(?s)● bob +online.*● carla \(class\) +online")
        self.anna.press("down", "enter", "enter")
        self.assertEqual(self.carla.event("challenged")["from"], "anna")
        self.carla.drop()
        self.anna.wait(16)
        self.sees("○ carla")

    def test_a_teachers_list_can_be_chosen_and_names_its_language(self):
        self.anna.press("p", "down", "down", "right", "enter")
        self.sees("(?s)(cane|gatto|pesce).*in French")

    def test_a_round_takes_the_place_of_whatever_was_open(self):
        self.anna.press("b", "enter", *"half", "escape")
        self.prof.ok("start_round", classroom="3A")
        self.sees("(?s)carla +░+ +0/3.*Your teacher is starting a round")
        self.sees_no("half")
        self.sees_no("Give up?")

    def test_a_round_holds_the_answers_back_and_outlasts_a_lost_connection(self):
        self.prof.ok("start_round", classroom="3A")
        self.anna.enter("no idea")
        self.anna.cable.unplug()
        self.anna.plug_in()
        self.sees(r"✗ \w+\n")
        self.anna.enter("no idea", "no idea")
        self.sees("The answers come when the round ends")
        self.prof.ok("end_round")
        self.sees("bottiglia +no idea +bottle")

    def test_a_pupil_whose_time_is_up_waits_for_one_who_has_more(self):
        self.prof.ok("extra_time", classroom="3A", nick="carla", percent=50)
        self.prof.ok("start_round", classroom="3A", seconds=10)
        self.anna.wait(10.5)
        self.anna.enter("late")
        self.sees("Time is up")
        self.assertEqual(self.anna.styled("bad"), [])
        self.anna.wait(5)
        self.sees("It is a draw")

    def test_only_a_teacher_is_offered_teaching(self):
        teacher = self.teachers_seat()
        for seat in self.anna, teacher:
            seat.press("m")
        self.sees("Teaching", teacher)
        self.sees_no("Teaching")

    def test_the_code_of_a_class_shows_without_scrolling(self):
        code, teacher = self.prof.ok("class", classroom="3A")["code"], self.teachers_seat()
        teacher.enter("/class 3A")
        self.sees(code, teacher)

    def test_a_teacher_starts_a_round_from_a_form_and_the_board_opens_nothing(self):
        teacher = self.teachers_seat()
        ask_and_run(teacher.app, StartRound.row)
        self.sees("(?s)Class +< 3A >.*In reverse +< No >", teacher, SMALLEST)
        teacher.press("enter")
        for _ in range(3):
            self.carla.answer(True)
            teacher.wait(1)
            self.assertIsNone(teacher.app.dialog)
        self.sees("1 of 2 done", teacher)
        teacher.enter("/end_round", "/results 3A")
        self.sees("carla +3 +0 +0", teacher)


class ClassCodeTests(SynchronousTestCase):
    def test_sign_up_asks_for_a_code_when_the_server_does_and_for_nothing_twice(self):
        world = World(self)
        _, code = teacher_with_a_class(world)
        world.settings = evolve(world.settings, registration="code")
        world.restart()
        seat = Seat(world).sign_up("anna")
        self.assertRegex(seat.look(*SMALLEST), "(?s)Class code.*needs the code of your class")
        seat.enter("wrong")
        self.assertIn("not a class's current join code", seat.look())
        seat.press("ctrl-u")
        seat.enter(code)
        self.assertIn("anna @", seat.look())
