import contextlib

from hypothesis import given
from hypothesis import strategies as st
from twisted.trial.unittest import SynchronousTestCase

from tests.support.world import WORDS
from wq.domain.commands import Answer
from wq.domain.duel import Duel, DuelRules
from wq.domain.ranking import ranked
from wq.domain.refusal import Refusal
from wq.domain.results import DuelTally, Totals
from wq.domain.words import Selection

RULES = DuelRules(words=3)


def started(rules=RULES):
    duel = Duel("id", rules, "U1", "U2", Selection())
    return duel, duel.start(WORDS, 0)


class DuelTests(SynchronousTestCase):
    def test_the_worked_example(self):
        duel, mail = started()
        self.assertEqual([(nick, event.word) for nick, event in mail], [("U1", "bottiglia"), ("U2", "bottiglia")])
        turns = [
            *(("U1", "Bottle", 2, "quarantadue"), ("U2", "Botle", -1, "quarantadue")),
            *(("U1", "fourteen", 1, "rete"), ("U1", "rat", 0, None)),
            *(("U2", "Forty-two", 1, "rete"), ("U2", "Network", 3, None)),
        ]
        for nick, text, score, following in turns:
            self.assertIsNone(duel.result)
            verdict, _ = duel.play(nick, Answer(text), 1)
            self.assertEqual((verdict.score, verdict.word), (score, following))
        self.assertEqual(duel.result.winner, "U2")
        self.assertEqual(
            [sheet.tally for sheet in duel.result.sheets],
            [DuelTally("U1", 1, 2, 0, 0, 0), DuelTally("U2", 2, 1, 0, 3, 3)],
        )
        self.assertEqual([duel.result.credit(nick, Totals()).score for nick in ("U1", "U2")], [0, 6])

    def test_an_answer_at_the_deadline_is_late_even_before_the_timer_runs(self):
        duel, _ = started()
        refusal = self.assertRaises(Refusal, duel.play, "U1", Answer("bottle"), 60)
        self.assertEqual(refusal.key, "error.not_playing_late")

    @given(
        st.builds(DuelRules, st.just(3), st.just(60), st.integers(0, 9), st.integers(0, 9), st.integers(0, 9)),
        st.lists(
            st.tuples(
                st.sampled_from(["U1", "U2"]),
                st.sampled_from(["bottle", "forty two", "net", "no", "leave", "disconnect", "reconnect"]),
                st.integers(0, 12),
            )
        ),
    )
    def test_any_duel_ends_in_time_and_adds_up(self, rules, steps):
        duel, _ = started(rules)
        now, verdicts = 0, {"U1": [], "U2": []}
        for nick, step, wait in steps:
            now += wait
            if duel.deadline is not None and now >= duel.deadline:
                duel.expire(duel.deadline)
            if step in ("leave", "disconnect", "reconnect"):
                getattr(duel, step)(nick, now)
            else:
                with contextlib.suppress(Refusal):
                    verdicts[nick].append(duel.play(nick, Answer(step), now)[0].correct)
        if duel.result is None:
            duel.expire(duel.deadline)
        self.assertLessEqual(duel.result.ended, 60)
        for nick, marks in verdicts.items():
            own, other = (sheet.tally for sheet in duel.result.sides(nick))
            self.assertEqual((own.right, own.wrong), (marks.count(True), marks.count(False)))
            self.assertEqual(own.unanswered, 3 - len(marks))
            self.assertEqual(own.points, own.right * rules.points_right - own.wrong * rules.points_wrong)
            self.assertEqual(own.bonus, rules.points_bonus if own.points > other.points else 0)


class RankingTests(SynchronousTestCase):
    def test_ties_share_a_rank_and_use_up_the_next(self):
        places = ranked({"dino": -1, "Carla": 4, "bob": 4, "anna": 9})
        self.assertEqual(
            [(each.rank, each.nick) for each in places], [(1, "anna"), (2, "bob"), (2, "Carla"), (4, "dino")]
        )

    @given(st.dictionaries(st.text("abc", min_size=1), st.integers(-3, 3)))
    def test_a_rank_counts_those_ahead(self, scores):
        self.assertEqual(
            {place.nick: place.rank for place in ranked(scores)},
            {nick: 1 + sum(other > score for other in scores.values()) for nick, score in scores.items()},
        )
