"""A server that goes away, replies that are lost, paused nodes and fencing."""

from tests.services.store.contract.fixture import outcome, together
from tests.services.store.postgres.case import DatabaseCase, Network, module, start, until
from tests.services.store.samples import duel, token


class _Case(DatabaseCase):
    async def setUp(self):
        super().setUp()
        self.network = Network(self)
        self.store, self.other = await self.populated(self.network.url), await self.open()

    async def duels(self):
        """Those in anna's history, each of which must be in her totals once."""
        history = await self.other.history("anna", 100)
        self.assertEqual((await self.other.account("anna")).totals.duels, len(history))
        return [int(result.id.removeprefix("duel-")) for result in history]

    async def hold_commit(self, change):
        self.network.holds_commits = True
        started = start(change)
        await until(lambda: self.network.held)
        return [started]


class OutageTests(_Case):
    async def test_requests_are_refused_while_the_server_is_away_and_work_once_it_is_back(self):
        def requests():
            store = self.other
            return together(store.account("anna"), store.add_token("anna", token(1)), store.record_result(duel(1)))

        self.server.stop()
        self.assertEqual(await requests(), ["storage_failed_reading", "storage_failed", "storage_failed"])
        self.server.start()
        self.assertEqual(await self.duels(), [])
        self.assertEqual(await requests(), ["ok"] * 3)

    async def test_no_request_fails_on_a_connection_from_before_a_restart(self):
        store = self.other
        for request in (store.account("anna"), store.add_friendship("anna", "bob"), store.record_result(duel(1))):
            await together(*(store.count_accounts() for _ in range(20)))
            self.server.stop()
            self.server.start()
            self.assertEqual(await outcome(request), "ok")

    async def test_a_connection_that_falls_silent_is_given_up_for_a_new_one(self):
        self.patch(module("connections").Connection, "patience", 1.0)
        self.network.silence()
        self.assertEqual(await outcome(self.store.record_result(duel(1))), "ok")

    async def test_a_result_whose_commit_got_no_reply_is_confirmed_and_counts_once(self):
        lost = []
        self.network.on_committed = lambda: lost.append(True)
        self.assertEqual(await outcome(self.store.record_result(duel(1))), "ok")
        self.assertEqual((lost, await self.duels()), ([True], [1]))

    async def test_a_result_in_doubt_outlasts_an_outage_and_a_fence_without_holding_up_others(self):
        await self.store.enlist("one")
        self.network.on_committed = self.server.stop
        doubtful = start(self.store.record_result(duel(1)))
        await until(lambda: not self.network.on_committed)
        self.assertEqual(await outcome(self.store.record_result(duel(2))), "storage_failed")
        self.server.start()
        self.sql("UPDATE nodes SET fenced = now()")
        self.assertEqual((await doubtful, await self.duels()), ("ok", [1]))

    async def test_a_result_in_doubt_does_not_wait_for_ever(self):
        self.patch(module("database"), "SETTLING_SECONDS", 0.3)
        self.network.on_committed = self.server.stop
        self.assertEqual(await outcome(self.store.record_result(duel(1))), "storage_failed")

    async def test_another_change_in_doubt_is_not_repeated(self):
        """A second attempt would be refused because of the first."""
        self.network.on_committed = lambda: None
        self.assertEqual(await outcome(self.store.create_account("carla", "hash")), "storage_failed")

    async def test_a_paused_node_loses_its_locks_however_many_it_waits_for(self):
        [paused] = await self.hold_commit(self.store.record_result(duel(1)))
        queued = together(*(self.store.add_token("anna", token(number)) for number in range(5)))
        await until(lambda: self.sessions("wait_event_type = 'Lock'") == 5)
        self.network.silence()
        self.assertEqual(await outcome(self.other.record_result(duel(2))), "ok")
        self.network.cut()
        await queued
        self.assertEqual((await paused, await self.duels()), ("ok", [1, 2]))


class FencingTests(_Case):
    async def test_a_fenced_node_records_nothing_until_it_enlists_under_a_new_id(self):
        await self.store.enlist("one")
        await self.other.enlist("two")
        await self.store.record_result(duel(1))
        await self.other.fence("one")
        await self.store.enlist("one")
        outcomes = await together(self.store.record_result(duel(2)), self.other.record_result(duel(3)))
        self.assertEqual(outcomes, ["node_lost", "ok"])
        await self.store.enlist("three")
        await self.store.record_result(duel(4))
        self.assertEqual(await self.duels(), [4, 3, 1])

    async def test_a_fence_holds_against_a_node_that_enlists_late(self):
        await self.other.fence("one")
        await self.store.record_result(duel(1))
        await self.store.enlist("one")
        self.assertEqual(await outcome(self.store.record_result(duel(2))), "node_lost")

    async def test_a_fence_waits_for_a_result_that_is_committing_and_stops_the_next(self):
        await self.store.enlist("one")
        [committing] = await self.hold_commit(self.store.record_result(duel(1)))
        fencing = start(self.other.fence("one"))
        await until(lambda: self.sessions("wait_event_type = 'Lock'") or fencing.called)
        self.assertNoResult(fencing)
        self.network.release()
        self.assertEqual([await fencing, await self.duels(), await committing], ["ok", [1], "ok"])
        self.assertEqual(await outcome(self.store.record_result(duel(2))), "node_lost")

    async def test_a_node_paused_before_its_commit_wakes_to_find_the_result_refused(self):
        await self.store.enlist("one")
        [paused] = await self.hold_commit(self.store.record_result(duel(1)))
        self.network.silence()
        await self.other.fence("one")
        self.network.cut()
        self.assertEqual((await paused, await self.duels()), ("node_lost", []))

    async def test_rows_are_pruned_a_day_after_their_end_and_the_fence_still_holds(self):
        await self.store.enlist("fenced")
        leaver = await self.open()
        await leaver.enlist("renamed")
        await leaver.enlist("closed")
        await leaver.close()
        await self.other.fence("fenced")
        self.sql("UPDATE nodes SET fenced = fenced - interval '25 hours'")
        await self.other.enlist("new")
        self.assertEqual(self.sql("SELECT id FROM nodes"), [("new",)])
        self.assertEqual(await outcome(self.store.record_result(duel(1))), "node_lost")


class CostTests(_Case):
    async def test_an_account_takes_one_round_trip(self):
        await self.store.account("bob")
        self.network.requests = 0
        await self.store.account("anna")
        self.assertEqual(self.network.requests, 1)

    async def test_simultaneous_results_share_transactions(self):
        await together(*(self.store.record_result(duel(number)) for number in range(50)))
        self.assertEqual(self.sql("SELECT count(*), count(DISTINCT xmin::text) FROM results"), [(50, 2)])
