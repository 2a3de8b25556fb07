from twisted.trial.unittest import TestCase

from tests.faults.kills import Killings


class KillTests(TestCase):
    async def test_all_that_was_confirmed_survives_kill_9_exactly_once(self):
        killings = Killings(self)
        await killings.run(kills=3)
        self.assertTrue(killings.duels and killings.friendships)
