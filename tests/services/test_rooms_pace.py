"""Whole rounds with the shipped words and simulated typists."""

from functools import cache
from itertools import pairwise

from twisted.trial.unittest import SynchronousTestCase

from tests.support.typists import INSTANT, play_round, room_of
from tests.support.world import World
from wq.domain.words import Selection
from wq.tap import load_words


@cache
def shipped():
    return load_words("").select(Selection())


class PaceTests(SynchronousTestCase):
    def setUp(self):
        self.anna = World(self, shipped()).player("anna")

    def solo(self, wpm, **settings):
        room_of([self.anna], "solo", **settings)
        [typist] = play_round([self.anna], [wpm])
        return typist.saw("typing_ended")[0]

    def test_forty_words_a_minute_last_about_two_minutes(self):
        for settings in [{"language": "it"}, {"language": "en"}, {"level": "easy"}, {"level": "hard"}] * 2:
            ended = self.solo(40, **settings)
            self.assertApproximates(ended["seconds"], 120, 12)
            self.assertEqual(ended["players"][0]["wpm"], 40)

    def test_a_faster_typist_lasts_longer_and_scores_more_but_is_beaten_too(self):
        endings = [self.solo(wpm) for wpm in (20, 40, 80, 160)]
        for slower, faster in pairwise(endings):
            self.assertLess(slower["seconds"], faster["seconds"])
            self.assertLess(slower["players"][0]["score"], faster["players"][0]["score"])
        self.assertLess(endings[-1]["seconds"], 700)

    def test_even_a_program_gets_only_a_quarter_of_an_hour(self):
        self.assertEqual(self.solo(INSTANT)["seconds"], 900)


class BandwidthTests(SynchronousTestCase):
    """Both directions, from `ready` to the result."""

    def bytes_a_second(self, wpm, nick="player", handicap=None):
        world = World(self, shipped())
        peers = [world.player(f"{nick}{number}") for number in range(4)]
        room_of(peers, "battle")
        for peer in peers:
            peers[0].ok("handicap", nick=peer.nick, percent=handicap)
        start = world.clock.seconds()
        typists = play_round(peers, [wpm] * 4)
        return max(sum(size for _, size in typist.traffic) for typist in typists) / (world.clock.seconds() - start)

    def test_a_four_player_battle_stays_under_500_bytes_a_second_a_player(self):
        for wpm in (40, 80, INSTANT):
            self.assertLess(self.bytes_a_second(wpm), 500, wpm)

    def test_so_it_does_with_the_longest_nicks_and_every_word_sent_to_all(self):
        for wpm in (40, 80, INSTANT):
            self.assertLess(self.bytes_a_second(wpm, nick="n" * 23, handicap=100), 500, wpm)
