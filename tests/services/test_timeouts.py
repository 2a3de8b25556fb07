import weakref

from twisted.internet.task import Clock
from twisted.trial.unittest import SynchronousTestCase

from wq.services.timeouts import Timeout


class Owner:
    def __init__(self, clock, on_expiry):
        self.timeout = Timeout(clock, 5, on_expiry, self)


class TimeoutTests(SynchronousTestCase):
    def test_expiry_passes_the_arguments(self):
        clock, expired = Clock(), []
        owner = Owner(clock, expired.append)
        clock.advance(5)
        self.assertEqual(expired, [owner])

    def test_a_stopped_timeout_does_not_keep_its_owner_alive(self):
        owner = Owner(Clock(), self.fail)
        owner.timeout.stop()
        watched = weakref.ref(owner)
        del owner
        self.assertIsNone(watched())
