from tests.school.school import ANIMALS, ClassCase, as_text
from tests.support.live import ENGLISH
from tests.support.translator import FakeService
from wq.domain.refusal import Refusal
from wq.domain.words import Selection
from wq.tap import load_words


class OwnLists(ClassCase):
    def refusal(self, *arguments):
        return self.failureResultOf(self.world.server.lists.save(self.prof.nick, *arguments), Refusal).value.code

    def stored_lists(self):
        return len(list(self.world.folder.glob("documents/list-*")))

    def test_pupils_find_and_play_their_teacher_s_list(self):
        self.world.upload(self.prof, "Unit 1", as_text(ANIMALS))
        summary = {
            "id": "prof/Unit-1",
            "name": "Unit-1",
            "languages": ["it", "en"],
            "words": 3,
            "levels": [],
            "topics": [],
        }
        self.assertEqual(self.anna.ok("lists")["lists"], [summary])
        self.assertEqual(self.play(ANIMALS, list="unit 1"), dict.fromkeys(ANIMALS, True))

    def test_a_list_is_replaced_and_deleted_without_leaving_files(self):
        self.world.upload(self.prof, "unit", as_text(ANIMALS))
        self.play({}, list="unit")
        self.world.upload(self.prof, "UNIT", b"mela,apple")
        self.assertEqual((self.play({}, list="unit"), self.stored_lists()), ({"mela": False}, 1))
        self.prof.ok("delete_list", list="unit")
        self.assertEqual(
            (self.prof.error("start_round", classroom="3A", list="unit"), self.stored_lists()), ("no_list", 0)
        )
        self.assertEqual(self.results()["words"][0]["expected"], "apple")

    def test_a_refused_upload_keeps_the_old_list(self):
        self.world.upload(self.prof, "unit", as_text(ANIMALS))
        self.assertEqual(self.refusal("unit", ("it", "en"), b""), "unreadable_list")
        self.assertEqual(self.refusal("a/b", ("it", "en"), b"mela,apple"), "bad_name")
        for languages in [("it", "it"), ("", "it"), ("it|en", "fr")]:
            self.assertEqual(self.refusal("unit", languages, b"mela,apple"), "bad_request")
        self.assertEqual((self.prof.ok("lists")["lists"][0]["words"], self.stored_lists()), (3, 1))

    def test_a_short_list_is_played_whole_even_if_some_words_cannot_be_asked(self):
        self.world.upload(self.prof, "unit", b"gatto,cat\nmicio,cat\nboh")
        self.assertEqual(set(self.play({}, list="unit")), {"gatto", "micio"})
        self.assertEqual(self.play({"cat": "il micio"}, list="unit", reverse=True), {"cat": True})

    def test_only_bare_words_go_to_the_translation_service(self):
        service = FakeService({"gatto": ["feline"], "cane": ["dog"]})
        self.open_school(ask=service)
        self.world.upload(self.prof, "unit", b"gatto,cat\ncane")
        self.assertEqual(self.play({"gatto": "feline", "cane": "dog"}, list="unit"), {"gatto": False, "cane": True})
        self.assertEqual(service.asked, ["cane"])

    def test_a_list_s_languages_decide_what_is_asked_and_which_articles_are_optional(self):
        service = FakeService({"dog\ten|fr": ["chien"]})
        self.open_school(ask=service)
        self.world.upload(self.prof, "unit", b"cat,chat\ndog", ("en", "fr"))
        for reverse, language, answers in [
            (False, "fr", {"cat": "le chat", "dog": "un chien"}),
            (True, "en", {"chat": "the cat", "chien": "a dog"}),
        ]:
            self.assertEqual(self.play(answers, list="unit", reverse=reverse), dict.fromkeys(answers, True))
            self.assertEqual(self.bob.event("duel_started")["language"], language)

    def test_a_long_list_is_loaded_in_turns_once_for_all_who_ask(self):
        self.world.upload(self.prof, "long", as_text({f"parola{number}": f"word{number}" for number in range(1000)}))
        for pupil in (self.anna, self.bob):
            pupil.send("practice", list="long")
        self.assertEqual((self.anna.replies(), len(self.world.clock.getDelayedCalls())), ([], 1))
        self.world.wait()
        self.assertEqual([pupil.replies()[0]["new"] for pupil in (self.anna, self.bob)], [10, 10])


class AcceptedAnswers(ClassCase):
    def accept(self, word, answer, number=1, ask=None):
        position = [each["word"] for each in self.results(number=number)["words"]].index(word) + 1
        return (ask or self.prof.ok)("accept_answer", classroom="3A", number=number, word=position, answer=answer)

    def test_everyone_who_gave_the_answer_is_mended_and_the_bonus_moves(self):
        self.start()
        self.reply_with(self.anna, {"rete": "The  Web", "bottiglia": "flask", "quarantadue": "web"})
        self.reply_with(self.bob, {"rete": "web!", "quarantadue": "forty two"})
        self.world.wait()
        fields = "right", "wrong", "points", "bonus"
        self.assertEqual(self.marks(*fields), {"anna": (0, 3, -3, 0), "bob": (1, 2, 0, 3)})
        self.accept("rete", "web")
        self.assertEqual(self.marks(*fields), {"anna": (1, 2, 0, 0), "bob": (2, 1, 3, 3)})
        report = self.accept("bottiglia", "flask")
        self.assertEqual(self.marks(*fields), {"anna": (2, 1, 3, 0), "bob": (2, 1, 3, 0)})
        [rete] = [word for word in report["words"] if word["word"] == "rete"]
        self.assertEqual((rete["right"], rete["wrong"], rete["refused"], rete["expected"]), (2, 0, [], "net"))
        self.assertEqual(self.accept("rete", "web"), report)

    def test_only_an_answer_that_was_refused_can_be_accepted(self):
        self.play({"rete": "web", "bottiglia": "bottle", "quarantadue": "a\x1bb"})
        for word, answer in [
            ("rete", "wbe"),
            ("rete", ""),
            ("bottiglia", "web"),
            ("bottiglia", "bottle"),
            ("quarantadue", "a\x1bb"),
        ]:
            self.assertEqual(self.accept(word, answer, ask=self.prof.error), "bad_request")
        for word in (0, 4):
            self.assertEqual(
                self.prof.error("accept_answer", classroom="3A", number=1, word=word, answer="web"), "bad_request"
            )

    def test_it_joins_its_list_for_later_games_and_leaves_earlier_rounds_alone(self):
        self.world.upload(self.prof, "unit", as_text(ANIMALS))
        self.world.upload(self.prof, "other", as_text(ANIMALS))
        for _ in range(2):
            self.play({"gatto": "kitty"}, list="unit")
        self.accept("gatto", "kitty")
        self.assertEqual([self.marks("right", number=number)["anna"] for number in (1, 2)], [(1,), (0,)])
        self.world.restart()
        self.prof, self.anna, self.bob = self.prof.resumed(), self.anna.resumed(), self.bob.resumed()
        self.assertEqual(
            [self.play({"gatto": "kitty"}, list=name)["gatto"] for name in ("unit", "other")], [True, False]
        )
        self.world.duel(self.anna, self.bob, list="unit")
        self.assertTrue(self.reply_with(self.anna, {"gatto": "kitty"})["gatto"])

    def test_it_outlasts_a_new_upload_but_brings_no_dropped_word_back(self):
        self.world.upload(self.prof, "unit", as_text(ANIMALS))
        answers = {"gatto": "kitty", "cane": "hound"}
        self.play(answers, list="unit")
        for word, answer in answers.items():
            self.accept(word, answer)
        self.world.upload(self.prof, "unit", b"gatto,cat")
        self.assertEqual(self.play(answers, list="unit"), {"gatto": True})

    def test_it_goes_with_a_deleted_list_but_still_mends_its_round(self):
        self.world.upload(self.prof, "unit", b"gatto,cat")
        self.play({"gatto": "kitty"}, list="unit")
        self.accept("gatto", "kitty")
        self.prof.ok("delete_list", list="unit")
        self.assertEqual(self.marks("right")["anna"], (1,))
        self.world.upload(self.prof, "unit", b"gatto,cat")
        self.assertEqual(self.play({"gatto": "kitty"}, list="unit"), {"gatto": False})

    def test_in_reverse_it_counts_from_then_on_but_is_never_asked_or_shown(self):
        self.world.upload(self.prof, "unit", b"gatto,cat")
        self.play({"cat": "il micio"}, list="unit", reverse=True)
        self.accept("cat", "micio")
        self.assertEqual(self.marks("right")["anna"], (1,))
        self.assertEqual(self.play({"cat": "un micio"}, list="unit", reverse=True), {"cat": True})
        self.assertEqual(self.results()["words"][0]["expected"], "gatto")
        self.assertEqual(self.play({}, list="unit"), {"gatto": False})

    def test_the_server_s_words_take_it_only_in_this_teacher_s_games(self):
        answers = ENGLISH | {"rete": "web"}
        self.play(answers)
        self.accept("rete", "web")
        self.assertTrue(self.play(answers)["rete"])
        carla, dino = self.world.friends("carla", "dino")
        self.world.duel(carla, dino)
        self.assertFalse(self.reply_with(carla, answers)["rete"])

    def test_it_works_on_the_shipped_dictionary_in_both_directions(self):
        self.open_school(load_words("").select(Selection()), words=100)
        for reverse in (False, True):
            word = next(iter(self.play({}, topic="colours", reverse=reverse)))
            self.accept(word, "no idea")
            self.prof.send("start_round", classroom="3A", topic="colours", reverse=reverse)
            self.world.wait()
            self.assertEqual(self.prof.replies()[0]["type"], "ok")
            self.assertTrue(self.reply_with(self.anna, {})[word])
            self.prof.ok("end_round")
