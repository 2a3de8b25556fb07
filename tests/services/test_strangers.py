from twisted.trial.unittest import SynchronousTestCase

from tests.support.world import World
from wq.services.challenges import REMATCH_SECONDS


class StrangerTests(SynchronousTestCase):
    def setUp(self):
        self.world = World(self)
        self.anna, self.bob = self.world.player("anna"), self.world.player("bob")
        self.anna.ok("quick")

    def play(self):
        self.bob.ok("quick")
        self.anna.answer(True, True, True), self.bob.answer(False, False, False)

    def test_a_block_made_while_waiting_holds(self):
        self.anna.ok("block", nick="bob")
        self.assertEqual(self.bob.ok("quick")["seconds"], 10)

    def test_a_rematch_is_open_for_a_while(self):
        self.play()
        self.assertEqual(self.anna.error("challenge", nick="bob"), "not_friends")
        self.assertEqual(self.anna.ok("rematch")["nick"], "bob")
        self.world.clock.advance(REMATCH_SECONDS)
        self.assertEqual(self.anna.error("rematch"), "not_friends")

    def test_a_rematch_can_have_a_rematch(self):
        self.play()
        self.anna.ok("rematch"), self.bob.ok("rematch")
        self.anna.answer(True, True, True), self.bob.answer(False, False, False)
        self.assertEqual(self.bob.ok("rematch")["nick"], "anna")

    def test_a_rematch_does_not_get_round_an_ended_friendship(self):
        self.anna.ok("add_friend", nick="bob")
        self.world.duel(self.bob, self.anna)
        self.anna.answer(True, True, True), self.bob.answer(False, False, False)
        self.bob.ok("remove_friend", nick="anna")
        self.assertEqual(self.anna.error("rematch"), "not_friends")

    def test_a_block_ends_rematches(self):
        self.play()
        self.bob.ok("block", nick="anna")
        self.assertEqual(self.anna.error("rematch"), "not_friends")

    def test_the_next_owner_of_a_deleted_nick_does_not_inherit_its_duel(self):
        self.bob.ok("quick")
        self.bob.answer(True)
        self.bob.ok("leave")
        self.bob.ok("delete_account", password="secret")
        namesake = self.world.player("bob")
        self.anna.answer(True, True, True)
        self.assertEqual(namesake.ok("history")["games"], [])
        self.assertEqual([(game["score"], game["others"]) for game in self.anna.ok("history")["games"]], [(9, ["?"])])
