import os
import sys

from twisted.internet import reactor
from twisted.trial.unittest import TestCase

from wq.services.threads import BackgroundWorkers


class BackgroundWorkersTests(TestCase):
    skip = None if sys.platform == "linux" else "Only Linux gives a thread a priority of its own."

    async def test_work_gives_way_to_the_reactor_by_the_same_margin_each_time(self):
        workers = BackgroundWorkers(reactor, "background", 1)
        workers.startService()
        self.addCleanup(workers.stopService)
        before = os.nice(0)

        seen = [await workers(os.nice, 0) for _ in range(3)]

        self.assertEqual(seen, [min(before + 10, 19)] * 3)
        self.assertEqual(os.nice(0), before)
