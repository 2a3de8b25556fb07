from tests.services.store.contract.fixture import Fixture, together
from tests.services.store.samples import duel, token
from wq.domain.accounts import MOST_TOKENS
from wq.domain.results import Totals


class AccountsContract(Fixture):
    async def test_a_new_account_has_only_its_nick_and_hash(self):
        account = await self.store.account("anna")
        self.assertEqual((account.nick, account.password_hash, account.totals), ("anna", "hash of anna", Totals()))
        self.assertEqual((account.friends, account.blocked, account.tokens), ((), (), ()))

    async def test_an_unknown_nick_has_no_account(self):
        for nick in ("nobody", "", "niccolo", "ann%", "anna\0"):
            self.assertIsNone(await self.store.account(nick))

    async def test_lookups_ignore_case_and_unicode_form(self):
        self.assertEqual(await self.each("nick", "NICCOLÒ", "niccolo\u0300", "ＢＯＢ"), ["Niccolò", "Niccolò", "bob"])

    async def test_a_lookup_of_several_skips_the_unknown(self):
        found = await self.store.accounts(iter(["BOB", "nobody", "anna"]))
        self.assertCountEqual([account.nick for account in found], ["anna", "bob"])
        self.assertEqual(list(await self.store.accounts([])), [])

    async def test_a_nick_is_taken_in_every_case_and_form(self):
        for nick in ("anna", "ANNA", "niccolo\u0300"):
            await self.refused("nick_taken", self.store.create_account(nick, "another hash"))

    async def test_one_of_simultaneous_registrations_wins(self):
        spellings = ["zoë", "Zoë", "ZOË", "zoe\u0308"]
        outcomes = await together(
            self.store.create_account("first", "hash"), *(self.store.create_account(nick, nick) for nick in spellings)
        )
        self.assertCountEqual(outcomes[1:], ["ok", *["nick_taken"] * 3])
        self.store = await self.reopen()
        account, winner = await self.store.account("zoë"), spellings[outcomes[1:].index("ok")]
        self.assertEqual((account.nick, account.password_hash), (winner, winner))

    async def test_an_account_already_read_does_not_change(self):
        account = await self.store.account("anna")
        await self.store.add_friendship("anna", "bob")
        self.assertEqual(account.friends, ())

    async def test_a_change_needs_nicks_as_registered(self):
        store = self.store
        for stranger in ("nobody", "BOB"):
            await self.refused("unknown_user", store.set_password(stranger, "hash", token(1)))
            await self.refused("unknown_user", store.add_token(stranger, token(1)))
            await self.refused("unknown_user", store.remove_token(stranger, "digest"))
            await self.refused("unknown_user", store.set_banned(stranger, True))
            await self.refused("unknown_user", store.remove_score(stranger, "duel"))
            await self.refused("unknown_user", store.delete_account(stranger))
            for pair in (("anna", stranger), (stranger, "anna")):
                await self.refused("unknown_user", store.record_result(duel(1, *pair)))
                for change in (store.add_friendship, store.remove_friendship, store.block, store.unblock):
                    await self.refused("unknown_user", change(*pair))

    async def test_a_new_password_leaves_only_the_new_token(self):
        await self.all_succeed(self.store.add_token(nick, token(nick)) for nick in ("anna", "bob"))
        await self.store.set_password("anna", "new hash", token("new"))
        self.assertEqual(await self.each("password_hash", "anna", "bob"), ["new hash", "hash of bob"])
        self.assertEqual(await self.each("tokens", "anna", "bob"), [(token("new"),), (token("bob"),)])

    async def test_the_oldest_token_makes_room(self):
        tokens = tuple(map(token, range(MOST_TOKENS + 1)))
        for each in tokens:
            await self.store.add_token("anna", each)
        self.assertEqual(await self.each("tokens", "anna"), [tokens[1:]])

    async def test_simultaneous_tokens_are_all_kept(self):
        tokens = list(map(token, range(MOST_TOKENS)))
        await self.all_succeed(self.store.add_token("anna", each) for each in tokens)
        self.assertCountEqual((await self.store.account("anna")).tokens, tokens)

    async def test_removing_a_token_spares_the_others_and_may_be_repeated(self):
        await self.all_succeed(self.store.add_token("anna", token(number)) for number in (1, 2))
        for nick, number in (("anna", 1), ("anna", 1), ("bob", 2)):
            await self.store.remove_token(nick, token(number).digest)
        self.assertEqual(await self.each("tokens", "anna"), [(token(2),)])
