import json
from itertools import pairwise

from tests.school.school import ClassCase
from tests.support.live import ENGLISH
from tests.support.world import WORDS, now
from wq.domain.school.round import BOARD_SECONDS
from wq.domain.vocabulary import TABLE
from wq.domain.words import Entry
from wq.services.reach import Reach


class Pairing(ClassCase):
    def test_everyone_present_is_paired_on_the_same_words(self):
        *present, absent = self.anna, self.bob, *self.world.pupils(self.prof, "Carla", "Dino", "Eva")
        absent.drop()
        outsider = self.world.player("zoe")
        self.assertEqual(self.start(), {"pupils": 4, "left_out": []})
        opponents = {pupil.nick: pupil.event("duel_started")["opponent"] for pupil in present}
        self.assertEqual({other: nick for nick, other in opponents.items() if nick != other}, opponents)
        self.assertEqual(len({tuple(self.reply_with(pupil, {})) for pupil in present}), 1)
        self.assertEqual(outsider.events(), [])

    def test_the_odd_one_out_plays_the_bot_which_counts_in_the_class_but_not_in_the_total(self):
        pupils = [self.anna, self.bob, *self.world.pupils(self.prof, "Carla")]
        self.start()
        for pupil in pupils:
            self.reply_with(pupil, ENGLISH)
        self.world.wait()
        marks = self.marks("right", "points", "opponent")
        self.assertEqual({nick: each[:2] for nick, each in marks.items()}, {pupil.nick: (3, 6) for pupil in pupils})
        totals = sorted((pupil.ok("score")["score"], marks[pupil.nick][2] == "bot") for pupil in pupils)
        self.assertEqual(totals, [(0, True), (6, False), (6, False)])
        self.assertEqual([word["right"] + word["wrong"] for word in self.results()["words"]], [3, 3, 3])

    def test_nobody_present_is_no_round(self):
        self.anna.drop()
        self.bob.drop()
        self.assertEqual(self.prof.error("start_round", classroom="3A"), "nobody_present")

    def test_bad_choices_start_nothing_and_disturb_no_game(self):
        self.world.duel(self.anna, self.bob)
        for code, choice in [
            *(("bad_request", {name: value}) for name in ("words", "seconds") for value in (0, 3601)),
            ("too_few_words", {"words": 4}),
            ("no_list", {"list": "none"}),
            ("unknown_topic", {"topic": "none"}),
        ]:
            self.assertEqual(self.prof.error("start_round", classroom="3A", **choice), code)
        self.assertTrue(self.anna.answer(True)["correct"])

    def test_games_within_the_class_give_way_and_others_do_not(self):
        carla, zoe = self.world.friends("carla", "zoe")
        carla.ok("join_class", code=self.prof.code)
        self.world.duel(carla, zoe)
        self.world.duel(self.anna, self.bob)
        others = self.world.pupils(self.prof, "Dino", "Eva", "Fabio", "Gina")
        for pupil, command in zip(others, ("practice", "dungeon", "typing", "quick"), strict=True):
            pupil.ok(command)
        self.assertEqual(self.start(), {"pupils": 6, "left_out": ["carla"]})
        self.assertEqual(self.anna.event("match_aborted")["code"], "round_starting")
        self.world.wait(20)
        self.assertEqual([len(pupil.events("duel_started")) for pupil in others], [1] * 4)
        self.assertTrue(zoe.answer(True)["correct"])

    def test_nobody_is_told_that_a_result_on_its_way_to_the_disk_does_not_count(self):
        self.world.duel(self.anna, self.bob)
        self.anna.answer(True)
        self.world.disk.shut()
        self.world.clock.advance(60)
        now(Reach(self.world.server.players, self.world.server.matches).call_in([self.anna.nick, self.bob.nick]))
        self.world.disk.open()
        self.assertEqual((self.anna.event("match_aborted")["code"], self.anna.ok("score")["score"]), ("saving", 5))

    def test_more_words_get_more_time_unless_the_teacher_sets_it(self):
        self.open_school([Entry(f"parola{number}", (f"word{number}",)) for number in range(9)])
        for choice, expected in [({}, (3, 60)), ({"words": 9}, (9, 180)), ({"words": 9, "seconds": 20}, (9, 20))]:
            self.start(**choice)
            started = self.anna.event("duel_started")
            self.assertEqual((started["words"], started["seconds"]), expected)
            self.prof.ok("end_round")


class Playing(ClassCase):
    def test_the_results_have_right_wrong_and_unanswered_by_pupil_and_by_word(self):
        self.start()
        self.anna.answer(True, True, False)
        self.bob.answer(False)
        self.world.wait(60)
        self.assertEqual(self.prof.event("round_ended")["classroom"], "3A")
        self.assertEqual(
            self.marks("right", "wrong", "unanswered", "points", "bonus", "marks"),
            {"anna": (2, 1, 0, 3, 3, [True, True, False]), "bob": (0, 1, 2, -1, 0, [False, None, None])},
        )
        words = self.results()["words"]
        self.assertEqual([(w["right"], w["wrong"], w["unanswered"]) for w in words], [(1, 1, 0), (1, 0, 1), (0, 1, 1)])
        self.assertEqual({word["word"]: word["expected"] for word in words}, ENGLISH)
        self.assertEqual(words[0]["refused"], [{"answer": "no idea", "pupils": 1}])

    def test_rounds_are_numbered_from_the_newest_within_their_class(self):
        self.play(ENGLISH)
        self.world.pupils(self.prof, "Zoe", classroom=self.prof.ok("create_class", classroom="4B")["name"])
        self.prof.ok("start_round", classroom="4B")
        self.prof.ok("end_round")
        self.play({})
        self.assertEqual([self.marks("right", number=number)["anna"] for number in (1, 2)], [(0,), (3,)])
        for number in (0, -1, 3):
            self.assertEqual(self.prof.error("results", classroom="3A", number=number), "no_round")

    def test_extra_time_is_the_pupil_s_own(self):
        self.prof.ok("extra_time", classroom="3A", nick="bob", percent=50)
        self.start()
        self.assertEqual([each.event("duel_started")["seconds"] for each in (self.anna, self.bob)], [60, 90])
        self.world.wait(61)
        self.assertEqual(self.anna.error("answer", text="late"), "not_playing")
        done = {line["nick"]: line["done"] for line in self.prof.events("round_board")[-1]["pupils"]}
        self.assertEqual(done, {"anna": False, "bob": False}, "the projector must not show who has more time")
        self.world.wait(28)
        self.assertTrue(self.bob.answer(True)["correct"])
        self.assertEqual(self.anna.events("duel_ended"), [])
        self.world.wait(1)
        self.assertEqual(self.anna.event("duel_ended")["winner"], "bob")

    def test_a_pupil_who_drops_is_waited_for_and_goes_on_from_the_same_word(self):
        self.start()
        self.bob.answer(True, True, True)
        self.anna.answer(True)
        self.anna.drop()
        self.world.wait(50)
        anna = self.anna.resumed()
        started = anna.event("duel_started")
        self.assertEqual((started["index"], started["seconds"], started["score"]), (2, 10, 2))
        anna.answer(True, True)
        self.world.wait()
        self.assertEqual(self.marks("right"), {"anna": (3,), "bob": (3,)})

    def test_a_pupil_who_gives_up_is_scored_and_waits_also_on_a_new_connection(self):
        self.start()
        self.anna.answer(True)
        self.anna.ok("leave")
        anna = self.anna.resumed()
        started = anna.event("duel_started")
        self.assertEqual((started["word"], started["score"], started["opponent"]), (None, 2, "bob"))
        self.assertIn("rest of the class", anna.ask("answer", text="net")["message"])
        self.bob.answer(False, False, False)
        self.world.wait()
        self.assertEqual(anna.event("duel_ended")["winner"], "anna")

    def test_the_round_goes_on_when_everyone_has_gone(self):
        self.start()
        self.anna.answer(True)
        for peer in (self.anna, self.bob, self.prof):
            peer.drop()
        self.world.wait(60)
        self.prof = self.prof.resumed()
        self.assertEqual(self.marks("right"), {"anna": (1,), "bob": (0,)})
        self.assertEqual(self.world.clock.getDelayedCalls(), [])

    def test_an_early_end_is_confirmed_and_announced_only_once_it_is_saved(self):
        self.world.pupils(self.prof, "Carla")
        self.start()
        self.anna.answer(True)
        self.world.disk.shut()
        self.prof.send("end_round")
        self.assertEqual(self.anna.error("answer", text="net"), "not_playing")
        self.assertEqual((self.prof.replies(), self.anna.events("duel_ended")), ([], []))
        self.world.disk.open()
        self.assertEqual((self.prof.replies(), len(self.anna.events("duel_ended"))), ([{"type": "ok"}], 1))
        self.assertEqual(self.marks("unanswered"), {"anna": (2,), "bob": (3,), "carla": (3,)})
        self.assertEqual(self.prof.error("end_round"), "not_playing")
        self.assertEqual(self.world.clock.getDelayedCalls(), [])

    def test_a_mistake_in_a_round_comes_up_in_practice(self):
        self.play({})
        self.world.clock.advance(86400)
        self.assertEqual(self.anna.ok("practice")["due"], 3)


class HeldBack(ClassCase):
    def test_no_command_or_event_shows_a_right_answer_before_the_last_pupil_is_done(self):
        carla, dino = self.world.pupils(self.prof, "Carla", "Dino")
        self.play({})
        self.start()
        for pupil in (self.anna, self.bob, carla, dino):
            pupil.events()
        self.reply_with(self.bob, ENGLISH)
        self.reply_with(carla, ENGLISH)
        heard = [self.anna.ask("answer", text="wrong") for _ in WORDS]
        self.world.wait(5)
        names = [row.name for row in TABLE if row.name not in ("logout", "quit")]
        for name in [*names, *names]:  # The second time, she has left.
            heard.append(self.anna.ask(name, nick="bot", classroom="3A", text="x"))
        anna = self.anna.resumed()
        heard += [*self.anna.events(), *anna.events(), *self.prof.events()]
        self.assertNotRegex(json.dumps(heard), r'"(bottle|forty-two|net|network)"')
        self.assertEqual([each.get("expected") for each in heard[:3]], [None] * 3)

        self.reply_with(dino, {})
        self.world.wait()
        self.assertEqual({word["word"]: word["expected"] for word in anna.event("duel_ended")["review"]}, ENGLISH)
        self.assertEqual(len(anna.ok("review")["review"]), 3)


class Watching(ClassCase):
    def test_the_board_follows_the_answers_best_first(self):
        self.start()
        self.assertEqual([line["answered"] for line in self.prof.event("round_board")["pupils"]], [0, 0])
        self.anna.answer(False)
        self.bob.answer(True, True, True)
        self.world.wait()
        board = self.prof.event("round_board")
        self.assertEqual((board["classroom"], board["words"], board["seconds"]), ("3A", 3, 59.5))
        lines = [[line[field] for field in ("nick", "answered", "points", "done")] for line in board["pupils"]]
        self.assertEqual(lines, [["bob", 3, 6, True], ["anna", 1, -1, False]])
        self.assertEqual(self.anna.events("round_board"), [])

    def test_the_board_comes_at_most_twice_a_second_also_while_the_bot_answers(self):
        self.open_school([Entry(f"p{number}", (f"w{number}",)) for number in range(100)], words=100)
        self.bob.drop()
        self.start()
        for _ in range(99):
            self.anna.answer(True)
            self.world.wait(0.25)
        times = [board["seconds"] for board in self.prof.events("round_board")]
        self.assertGreater(len(times), 20)
        self.assertGreaterEqual(min(a - b for a, b in pairwise(times)), BOARD_SECONDS - 0.11)

    def test_a_teacher_who_drops_or_logs_out_gets_the_board_back(self):
        self.start()
        self.prof.drop()
        prof = self.prof.resumed()
        prof.event("round_board")
        prof.ok("logout")
        self.assertEqual(prof.log_in("prof", self.prof.password)["playing"], "round")
        prof.event("round_board")
        self.world.wait(60)
        prof.event("round_ended")

    def test_a_teacher_who_leaves_the_board_is_free_and_can_still_end_the_round(self):
        self.start()
        self.prof.ok("leave")
        self.prof.events()
        self.anna.answer(True)
        self.world.wait()
        self.assertEqual(self.prof.events(), [])
        self.assertEqual(self.prof.error("start_round", classroom="3A"), "round_running")
        self.prof.ok("practice")
        self.prof.ok("end_round")
        self.prof.event("round_ended")
        self.assertEqual(self.marks("right")["anna"], (1,))
        self.start()

    def test_only_its_teacher_ends_a_round_and_the_teacher_does_not_play(self):
        other = self.world.teacher("other")
        other.ok("join_class", code=self.prof.code)
        self.start()
        self.assertEqual((self.anna.error("end_round"), other.error("end_round")), ("not_teacher", "not_playing"))
        self.assertEqual(self.prof.error("answer", text="net"), "not_playing")
        self.assertTrue(self.anna.answer(True)["correct"])
