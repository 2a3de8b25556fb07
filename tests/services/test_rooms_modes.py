"""What happens during a round."""

from collections import Counter

from twisted.trial.unittest import SynchronousTestCase

from tests.support.typists import INSTANT, PLAIN_WORDS, get_ready, pass_time, play_round, room_of
from tests.support.world import World


def dealt(typist):
    return [event["word"] for event in typist.saw("typing_word") if event["from"] is None]


def sent(typist, by):
    return [event["word"] for event in typist.saw("typing_word") if event["from"] == by]


def ending(typist):
    [ended] = typist.saw("typing_ended")
    return ended


class RoundCase(SynchronousTestCase):
    def setUp(self):
        self.world = World(self, PLAIN_WORDS)
        self.peers = self.anna, self.bob, self.carla, self.dino = self.world.friends("anna", "bob", "carla", "dino")

    def begin(self, mode, count, **settings):
        """Returns once the first word is out."""
        room_of(self.peers[:count], mode, **settings)
        get_ready(self.peers[:count])
        pass_time(self.world, 1.5)

    def play(self, mode, *speeds):
        room_of(self.peers[: len(speeds)], mode)
        return play_round(self.peers[: len(speeds)], speeds)

    def tallies(self, peer):
        pass_time(self.world, 60)
        return {tally.pop("nick"): tally for tally in peer.event("typing_ended")["players"]}


class SoloTests(RoundCase):
    def test_a_word_scores_its_letters_once(self):
        self.begin("solo", 1)
        self.assertEqual(self.anna.event("typing_started")["mode"], "solo")
        word = self.anna.event("typing_word")
        self.assertEqual(self.anna.ok("type", text=word["word"]), {"hit": True, "word_id": word["word_id"], "score": 6})
        self.assertEqual(self.anna.ok("type", text=word["word"]), {"hit": False, "word_id": None, "score": 6})

    def test_english_words_can_be_chosen(self):
        self.begin("solo", 1, language="en")
        self.assertIn(self.anna.event("typing_word")["word"], [entry.translations[0] for entry in PLAIN_WORDS])

    def test_the_servers_clock_decides_a_miss(self):
        self.begin("solo", 1)
        word = self.anna.event("typing_word")
        pass_time(self.world, word["ms"] / 1000 - 0.01)
        self.assertEqual(self.anna.events("typing_missed"), [])
        pass_time(self.world, 0.02)
        missed = {"type": "typing_missed", "word_id": word["word_id"], "word": word["word"], "lives": 2}
        self.assertEqual(self.anna.event("typing_missed"), missed)
        self.assertFalse(self.anna.ok("type", text=word["word"], at=0)["hit"])

    def test_the_third_miss_ends_it(self):
        [anna] = self.play("solo", 0)
        self.assertEqual([event["lives"] for event in anna.saw("typing_missed")], [2, 1, 0])
        self.assertEqual((ending(anna)["winners"], ending(anna)["bests"]), ([], []))
        self.assertEqual(self.anna.error("type", text="late"), "not_playing")

    def test_accuracy_counts_reported_keys_and_wrong_words_but_not_late_ones(self):
        self.begin("solo", 1)
        pass_time(self.world, 2.1)
        self.anna.ok("type", text=self.anna.event("typing_word")["word"], errors=2)
        self.anna.ok("type", text="oops", errors=-50)
        pass_time(self.world, 8.5)
        self.anna.ok("type", text=self.anna.event("typing_missed")["word"])
        self.assertEqual(self.tallies(self.anna)["anna"], {"score": 6, "wpm": 40, "accuracy": 0.5, "ranked": True})


class CooperationTests(RoundCase):
    def test_in_coop_words_differ_and_lives_are_separate(self):
        anna, bob = self.play("coop", 40, 0)
        self.assertNotEqual(dealt(anna)[:3], dealt(bob)[:3])
        self.assertEqual([len(each.saw("typing_missed")) for each in (anna, bob)], [3, 3])
        self.assertGreater(ending(bob)["seconds"], 100)
        self.assertEqual((sent(bob, "anna"), ending(bob)["winners"]), ([], []))

    def test_in_coop_shared_words_and_three_lives_are_the_teams(self):
        anna, bob = self.play("coop-shared", 40, 0)
        self.assertEqual(anna.saw("typing_word"), bob.saw("typing_word"))
        self.assertEqual(anna.saw("typing_missed"), bob.saw("typing_missed"))
        self.assertEqual([event["lives"] for event in bob.saw("typing_missed")], [2, 1, 0])
        hits = [(reply["word_id"], "anna") for reply in anna.saw("ok") if reply.get("hit")]
        self.assertEqual([(event["word_id"], event["nick"]) for event in bob.saw("typing_taken")], hits)
        self.assertEqual(anna.saw("typing_taken"), [])

    def test_a_shared_screen_has_a_word_for_everyone(self):
        self.begin("coop-shared", 3)
        pass_time(self.world, 0.7)
        self.assertEqual(len(self.anna.events("typing_word")), 3)

    def test_a_shared_round_goes_on_for_those_who_stay(self):
        self.begin("coop-shared", 2)
        self.anna.ok("leave")
        self.anna.events()
        self.assertTrue(self.bob.ok("type", text=self.bob.event("typing_word")["word"])["hit"])
        self.assertEqual((self.tallies(self.bob)["bob"]["score"], self.anna.events()), (6, []))


class WhoTypedFirstTests(RoundCase):
    """Bob's clock is an hour ahead. His word arrives after Anna's."""

    def bobs_clock(self, seconds_ago):
        return (self.world.clock.seconds() + 3600 - seconds_ago) * 1000

    def contest(self, round_trip, later, claims_ago):
        room_of([self.anna, self.bob], "coop-shared")
        self.bob.event("typing_clock")
        if round_trip is not None:
            pass_time(self.world, round_trip)
            self.bob.ok("clock", at=self.bobs_clock(round_trip / 2))
        get_ready([self.anna, self.bob])
        pass_time(self.world, 4)
        word = self.anna.events("typing_word")[0]["word"]
        self.assertTrue(self.anna.ok("type", text=word)["hit"])
        pass_time(self.world, later)
        return self.bob.ok("type", text=word, at=self.bobs_clock(claims_ago))["hit"]

    def test_an_earlier_timestamp_within_the_allowance_takes_the_word_back(self):
        self.assertTrue(self.contest(round_trip=0.08, later=0.02, claims_ago=0.04))
        self.assertEqual(self.anna.event("typing_taken")["nick"], "bob")
        self.assertEqual(
            {nick: tally["score"] for nick, tally in self.tallies(self.bob).items()}, {"anna": 0, "bob": 6}
        )

    def test_a_later_timestamp_does_not(self):
        self.assertFalse(self.contest(round_trip=0.08, later=0.06, claims_ago=0.04))

    def test_the_allowance_is_no_more_than_the_measured_round_trip(self):
        self.assertFalse(self.contest(round_trip=0.01, later=0.02, claims_ago=2))

    def test_a_slow_answer_to_the_probe_buys_no_more_than_a_tenth_of_a_second(self):
        self.assertFalse(self.contest(round_trip=5, later=0.11, claims_ago=2))

    def test_without_an_offset_a_timestamp_counts_for_nothing(self):
        self.assertFalse(self.contest(round_trip=None, later=0.001, claims_ago=3602))

    def test_clocks_are_probed_again_before_the_next_round(self):
        [anna] = self.play("solo", 0)
        self.assertEqual(len(anna.saw("typing_clock")), 1)


class BattleTests(RoundCase):
    def test_a_typed_word_goes_to_the_opponent_and_no_further(self):
        self.begin("battle", 2)
        word = self.anna.event("typing_word")["word"]
        self.bob.events()
        self.anna.ok("type", text=word)
        arrived = self.bob.event("typing_word")
        self.assertEqual((arrived["word"], arrived["from"]), (word, "anna"))
        self.assertTrue(self.bob.ok("type", text=word)["hit"])
        self.assertEqual(self.anna.events("typing_word"), [])

    def test_the_last_one_standing_wins(self):
        typists = self.play("battle", 20, 90, 0, 40)
        self.assertEqual([ending(typist)["winners"] for typist in typists], [["bob"]] * 4)
        self.assertEqual([len(typist.saw("typing_missed")) for typist in typists], [3, 0, 3, 3])

    def test_a_handicap_is_the_chance_of_sending_and_by_default_opponents_share_one_word(self):
        room_of(self.peers, "battle")
        for nick, percent in [("ANNA", 100), ("bob", 0), ("carla", 60), ("dino", 90), ("dino", None)]:
            self.anna.ok("handicap", nick=nick, percent=percent)
        typed, arrived = Counter(), Counter()
        for _ in range(20):
            for typist in play_round(self.peers, [60] * 4, seconds=20):
                own = {event["word_id"] for event in typist.saw("typing_word") if event["from"] is None}
                typed[typist.peer.nick] += sum(reply.get("word_id") in own for reply in typist.saw("ok"))
                arrived.update(event["from"] for event in typist.saw("typing_word"))
            pass_time(self.world, 30)
        shares = [arrived[peer.nick] / 3 / typed[peer.nick] for peer in self.peers]
        self.assertEqual(shares[:2], [1, 0])
        self.assertApproximates(shares[2], 0.6, 0.08)
        self.assertApproximates(shares[3], 1 / 3, 0.08)

    def test_leaving_loses(self):
        self.begin("battle", 2)
        self.anna.ok("leave")
        self.assertEqual(self.bob.event("typing_ended")["winners"], ["bob"])
        self.assertEqual(self.anna.ok("history")["games"][0]["outcome"], "lost")


class TeamTests(RoundCase):
    def test_words_go_to_the_other_team_and_a_team_wins_whole(self):
        anna, bob, carla, _ = self.play("teams", 90, 30, 0, 30)
        self.assertEqual(sent(carla, "anna"), [])
        self.assertNotEqual(sent(bob, "anna"), [])
        self.assertEqual(ending(anna)["winners"], ["anna", "carla"])

    def test_the_host_chooses_the_teams(self):
        room_of(self.peers, "teams")
        self.anna.ok("team", nick="carla", team=3)
        self.anna.ok("team", nick="dino", team=3)
        self.assertEqual(ending(play_round(self.peers, [0, 0, 0, 60])[0])["winners"], ["carla", "dino"])

    def test_a_single_team_is_split(self):
        room_of(self.peers[:2], "teams")
        self.anna.ok("team", nick="bob", team=1)
        self.assertEqual(ending(play_round(self.peers[:2], [0, 60])[0])["winners"], ["bob"])

    def test_whoever_gives_up_does_not_win_with_the_team(self):
        self.begin("teams", 3)
        self.carla.ok("leave")
        self.bob.ok("leave")
        self.assertEqual(self.anna.event("typing_ended")["winners"], ["anna"])


class RaceTests(RoundCase):
    def test_the_first_to_the_goal_wins_on_the_same_words(self):
        room_of(self.peers[:2], "race")
        self.anna.ok("setup", goal=60)
        anna, bob = play_round(self.peers[:2], [40, 60])
        self.assertEqual(dealt(anna), dealt(bob)[: len(dealt(anna))])
        self.assertEqual(ending(anna)["winners"], ["bob"])
        self.assertEqual([tally["score"] for tally in ending(anna)["players"]], [60, 36])

    def test_if_nobody_gets_there_the_best_who_stayed_wins(self):
        self.begin("race", 3)
        for peer in (self.anna, self.bob, self.anna):
            pass_time(self.world, 1)
            peer.ok("type", text=peer.events("typing_word")[-1]["word"])
        self.anna.ok("leave")
        pass_time(self.world, 60)
        self.assertEqual(self.carla.event("typing_ended")["winners"], ["bob"])


class RecordTests(RoundCase):
    def ranking(self):
        return [(place["nick"], place["score"]) for place in self.anna.ok("ranking", game="typing")["ranking"]]

    def test_a_best_is_announced_kept_for_its_mode_and_survives_a_restart(self):
        room_of([self.anna], "solo")
        endings = [ending(play_round([self.anna], [wpm])[0]) for wpm in (30, 40, 30)]
        self.assertEqual([each["bests"] for each in endings], [["anna"], ["anna"], []])
        self.play("coop", 50, 0)
        self.world.restart()
        anna = self.anna.resumed()
        card = anna.ok("score")
        solo = {"mode": "solo", "score": endings[1]["players"][0]["score"], "wpm": 40, "accuracy": 1}
        self.assertEqual((card["score"], card["typing"][0], card["typing"][1]["mode"]), (0, solo, "coop"))
        self.assertEqual([game["game"] for game in anna.ok("history")["games"]], ["typing"] * 4)

    def test_friends_are_ranked_by_their_solo_bests(self):
        scores = {}
        for peer, wpm in [(self.anna, 25), (self.bob, 35), (self.world.player("stranger"), 45)]:
            room_of([peer], "solo")
            scores[peer.nick] = ending(play_round([peer], [wpm])[0])["players"][0]["score"]
        self.play("coop", 0, 0, 50)
        self.assertEqual(self.ranking(), [("bob", scores["bob"]), ("anna", scores["anna"]), ("carla", 0), ("dino", 0)])

    def test_an_impossible_run_is_not_ranked_and_a_champions_is(self):
        for wpm, is_ranked in [(INSTANT, False), (300, False), (200, True)]:
            room_of([self.anna], "solo")
            play_round([self.anna], [wpm], seconds=20)
            tally = self.tallies(self.anna)["anna"]
            self.assertEqual((tally["ranked"], self.ranking()[0][1]), (is_ranked, tally["score"] * is_ranked))

    def test_a_round_that_was_left_counts_toward_the_best_that_the_next_must_beat(self):
        room = room_of(self.peers[:2], "coop")
        play_round(self.peers[:2], [60, 40], seconds=30)
        self.anna.ok("leave")
        self.anna.ok("typing", room=room)
        pass_time(self.world, 60)
        self.assertEqual(ending(play_round(self.peers[:2], [20, 0])[0])["bests"], [])
