from tests.services.store.contract.fixture import NICKS, Fixture, together
from tests.services.store.samples import ENDED, Solitaire, duel, token
from wq.domain.nicks import ERASED
from wq.domain.results import Totals
from wq.domain.school.desk import Desk, JoinCode


class UpkeepContract(Fixture):
    async def found(self, text, most=10):
        return sorted(account.nick for account in await self.store.find_accounts(text, most))

    async def test_accounts_are_counted(self):
        self.assertEqual(await self.store.count_accounts(), 3)
        await self.store.delete_account("bob")
        self.assertEqual(await self.store.count_accounts(), 2)

    async def test_accounts_are_found_by_any_part_of_their_nick_in_any_case(self):
        self.assertEqual(await self.found(""), sorted(NICKS))
        self.assertEqual(await self.found("N"), ["Niccolò", "anna"])
        self.assertEqual(await self.found("LO\u0300"), ["Niccolò"])
        self.assertEqual(len(await self.found("", most=2)), 2)
        for text in ("%", "_", ".", "\\", "\0"):
            self.assertEqual(await self.found(text), [])

    async def test_a_ban_ends_the_tokens_for_good_and_outlasts_a_result(self):
        await self.all_succeed(self.store.add_token(nick, token(nick)) for nick in ("anna", "bob"))
        await self.store.set_banned("anna", True)
        await self.store.record_result(duel(1))
        self.assertEqual(await self.each("banned", "anna", "bob"), [True, False])
        await self.all_succeed(self.store.set_banned(nick, False) for nick in ("anna", "bob"))
        self.assertEqual(await self.each("banned", "anna", "bob"), [False, False])
        self.assertEqual(await self.each("tokens", "anna", "bob"), [(), (token("bob"),)])

    async def test_removing_a_score_spares_other_games_other_players_and_the_history(self):
        await self.store.record_result(duel(1))
        await self.store.remove_score("anna", "dungeon")
        self.assertEqual(await self.each("totals", "anna"), [Totals(5, 1, 1)])
        await self.store.remove_score("anna", "duel")
        self.assertEqual(await self.each("totals", "anna", "bob"), [Totals(), Totals(-1, 1, 0)])
        self.assertEqual(list(await self.store.history("anna", 10)), [duel(1)])

    async def test_a_simultaneous_result_does_not_bring_a_removed_score_back(self):
        store = self.store
        await self.all_succeed(store.record_result(duel(number)) for number in (1, 2))
        await self.all_succeed(
            [store.add_token("bob", token(1)), store.remove_score("anna", "duel"), store.record_result(duel(3))]
        )
        self.assertIn((await store.account("anna")).totals, [Totals(), Totals(5, 1, 1)])

    async def test_a_deleted_account_leaves_friends_blocks_and_classes(self):
        store = self.store
        await store.create_account("pupil", "hash", "anna", "anna/3B")
        await self.all_succeed(
            [store.add_friendship("anna", "bob"), store.block("Niccolò", "anna"), store.join_class("anna", "bob/1A")]
        )
        self.store = await self.reopen()
        await self.store.delete_account("anna")
        self.assertIsNone(await self.store.account("anna"))
        self.assertEqual([await self.each("friends", "bob"), await self.each("blocked", "Niccolò")], [[()], [()]])
        self.assertEqual(list(await self.store.members("bob/1A")), [])
        self.assertEqual(await self.each("created_by", "pupil"), [ERASED])

    async def test_opponents_keep_their_games_without_the_deleted_name_and_answers(self):
        results = [duel(1), duel(2, "bob", "Niccolò"), duel(3, "bob", "anna")]
        for result in results:
            await self.store.record_result(result)
        totals = await self.each("totals", "bob")
        await self.store.delete_account("anna")
        history = await self.store.history("bob", 10)
        self.assertEqual([game.recap("bob").others for game in history], [[ERASED], ["Niccolò"], [ERASED]])
        self.assertEqual([game.winner for game in history], ["bob", "bob", ERASED])
        self.assertEqual([sheet.answers for sheet in history[0].sides("bob")], [["net"], [""]])
        self.assertEqual(await self.each("totals", "bob"), totals)

    async def test_a_deleted_nick_starts_again_with_nothing(self):
        await self.store.record_result(duel(1))
        await self.store.record_result(Solitaire("alone", ENDED + 2, "anna"))
        await self.all_succeed([self.store.delete_account("anna"), self.store.delete_account("bob")])
        await self.register(["anna", "bob"])
        self.assertEqual(await self.each("totals", "anna"), [Totals()])
        await self.store.record_result(duel(3))
        self.assertEqual(list(await self.store.history("anna", 10)), [duel(3)])

    async def test_nothing_simultaneous_keeps_a_deleted_name(self):
        store = self.store
        outcomes = await together(
            store.record_result(duel(1)),
            store.record_result(duel(2)),
            store.delete_account("anna"),
            store.record_result(duel(3)),
            store.add_friendship("bob", "anna"),
            store.delete_account("anna"),
        )
        self.assertCountEqual([outcomes[2], outcomes[5]], ["ok", "unknown_user"])
        self.assertLessEqual(set(outcomes), {"ok", "unknown_user"})
        self.assertNotIn("anna", repr(list(await store.history("bob", 10))))
        self.assertEqual(await self.each("friends", "bob"), [()])

    async def test_the_keys_of_one_kind_of_document_are_listed(self):
        self.assertEqual(list(await self.store.document_keys(Desk)), [])
        for nick in NICKS:
            await self.store.update_document(Desk, nick, lambda _: Desk())
        await self.store.update_document(Desk, "bob", lambda _: None)
        await self.store.update_document(JoinCode, "code", lambda _: JoinCode("anna", "3B"))
        self.assertCountEqual(await self.store.document_keys(Desk), ["anna", "Niccolò"])
