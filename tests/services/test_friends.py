from twisted.trial.unittest import SynchronousTestCase

from tests.support.world import World


def friends_of(peer):
    return [(friend["nick"], friend["online"]) for friend in peer.ok("friends")["friends"]]


class FriendTests(SynchronousTestCase):
    def setUp(self):
        self.world = World(self)
        self.anna, self.bob = self.world.player("anna"), self.world.player("Bob")

    def test_friendship_is_mutual_and_needs_no_consent(self):
        self.assertEqual(self.anna.ok("add_friend", nick="BOB"), {"nick": "Bob"})
        self.assertEqual(self.bob.event("friend_added")["nick"], "anna")
        self.assertEqual([friends_of(self.anna), friends_of(self.bob)], [[("Bob", True)], [("anna", True)]])

    def test_errors(self):
        self.anna.ok("add_friend", nick="bob")
        self.assertEqual(self.bob.error("add_friend", nick="anna"), "already_friends")
        self.assertEqual(self.bob.error("add_friend", nick="nobody"), "unknown_user")
        self.assertEqual(self.bob.error("add_friend", nick="bob"), "bad_request")

    def test_presence_reaches_friends_only(self):
        carla = self.world.player("carla")
        self.anna.ok("add_friend", nick="bob")
        self.bob.drop()
        self.assertEqual(friends_of(self.anna), [("Bob", False)])
        self.bob.resumed()
        self.assertEqual([event["online"] for event in self.anna.events("presence")], [False, True])
        self.assertEqual(carla.events(), [])

    def test_removing_ends_it_for_both_with_their_challenge(self):
        self.anna.ok("add_friend", nick="bob")
        self.anna.ok("challenge", nick="bob")
        self.bob.ok("remove_friend", nick="anna")
        self.assertEqual(self.anna.event("challenge_ended")["reason"], "cancelled")
        self.assertEqual(friends_of(self.anna), [])
        self.assertEqual(self.anna.error("remove_friend", nick="bob"), "not_friends")

    def test_a_block_holds_until_it_is_lifted(self):
        self.anna.ok("add_friend", nick="bob")
        self.anna.ok("challenge", nick="bob")
        self.bob.ok("block", nick="anna")
        self.assertEqual(self.bob.error("accept", nick="anna"), "no_challenge")
        self.assertEqual(self.anna.error("challenge", nick="bob"), "not_friends")
        self.assertEqual(self.anna.error("add_friend", nick="bob"), "blocked")
        self.assertEqual(self.anna.error("unblock", nick="bob"), "not_blocked")
        self.assertEqual(self.bob.ok("friends"), {"friends": [], "blocked": ["anna"]})
        self.bob.ok("unblock", nick="anna")
        self.anna.ok("add_friend", nick="bob")

    def test_a_block_ends_a_challenge_from_a_friendship_that_was_still_being_saved(self):
        self.world.disk.shut()
        self.anna.send("add_friend", nick="bob")
        self.anna.send("challenge", nick="bob")
        self.bob.send("block", nick="anna")
        self.world.disk.open()
        self.assertEqual([reply["type"] for reply in self.anna.replies() + self.bob.replies()], ["ok"] * 3)
        self.assertEqual(self.bob.error("accept", nick="anna"), "no_challenge")
