import math

from hypothesis import given
from hypothesis import strategies as st
from twisted.trial.unittest import SynchronousTestCase

from wq.protocols.pacing import BUSY, CROWD, SHORTEST_TURN_SECONDS, WINDOW_SECONDS, Pacing

WORK_SECONDS = SHORTEST_TURN_SECONDS / 10


class PacingTests(SynchronousTestCase):
    def setUp(self):
        self.pacing, self.now = Pacing(), 1000.0

    def turn(self, connections, work=WORK_SECONDS):
        self.pacing.heard += connections
        self.now += work
        pause = self.pacing.pause(self.now)
        self.now += pause
        return pause

    def pauses(self, connections, work=WORK_SECONDS):
        """Of each turn in three windows, with all of `connections` heard in every turn."""
        end, pauses = self.now + 3 * WINDOW_SECONDS, []
        while self.now < end:
            pauses.append(self.turn(range(connections), work))
        return pauses

    def test_a_few_connections_never_wait_however_fast_they_talk(self):
        self.assertEqual(set(self.pauses(CROWD - 1)), {0})

    def test_many_connections_that_say_little_never_wait(self):
        between = WINDOW_SECONDS / (0.9 * BUSY)
        self.assertEqual({self.turn([connection], between) for connection in range(5 * BUSY)}, {0})

    def test_a_busy_crowd_s_turn_is_made_up_to_the_shortest(self):
        self.assertAlmostEqual(self.pauses(CROWD)[-1], SHORTEST_TURN_SECONDS - WORK_SECONDS)

    def test_a_server_with_no_time_to_spare_does_not_pause(self):
        self.assertEqual(set(self.pauses(CROWD, work=1.1 * SHORTEST_TURN_SECONDS)), {0})

    def test_the_pauses_end_when_the_crowd_goes_quiet(self):
        self.pauses(CROWD)
        self.assertEqual(self.pauses(1)[-1], 0)

    def test_a_burst_long_ago_is_no_crowd(self):
        self.turn(range(2 * BUSY), work=60)
        self.assertEqual(set(self.pauses(1)), {0})

    @given(st.lists(st.tuples(st.floats(0, 2 * SHORTEST_TURN_SECONDS), st.booleans())))
    def test_no_pause_outlasts_a_turn_even_if_the_last_ones_were_not_taken(self, turns):
        self.setUp()
        self.pauses(CROWD)
        for work, is_taken in turns:
            pause = self.turn(range(CROWD), work)
            self.now -= 0 if is_taken else pause
            self.assertTrue(0 <= pause < SHORTEST_TURN_SECONDS or math.isclose(pause, SHORTEST_TURN_SECONDS))
