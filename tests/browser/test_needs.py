import os
from unittest import SkipTest

from twisted.trial.unittest import SynchronousTestCase

from tests.support.needs import need_module, need_program


class NeedTests(SynchronousTestCase):
    def test_what_is_missing_is_a_skip_with_a_reason_but_a_failure_in_ci(self):
        for environment, outcome in (({}, SkipTest), ({"CI": "true"}, AssertionError)):
            self.patch(os, "environ", environment)
            for need in (need_module, need_program):
                self.assertIn("wq_absent", str(self.assertRaises(outcome, need, "wq_absent")))
