from itertools import pairwise
from random import Random
from statistics import mean, stdev

from twisted.trial.unittest import SynchronousTestCase

from wq.domain.bots import BotDuel
from wq.domain.duel import DuelRules
from wq.domain.words import Entry, Selection


def watched(strength, words=1000, seconds=10**6, level="medium", translation="window", seed=0):
    """The bot's tally, and how long each answer took, against somebody who never answers."""
    duel = BotDuel("id", DuelRules(words, seconds), "anna", Selection(), strength, Random(seed))
    duel.start([Entry(f"parola{number}", (translation,), level) for number in range(words)], 0)
    times = [0]
    while duel.result is None:
        now = duel.deadline
        times += [now for _ in duel.expire(now)]
    return duel.result.sheets[1].tally, [later - earlier for earlier, later in pairwise(times)]


class BotTests(SynchronousTestCase):
    def test_a_stronger_bot_is_quicker_and_more_often_right(self):
        for strength, accuracy, pace in [("weak", 0.45, 7.7), ("average", 0.7, 5.1), ("strong", 0.92, 2.9)]:
            tally, pauses = watched(strength)
            self.assertApproximates(tally.right / 1000, accuracy, 0.04)
            self.assertApproximates(mean(pauses), pace, 0.3)

    def test_its_pace_varies_and_is_never_beyond_a_person(self):
        for strength in ("weak", "average", "strong"):
            _, pauses = watched(strength)
            self.assertGreater(stdev(pauses), mean(pauses) / 8)
            self.assertGreater(min(pauses), 1.5)

    def test_hard_words_trouble_it_and_even_easy_ones_sometimes_do(self):
        easy, medium, hard = (watched("strong", level=level)[0].wrong for level in ("easy", "medium", "hard"))
        self.assertTrue(0 < easy < medium < hard, (easy, medium, hard))

    def test_a_long_answer_takes_longer_to_type(self):
        short, long = (mean(watched("average", translation=text)[1]) for text in ("cat", "washing machine"))
        self.assertGreater(long, short + 2)

    def test_it_runs_out_of_time_like_anybody(self):
        tally, pauses = watched("weak", words=20, seconds=60)
        self.assertLess(sum(pauses), 60)
        self.assertEqual(tally.unanswered, 20 - len(pauses))
        self.assertGreater(tally.unanswered, 0)
        self.assertEqual(watched("strong", words=3, seconds=0.5)[0].unanswered, 3)
