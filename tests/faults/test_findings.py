"""What the state machine has found, each in its shortest form."""

from twisted.trial.unittest import SynchronousTestCase

from tests.faults.crowd import pass_time, school
from tests.support.world import now
from wq.services.admin import actions


class NamesakeOfADeletedPupil(SynchronousTestCase):
    def setUp(self):
        self.world, (self.teacher, *_) = school(self)
        self.teacher.ok("start_round", classroom="3b")
        now(self.world.server.operator.act(actions.Delete("carla")))
        self.namesake = self.world.player("carla")

    def test_keeps_their_own_game_when_the_teacher_leaves_the_round(self):
        self.namesake.ok("dungeon")
        self.teacher.ok("leave")
        pass_time(self.world.clock, 120)
        self.namesake.ok("drink")

    def test_hears_nothing_of_the_round(self):
        self.teacher.ok("end_round")
        self.assertEqual(self.namesake.events(), [])

    def test_is_not_credited_with_it(self):
        self.teacher.ok("end_round")
        self.assertEqual(self.namesake.ok("history")["games"], [])
        self.assertEqual(len(self.teacher.ok("history")["games"]), 1)
