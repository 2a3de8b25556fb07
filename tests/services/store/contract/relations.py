from tests.services.store.contract.fixture import NICKS, Fixture, outcome, together
from wq.domain.accounts import MOST_BLOCKED, MOST_FRIENDS


class RelationsContract(Fixture):
    async def test_friendship_is_mutual(self):
        await self.store.add_friendship("anna", "Niccolò")
        self.assertEqual(await self.each("friends", *NICKS), [("Niccolò",), (), ("anna",)])

    async def test_friends_cannot_be_added_again_from_either_side(self):
        await self.store.add_friendship("anna", "bob")
        await self.refused("already_friends", self.store.add_friendship("anna", "bob"))
        await self.refused("already_friends", self.store.add_friendship("bob", "anna"))

    async def test_either_side_ends_just_that_friendship(self):
        await self.all_succeed(self.store.add_friendship("anna", other) for other in NICKS[1:])
        await self.store.remove_friendship("bob", "anna")
        self.assertEqual(await self.each("friends", *NICKS), [("Niccolò",), (), ("anna",)])
        await self.refused("not_friends", self.store.remove_friendship("anna", "bob"))

    async def test_a_block_ends_the_friendship_and_bars_both_from_another(self):
        await self.store.add_friendship("anna", "bob")
        await self.store.block("anna", "bob")
        self.assertEqual(await self.each("friends", "anna", "bob"), [(), ()])
        self.assertEqual(await self.each("blocked", "anna", "bob"), [("bob",), ()])
        await self.refused("blocked_by_you", self.store.add_friendship("anna", "bob"))
        await self.refused("blocked", self.store.add_friendship("bob", "anna"))
        await self.refused("already_blocked", self.store.block("anna", "bob"))

    async def test_only_the_blocker_lifts_a_block(self):
        await self.store.block("anna", "bob")
        await self.refused("not_blocked", self.store.unblock("bob", "anna"))
        await self.store.unblock("anna", "bob")
        await self.refused("not_blocked", self.store.unblock("anna", "bob"))
        self.assertEqual(await outcome(self.store.add_friendship("bob", "anna")), "ok")

    async def test_crossed_blocks_are_lifted_separately(self):
        await self.all_succeed([self.store.block("anna", "bob"), self.store.block("bob", "anna")])
        await self.store.unblock("anna", "bob")
        await self.refused("blocked", self.store.add_friendship("anna", "bob"))

    async def test_one_of_two_crossed_changes_wins(self):
        store = self.store
        outcomes = await together(store.add_friendship("anna", "bob"), store.add_friendship("bob", "anna"))
        self.assertCountEqual(outcomes, ["ok", "already_friends"])
        self.assertEqual(await self.each("friends", "anna", "bob"), [("bob",), ("anna",)])
        outcomes = await together(store.remove_friendship("anna", "bob"), store.remove_friendship("bob", "anna"))
        self.assertCountEqual(outcomes, ["ok", "not_friends"])

    async def test_one_of_two_equal_changes_wins(self):
        for change, code in ((self.store.block, "already_blocked"), (self.store.unblock, "not_blocked")):
            self.assertCountEqual(await together(change("anna", "bob"), change("anna", "bob")), ["ok", code])

    async def test_a_block_beats_a_simultaneous_friendship_in_either_order(self):
        await together(self.store.add_friendship("bob", "anna"), self.store.block("anna", "bob"))
        await together(self.store.block("anna", "Niccolò"), self.store.add_friendship("Niccolò", "anna"))
        self.assertEqual(await self.each("friends", *NICKS), [(), (), ()])
        self.assertEqual(await self.each("blocked", "anna"), [("bob", "Niccolò")])

    async def test_the_limit_on_friends_holds_in_a_race_and_from_both_sides(self):
        crowd = await self.register([f"player{number}" for number in range(MOST_FRIENDS - 1)])
        await self.all_succeed(self.store.add_friendship("anna", nick) for nick in crowd)
        outcomes = await together(
            self.store.add_friendship("anna", "bob"), self.store.add_friendship("Niccolò", "anna")
        )
        self.assertCountEqual(outcomes, ["ok", "limit_reached_friends"])
        left_out = NICKS[1 + outcomes.index("limit_reached_friends")]
        await self.refused("limit_reached_friends", self.store.add_friendship("anna", left_out))
        await self.refused("limit_reached_friends", self.store.add_friendship(left_out, "anna"))

    async def test_the_limit_on_blocks_holds_in_a_race(self):
        crowd = await self.register([f"player{number}" for number in range(MOST_BLOCKED - 1)])
        await self.all_succeed(self.store.block("anna", nick) for nick in crowd)
        outcomes = await together(self.store.block("anna", "bob"), self.store.block("anna", "Niccolò"))
        self.assertCountEqual(outcomes, ["ok", "limit_reached_blocked"])
