from datetime import UTC, datetime

import fsrs
from twisted.internet.defer import succeed
from twisted.trial.unittest import SynchronousTestCase

from tests.support.learners import DAY, GRADED, duel_the_bot, practise, save_list, teacher_of, work_through
from tests.support.world import WORDS, World
from wq.domain.practice import deck
from wq.domain.practice.rules import COMEBACK_SECONDS
from wq.domain.words import Entry


class PracticeCase(SynchronousTestCase):
    def start(self, entries=GRADED, **settings):
        self.world = World(self, entries, **settings)
        self.clock, self.right = self.world.clock, self.world.right
        self.anna, self.bob = self.world.friends("anna", "bob")

    def setUp(self):
        self.start()

    def counts(self):
        stats = self.anna.ok("stats")
        return stats["learned"], stats["learning"], stats["due"]

    def restart(self):
        self.world.restart()
        self.anna = self.anna.resumed()


class ChoiceTests(PracticeCase):
    def test_a_duel_s_mistakes_come_first_even_after_a_restart(self):
        self.world.duel(self.anna, self.bob)
        self.anna.answer(False, True, False), self.bob.answer(True, True, True)
        missed = [each["word"] for each in self.anna.event("duel_ended")["review"] if not each["correct"]]
        self.assertEqual(self.bob.ok("practice"), {"due": 0, "new": 10})
        self.restart()
        plan, words = practise(self.anna)
        self.assertEqual((plan, list(words)[:2], len(words)), ((2, 8), missed, 10))

    def test_a_missed_word_stays_due_until_it_is_right(self):
        _, missed = practise(self.anna)
        plan, again = practise(self.anna, self.right)
        self.assertEqual((plan, set(again)), ((10, 0), set(missed)))
        plan, new = practise(self.anna)
        self.assertEqual((plan, set(new) & set(missed)), ((0, 10), set()))

    def test_with_nothing_due_or_new_it_reviews_ahead(self):
        self.start(WORDS)
        practise(self.anna, self.right)
        plan, words = practise(self.anna)
        self.assertEqual((plan, len(words)), ((0, 0), 3))

    def test_a_level_or_topic_narrows_the_reviews_too(self):
        duel_the_bot(self.anna, level="hard", topic="food")
        for selection, plan in [({"level": "easy", "topic": "food"}, (0, 6)), ({"topic": "home"}, (0, 10))]:
            self.assertEqual(self.anna.ok("practice", **selection), dict(zip(("due", "new"), plan, strict=True)))
        self.anna.events()
        plan, words = practise(self.anna, level="hard", topic="cibo")
        self.assertEqual((plan, {word[:-1] for word in words}), ((3, 3), {"foodhard"}))

    def test_plain_practice_reaches_mistakes_in_reverse_one_direction_at_a_time(self):
        backwards = duel_the_bot(self.anna, reverse=True)
        self.clock.advance(60)
        forwards = duel_the_bot(self.anna)
        plan, words = practise(self.anna, lambda word: backwards[word]["expected"])
        self.assertEqual((plan, set(words)), ((3, 0), set(backwards)))
        self.assertEqual(practise(self.anna, self.right)[0], (len(forwards), 7))
        self.assertEqual(self.counts(), (13, 0, 0))

    def test_practice_in_reverse_leaves_the_other_direction_alone(self):
        duel_the_bot(self.anna)
        self.assertEqual(self.anna.ok("practice", reverse=True), {"due": 0, "new": 10})
        self.assertEqual(self.anna.event("practice_started")["language"], "it")

    def test_a_review_accepts_what_the_translation_service_added_to_the_duel(self):
        self.start([Entry("uno", ("one",)), Entry("due"), Entry("tre")], ask=lambda word: succeed(["first", "second"]))
        duel_the_bot(self.anna)
        plan, words = practise(self.anna, lambda word: "second")
        self.assertEqual((plan, [each["correct"] for each in words.values()]), ((3, 0), [True] * 3))


class ListTests(PracticeCase):
    def setUp(self):
        self.start()
        self.teacher = teacher_of(self.world, self.anna)
        save_list(self.world)

    def test_plain_practice_reviews_mistakes_from_a_list(self):
        missed = duel_the_bot(self.anna, list="unit1")
        plan, words = practise(self.anna)
        self.assertEqual((plan, list(words)[:3]), ((3, 7), list(missed)))
        self.assertEqual(practise(self.anna, list="unit1")[0], (3, 1))

    def test_a_session_never_mixes_languages(self):
        save_list(self.world, "French", "cane,chien\ngatto,chat\ntopo,souris\n", ("it", "fr"))
        duel_the_bot(self.anna, list="french")
        duel_the_bot(self.anna)
        self.assertEqual(self.anna.ok("practice"), {"due": 3, "new": 0})
        started = self.anna.event("practice_started")
        self.assertEqual((started["language"], started["words"]), ("fr", 3))

    def test_words_that_can_no_longer_be_asked_are_not_due(self):
        practise(self.anna, list="unit1")
        save_list(self.world, text="cane,hound\n")
        self.assertEqual(self.counts(), (0, 1, 1))
        self.assertEqual(practise(self.anna, list="unit1")[1]["cane"]["expected"], "hound")
        self.assertEqual(self.anna.ok("stats")["hardest"][0]["expected"], "hound")
        self.teacher.ok("delete_list", list="unit1")
        self.assertEqual((self.counts(), self.anna.ok("practice")["due"]), ((0, 0, 0), 0))

    def test_a_meaning_is_asked_again_after_the_list_prefers_another(self):
        save_list(self.world, text="cane,dog\n")
        practise(self.anna, list="unit1", reverse=True)
        save_list(self.world, text="cane,hound,dog\n")
        self.assertEqual(list(practise(self.anna, lambda word: "cane")[1]), ["dog"])
        self.assertEqual(self.counts(), (1, 0, 0))


class ScheduleTests(PracticeCase):
    def test_a_word_is_due_just_when_fsrs_says_across_restarts(self):
        self.start(WORDS[:1], words=1)
        scheduler = fsrs.Scheduler(learning_steps=[], relearning_steps=[], enable_fuzzing=False)
        card, waits = fsrs.Card(1), []
        for is_right in (False, True, True, True, False, True):
            practise(self.anna, self.right if is_right else str)
            rating = fsrs.Rating.Good if is_right else fsrs.Rating.Again
            card, _ = scheduler.review_card(card, rating, datetime.fromtimestamp(self.clock.seconds(), UTC))
            self.restart()
            if is_right:
                waits.append(card.due.timestamp() - self.clock.seconds())
                self.clock.advance(waits[-1] - 1)
                self.assertEqual(self.counts(), (1, 0, 0))
                self.clock.advance(1)
            self.assertEqual(self.counts(), (is_right, not is_right, 1))
        self.assertTrue(DAY <= waits[0] < waits[1] < waits[2] > waits[3], waits)

    def test_a_right_answer_in_a_duel_is_a_review(self):
        self.start(WORDS)
        duel_the_bot(self.anna)
        duel_the_bot(self.anna, self.right)
        self.assertEqual(self.counts(), (3, 0, 0))


class SessionTests(PracticeCase):
    def setUp(self):
        self.start()
        self.anna.ok("practice")
        self.first = self.anna.event("practice_started")["word"]
        self.verdict = self.anna.ok("answer", text=self.right(self.first), index=1)

    def test_there_is_no_clock_and_a_repeat_does_not_count(self):
        self.clock.advance(DAY)
        self.assertEqual(self.anna.error("answer", text="x", index=1), "stale_answer")
        verdict = self.anna.ok("answer", text="x", index=2)
        self.assertEqual([verdict[key] for key in ("correct", "score", "index", "seconds")], [False, 1, 3, None])

    def test_the_end_is_told_once_it_is_on_disk_and_adds_nothing_to_the_score(self):
        self.anna.answer(*[True] * 8)
        self.world.disk.shut()
        self.anna.send("answer", text="x")
        self.assertEqual((self.anna.replies(), self.anna.events()), ([], []))
        self.world.disk.open()
        self.anna.replies()
        review = self.anna.event("practice_ended")["review"]
        self.assertEqual([each["correct"] for each in review], [True] * 9 + [False])
        self.assertEqual((self.anna.ok("score")["score"], self.anna.error("answer", text="x")), (0, "not_playing"))

    def test_leaving_keeps_what_was_done(self):
        self.anna.ok("leave")
        self.restart()
        self.assertEqual(self.counts(), (1, 0, 0))

    def test_starting_again_takes_the_answers_so_far_into_account(self):
        self.anna.ok("answer", text="x")
        self.assertEqual(self.anna.error("practice", topic="nonsense"), "unknown_topic")
        self.assertEqual(self.anna.ok("practice"), {"due": 1, "new": 9})
        self.assertEqual(self.anna.event("practice_started")["word"], self.verdict["word"])

    def test_it_gives_way_to_a_duel_but_not_the_other_way_round(self):
        self.world.duel(self.bob, self.anna)
        self.assertEqual((self.anna.error("practice"), self.counts()), ("busy", (1, 0, 0)))
        self.assertEqual(len(work_through(self.anna, "duel_started")), 3)

    def test_coming_back_continues_it(self):
        self.anna.drop()
        self.clock.advance(COMEBACK_SECONDS - 1)
        back = self.anna.resumed()
        self.clock.advance(DAY)
        started = back.event("practice_started")
        self.assertEqual([started[key] for key in ("word", "index", "score")], [self.verdict["word"], 2, 1])
        self.assertEqual(back.ok("answer", text="x")["index"], 3)

    def test_staying_away_ends_it_and_keeps_what_was_done(self):
        self.anna.drop()
        self.clock.advance(COMEBACK_SECONDS)
        self.anna = self.anna.resumed()
        self.assertEqual((self.anna.events(), self.counts(), self.clock.getDelayedCalls()), ([], (1, 0, 0), []))


class StatisticsTests(PracticeCase):
    def test_a_newcomer_has_none(self):
        self.assertEqual(self.anna.ok("stats"), {"learned": 0, "learning": 0, "due": 0, "days": [], "hardest": []})

    def test_accuracy_by_day_and_the_hardest_words_count_each_answer_once(self):
        self.start(WORDS)
        duel_the_bot(self.anna, lambda word: "bottle")
        self.anna.ok("stats")
        self.clock.advance(DAY)
        practise(self.anna, lambda word: "x" if word == "rete" else self.right(word))
        stats = self.anna.ok("stats")
        self.assertEqual(
            [(day["date"], day["right"], day["answered"]) for day in stats["days"]],
            [("2027-01-15", 1, 3), ("2027-01-16", 2, 3)],
        )
        self.assertEqual(
            [(word["word"], word["expected"], word["wrong"], word["asked"]) for word in stats["hardest"]],
            [("rete", "net", 2, 2), ("quarantadue", "forty-two", 1, 2)],
        )
        self.assertEqual(self.counts(), (2, 1, 1))
        self.restart()
        self.assertEqual(self.anna.ok("stats"), stats)

    def test_a_long_history_is_taken_in_over_several_turns(self):
        for _ in range(25):
            duel_the_bot(self.anna)
        self.anna.send("stats")
        self.assertEqual(self.anna.replies(), [])
        self.clock.advance(0)
        self.assertEqual(self.anna.replies()[0]["days"][0]["answered"], 75)

    def test_old_days_and_the_best_known_words_make_room(self):
        self.patch(deck, "MOST_CARDS", 4)
        self.patch(deck, "MOST_DAYS", 1)
        practise(self.anna, self.right, topic="home")
        self.clock.advance(DAY)
        duel_the_bot(self.anna, topic="food")
        self.assertEqual(self.counts(), (1, 3, 3))
        self.assertEqual([day["answered"] for day in self.anna.ok("stats")["days"]], [3])
