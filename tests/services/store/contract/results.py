from attrs import evolve

from tests.services.store.contract.fixture import NICKS, Fixture, together
from tests.services.store.samples import ENDED, Solitaire, duel, token
from wq.domain.results import Totals


class ResultsContract(Fixture):
    async def record(self, *results):
        for result in results:
            await self.store.record_result(result)

    async def history(self, nick, count=100, *games):
        return list(await self.store.history(nick, count, *games))

    async def repeating_changes_nothing(self, *results):
        before = await self.contents()
        await self.record(*results)
        self.assertEqual(await self.contents(), before)

    async def test_a_result_credits_its_players_and_nobody_else(self):
        await self.record(duel(1), duel(2), duel(3, "bob", "anna"))
        self.assertEqual(await self.each("totals", *NICKS), [Totals(9, 3, 2), Totals(3, 3, 1), Totals()])

    async def test_a_result_leaves_the_rest_of_an_account_alone(self):
        store = self.store
        await self.all_succeed(
            [store.add_friendship("anna", "bob"), store.block("anna", "Niccolò"), store.add_token("anna", token(1))]
        )
        before = (await self.contents())[0]
        await self.record(duel(1))
        self.assertCountEqual([evolve(account, totals=Totals()) for account in (await self.contents())[0]], before)

    async def test_simultaneous_results_and_changes_all_count(self):
        results = [duel(number, NICKS[number % 3], NICKS[(number + 1) % 3]) for number in range(30)]
        changes = list(map(self.store.record_result, results))
        changes.insert(15, self.store.add_friendship("anna", "bob"))
        await self.all_succeed(changes)
        self.assertEqual(await self.each("totals", *NICKS), [Totals(40, 20, 10)] * 3)
        self.assertEqual(await self.each("friends", "anna"), [("bob",)])
        self.assertCountEqual(await self.history("bob"), [result for result in results if "bob" in result.nicks()])

    async def test_a_repeated_result_counts_once(self):
        await self.record(duel(1))
        await self.repeating_changes_nothing(duel(1))

    async def test_a_result_repeated_after_others_or_a_restart_counts_once(self):
        results = [duel(1), duel(2, "bob", "Niccolò"), duel(3, "Niccolò", "anna"), duel(4)]
        await self.record(*results)
        await self.repeating_changes_nothing(*results)
        self.store = await self.reopen()
        await self.repeating_changes_nothing(*results)

    async def test_simultaneous_repeats_count_once(self):
        await self.all_succeed(self.store.record_result(duel(number)) for number in (1, 1, 2, 2, 1, 2))
        self.assertEqual(await self.each("totals", "anna", "bob"), [Totals(10, 2, 2), Totals(-2, 2, 0)])
        self.assertCountEqual(await self.history("anna"), [duel(1), duel(2)])

    async def test_results_count_once_each_when_the_clock_stands_still_or_goes_back(self):
        results = [
            duel(number, ended=ended) for number, ended in enumerate([0.0, ENDED, ENDED, ENDED - 60, ENDED - 90])
        ]
        await self.record(*results)
        self.assertEqual(await self.each("totals", "anna"), [Totals(25, 5, 5)])
        self.store = await self.reopen()
        await self.repeating_changes_nothing(*results)

    async def test_history_is_a_players_own_latest_results_newest_first(self):
        first, second, third = duel(1), duel(2, "Niccolò", "bob"), duel(3, "Niccolò", "anna")
        await self.record(first, second, third)
        self.assertEqual(await self.history("anna"), [third, first])
        self.assertEqual(await self.history("bob"), [second, first])
        self.assertEqual(await self.history("NICCOLÒ", 1), [third])
        self.assertEqual(await self.history("anna", 0), [])

    async def test_history_keeps_the_order_of_recording_when_the_clock_does_not(self):
        results = [duel(1, ended=ENDED), duel(2, ended=ENDED), duel(3, ended=ENDED - 60)]
        await self.record(*results)
        self.assertEqual(await self.history("anna"), results[::-1])

    async def test_history_is_filtered_by_game_before_it_is_counted(self):
        alone = Solitaire("alone", ENDED + 2, "anna")
        await self.record(duel(1), alone, duel(3), duel(4), alone)
        self.assertEqual(await self.history("anna"), [duel(4), duel(3), alone, duel(1)])
        self.assertEqual(await self.history("anna", 3, "duel"), [duel(4), duel(3), duel(1)])
        self.assertEqual(await self.history("anna", 1, "solitaire"), [alone])
        self.assertEqual(await self.history("bob", 1, "solitaire"), [])

    async def test_history_stops_short_of_the_result_that_it_is_after(self):
        await self.record(duel(1), duel(2), Solitaire("alone", ENDED + 3, "anna"), duel(4))
        for after, count, expected in [
            ("duel-1", 9, [4, 2]),
            ("duel-1", 1, [4]),
            ("duel-4", 9, []),
            ("none", 9, [4, 2, 1]),
        ]:
            found = await self.store.history("anna", count, "duel", after=after)
            self.assertEqual(list(found), list(map(duel, expected)))

    async def test_history_is_empty_for_a_new_or_unknown_player(self):
        self.assertEqual([await self.history("anna"), await self.history("nobody")], [[], []])

    async def test_an_item_that_cannot_be_stored_fails_alone(self):
        outcomes = await together(
            self.store.record_result(duel(1)),
            self.store.record_result(duel(2, answer="\ud800")),
            self.store.remember_translations("rete", ["\ud800"]),
            self.store.record_result(duel(3)),
        )
        self.assertEqual(outcomes, ["ok", "storage_failed", "storage_failed", "ok"])
        self.assertCountEqual(await self.history("anna"), [duel(1), duel(3)])
        self.assertEqual(await self.each("totals", "anna"), [Totals(10, 2, 2)])
