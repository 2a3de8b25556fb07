from twisted.internet.defer import Deferred
from twisted.trial.unittest import SynchronousTestCase

from tests.support.world import Gate
from wq.domain.refusal import Refusal
from wq.services.chores import MOST_QUEUED, Chores
from wq.services.school.exports import as_csv

TABLES = b'[",", {"title": [[1]]}]'


class ChoreTests(SynchronousTestCase):
    def setUp(self):
        self.gate = Gate()
        self.chores = Chores(self.gate)

    def chore(self, data=TABLES):
        return Deferred.fromCoroutine(self.chores.run(as_csv, data))

    def test_a_child_that_dies_costs_only_its_own_chore(self):
        self.assertEqual(self.failureResultOf(self.chore(b"junk"), Refusal).value.code, "too_heavy")
        self.assertEqual(self.successResultOf(self.chore()).decode("utf-8-sig"), "1\r\n")

    def test_only_so_many_wait_at_once(self):
        self.gate.shut()
        waiting = [self.chore() for _ in range(MOST_QUEUED)]
        self.assertEqual(self.failureResultOf(self.chore(), Refusal).value.code, "server_busy")
        self.gate.open()
        self.assertEqual(len({self.successResultOf(each) for each in [*waiting, self.chore()]}), 1)
