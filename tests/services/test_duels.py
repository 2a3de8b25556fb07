import json
import os

from twisted.internet.defer import Deferred
from twisted.trial.unittest import SynchronousTestCase

from tests.support.world import World
from wq.domain.duel import COMEBACK_SECONDS
from wq.services.translation import DEADLINE_SECONDS


def tally(ended, nick):
    [found] = [player for player in ended["players"] if player["nick"] == nick]
    return tuple(found[key] for key in ("right", "wrong", "unanswered", "points", "bonus"))


class DuelCase(SynchronousTestCase):
    def setUp(self):
        self.world = World(self)
        self.clock = self.world.clock
        self.anna, self.bob = self.world.friends("anna", "bob")
        self.world.duel(self.anna, self.bob)
        self.started = self.anna.event("duel_started")
        self.bob.events()


class PlayTests(DuelCase):
    def test_both_get_every_word_once_in_the_same_order(self):
        self.assertEqual([self.started[key] for key in ("opponent", "words", "seconds", "index")], ["bob", 3, 60, 1])
        seen = [[peer.word, peer.answer(True)["word"], peer.answer(False)["word"]] for peer in (self.anna, self.bob)]
        self.assertEqual(seen[0], seen[1])
        self.assertEqual(set(seen[0]), set(self.world.entries))

    def test_the_verdict_and_the_opponents_progress(self):
        reply = self.anna.answer(False)
        expected = self.world.right(self.started["word"])
        self.assertEqual([reply[key] for key in ("correct", "expected", "score", "index")], [False, expected, -1, 2])
        self.assertEqual(self.bob.events(), [{"type": "progress", "nick": "anna", "answered": 1, "score": -1}])

    def test_a_repeat_cannot_score_against_the_next_word(self):
        self.anna.ok("answer", text="x", index=1)
        self.assertEqual(self.anna.error("answer", text="x", index=1), "stale_answer")
        self.assertEqual(self.anna.ok("answer", text="x", index=2)["score"], -2)

    def test_the_winner_gets_the_bonus_and_totals_outlive_a_restart(self):
        self.assertIsNone(self.anna.answer(True, False, False)["word"])
        self.assertEqual(self.anna.error("answer", text="more"), "not_playing")
        self.bob.answer(False, True, True)
        ended = self.anna.event("duel_ended")
        self.assertEqual((ended["winner"], tally(ended, "bob")), ("bob", (2, 1, 0, 3, 3)))
        self.assertEqual(self.clock.getDelayedCalls(), [])
        self.world.restart()
        self.world.player("stranger")
        self.assertEqual(
            self.anna.resumed().ok("ranking")["ranking"],
            [{"rank": 1, "nick": "bob", "score": 6}, {"rank": 2, "nick": "anna", "score": 0}],
        )

    def test_a_tie_gives_no_bonus(self):
        self.anna.answer(True, True, False), self.bob.answer(False, True, True)
        self.assertIsNone(self.anna.event("duel_ended")["winner"])
        self.assertEqual([peer.ok("score")["score"] for peer in (self.anna, self.bob)], [3, 3])

    def test_t2_ends_it_and_unanswered_words_cost_nothing(self):
        self.anna.answer(True)
        self.clock.advance(59.5)
        self.assertEqual(self.anna.events("duel_ended"), [])
        self.clock.advance(0.5)
        ended = self.bob.event("duel_ended")
        self.assertEqual([tally(ended, "anna"), tally(ended, "bob")], [(1, 0, 2, 2, 3), (0, 0, 3, 0, 0)])
        self.assertEqual(self.bob.error("answer", text="bottle"), "not_playing")

    def test_the_review_never_shows_what_the_opponent_typed(self):
        word = self.anna.word
        self.anna.answer(True)
        self.bob.ok("answer", text="private remark")
        self.clock.advance(60)
        right = self.world.right(word)
        seen = [*self.anna.events(), self.anna.ok("review"), self.anna.ok("history")]
        self.assertNotIn("private remark", json.dumps(seen))
        self.assertEqual(
            seen[-3]["review"][0],
            {"word": word, "expected": right, "answer": right, "correct": True, "opponent_correct": False},
        )
        self.assertEqual(seen[-2]["review"], seen[-3]["review"])
        self.assertEqual([each["answer"] for each in self.bob.ok("review")["review"]], ["private remark", None, None])

    def test_history_is_newest_first(self):
        self.anna.answer(True)
        self.clock.advance(60)
        self.world.duel(self.bob, self.anna)
        self.anna.answer(False)
        self.clock.advance(60)
        games = self.anna.ok("history")["games"]
        self.assertEqual(
            [(game["outcome"], game["score"], game["others"]) for game in games],
            [("lost", -1, ["bob"]), ("won", 5, ["bob"])],
        )
        self.assertEqual(self.anna.ok("review", number=2)["winner"], "anna")
        self.assertEqual(self.anna.error("review", number=3), "no_duel")
        self.assertEqual(self.anna.error("history", count=0), "bad_request")


class SavingTests(DuelCase):
    def test_nobody_hears_the_result_before_it_is_on_disk(self):
        self.anna.answer(True)
        self.world.disk.shut()
        self.clock.advance(60)
        self.assertEqual((self.anna.events("duel_ended"), self.anna.ok("score")["score"]), ([], 0))
        self.world.disk.open()
        self.assertEqual((self.anna.event("duel_ended")["winner"], self.anna.ok("score")["score"]), ("anna", 5))

    def test_a_result_that_cannot_be_saved_is_not_announced(self):
        def failing(descriptor):
            raise OSError(28, "No space left on device")

        self.anna.answer(True)
        broken = self.patch(os, "fsync", failing)
        self.clock.advance(60)
        broken.restore()
        self.assertEqual(
            [(event["type"], event["code"]) for event in self.anna.events()], [("match_aborted", "storage_failed")]
        )
        self.assertEqual(self.anna.ok("score")["score"], 0)
        self.world.duel(self.anna, self.bob)


class LeavingTests(DuelCase):
    def test_coming_back_finds_the_same_word_and_deadline(self):
        word = self.anna.answer(True)["word"]
        self.bob.answer(False)
        self.anna.drop()
        self.assertFalse(self.bob.event("opponent_left")["for_good"])
        self.clock.advance(25)
        anna = self.world.json()
        self.assertEqual(anna.log_in("anna")["playing"], "duel")
        back = anna.event("duel_started")
        self.assertEqual([back[key] for key in ("word", "index", "seconds", "score")], [word, 2, 35, 2])
        self.assertEqual((anna.event("progress")["score"], self.bob.event("opponent_back")["nick"]), (-1, "anna"))
        self.clock.advance(35)
        self.assertEqual(anna.event("duel_ended")["winner"], "anna")

    def test_a_token_takes_over_while_the_old_socket_looks_alive(self):
        anna = self.anna.resumed()
        self.anna.drop()
        self.assertEqual(self.bob.events("opponent_left"), [])
        self.bob.answer(False, False, False)
        self.clock.advance(COMEBACK_SECONDS)
        self.assertEqual(anna.answer(True, True, True)["score"], 6)

    def test_a_finished_opponent_is_not_kept_waiting(self):
        self.anna.answer(False)
        self.anna.drop()
        self.bob.answer(True, True, True)
        self.clock.advance(COMEBACK_SECONDS)
        self.assertEqual(self.bob.event("duel_ended")["winner"], "bob")
        self.assertEqual(self.anna.resumed().ok("score")["score"], -1)

    def test_logging_out_dodges_nothing(self):
        self.anna.answer(False)
        self.anna.ok("logout")
        self.assertTrue(self.bob.event("opponent_left")["for_good"])
        self.bob.answer(True, True, True)
        self.assertEqual(tally(self.bob.event("duel_ended"), "anna"), (0, 1, 2, -1, 0))

    def test_whoever_leaves_hears_only_the_result(self):
        self.anna.ok("leave")
        self.bob.drop()
        self.bob.resumed().answer(True, True, True)
        events = [event["type"] for event in self.anna.events() if event["type"] != "presence"]
        self.assertEqual(events, ["duel_ended"])

    def test_whoever_leaves_can_play_on_undisturbed_and_is_still_scored(self):
        carla = self.world.player("carla")
        carla.ok("add_friend", nick="anna")
        self.anna.answer(False)
        self.anna.ok("leave")
        self.world.duel(carla, self.anna)
        self.anna.events()
        self.bob.answer(True, True, True)
        self.assertEqual(tally(self.bob.event("duel_ended"), "anna"), (0, 1, 2, -1, 0))
        self.assertEqual((self.anna.events(), self.anna.ok("score")["score"]), ([], -1))
        self.assertEqual(self.anna.answer(True)["score"], 2)

    def test_a_player_who_has_finished_need_not_wait(self):
        self.anna.answer(True, True, True)
        self.assertEqual(self.anna.error("dungeon"), "busy")
        self.anna.ok("leave"), self.anna.ok("dungeon")
        self.assertEqual(self.bob.resumed().events("opponent_left") + self.bob.events("opponent_left"), [])
        self.clock.advance(60)
        self.assertEqual(self.anna.ok("score")["score"], 9)

    def test_logging_in_after_logging_out_leads_to_the_menu(self):
        self.anna.ok("logout")
        self.assertEqual((self.anna.log_in("anna")["playing"], self.anna.events()), (None, []))

    def test_coming_back_tells_that_the_opponent_gave_up(self):
        self.anna.drop()
        self.bob.ok("leave")
        self.assertTrue(self.anna.resumed().event("opponent_left")["for_good"])

    def test_a_duel_that_both_left_before_the_first_word_is_still_recorded(self):
        world = World(self, ask=lambda word: Deferred())
        anna, bob = world.friends("anna", "bob")
        world.duel(anna, bob)
        anna.ok("leave"), anna.ok("dungeon"), bob.ok("leave")
        anna.events(), bob.events()
        world.clock.advance(DEADLINE_SECONDS)
        self.assertEqual([[event["type"] for event in peer.events()] for peer in (anna, bob)], [[], ["duel_ended"]])
        self.assertEqual(anna.ok("score")["duels"], 1)

    def test_a_duel_that_both_dropped_is_still_recorded(self):
        self.anna.answer(True)
        self.anna.drop(), self.bob.drop()
        self.clock.advance(COMEBACK_SECONDS)
        card = self.anna.resumed().ok("score")
        self.assertEqual([card["score"], card["duels"], card["duels_won"]], [5, 1, 1])

    def test_a_stopping_server_says_so(self):
        self.world.stop()
        self.assertEqual([event["type"] for event in self.anna.events()], ["match_aborted", "closing"])
