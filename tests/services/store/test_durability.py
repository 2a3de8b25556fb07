"""A change is confirmed, and seen, only once it is on disk."""

import resource

from twisted.internet.defer import Deferred, execute

from tests.services.store.files import HISTORY, JOURNAL, FilesCase, start
from tests.services.store.samples import duel, token
from tests.support.world import now
from wq.domain.accounts import Token


def disk_full_at(size):
    """An `Offload` under which no file can grow past `size()`: one write is cut short, and the next fails."""

    def limited(work, *args):
        limits = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.setrlimit(resource.RLIMIT_FSIZE, (size(), limits[1]))
        try:
            return execute(work, *args)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)

    return limited


class _Populated(FilesCase):
    def setUp(self):
        super().setUp()
        self.open()
        self.populate()
        self.before, self.files_before = self.contents(), self.files()
        self.disk.calls.clear()


class ConfirmationTests(_Populated):
    def assert_hidden_until_synced(self, operation, fsyncs):
        before, seen = self.contents(), []
        self.gate.shut()
        change = start(operation)
        self.disk.before_call = lambda: seen.append((change.called, self.contents()))
        self.gate.open()
        self.assertEqual(seen, [(False, before)] * fsyncs)
        self.assertEqual(self.successResultOf(change), "ok")
        self.assertNotEqual(self.contents(), before)

    def test_nothing_is_confirmed_or_visible_until_the_last_fsync(self):
        self.assert_hidden_until_synced(self.store.create_account("carla", "hash"), fsyncs=1)
        self.assert_hidden_until_synced(self.store.record_result(duel(3)), fsyncs=2)

    def test_changes_that_arrive_during_a_write_share_the_next_fsyncs_history_first(self):
        self.gate.shut()
        changes = [start(self.store.add_token("bob", token(1)))]
        for number in range(3, 53):
            changes += [
                start(self.store.record_result(duel(number))),
                start(self.store.add_token("bob", token(number))),
            ]
        self.gate.open()
        self.assertEqual(set(map(self.successResultOf, changes)), {"ok"})
        self.assertEqual(self.disk.calls, [("fsync", JOURNAL), ("fsync", HISTORY), ("fsync", JOURNAL)])
        self.assert_survives_restart()

    def test_a_refusal_or_a_repeat_does_not_touch_the_disk(self):
        self.assertEqual(self.successResultOf(start(self.store.create_account("ANNA", "hash"))), "nick_taken")
        now(self.store.record_result(duel(1)))
        self.assertEqual((self.disk.calls, self.files()), ([], self.files_before))

    def test_closing_finishes_waiting_changes_and_refuses_new_ones(self):
        self.gate.shut()
        waiting = [start(self.store.create_account(nick, "hash")) for nick in ("carla", "dario")]
        closing = Deferred.fromCoroutine(self.store.close())
        self.assertEqual(self.successResultOf(start(self.store.block("anna", "bob"))), "server_stopping")
        self.assertNoResult(closing)
        self.gate.open()
        self.successResultOf(closing)
        self.assertEqual(list(map(self.successResultOf, waiting)), ["ok", "ok"])
        self.assertEqual(len(now(self.open().accounts(["carla", "dario"]))), 2)

    def test_a_caller_who_gives_up_does_not_hold_up_the_others(self):
        self.gate.shut()
        impatient, patient = (start(self.store.create_account(nick, "hash")) for nick in ("carla", "dario"))
        impatient.cancel()
        self.failureResultOf(impatient)
        self.gate.open()
        self.assertEqual(self.successResultOf(patient), "ok")
        self.assert_survives_restart()


class FailedWriteTests(_Populated):
    def assert_refused(self, change):
        self.assertEqual(self.successResultOf(start(change)), "storage_failed")
        self.assertEqual(self.contents(), self.before)

    def test_a_full_disk_refuses_leaves_no_half_line_and_recovers(self):
        now(self.store.remember_translations("padding", ["word"] * 200))  # The history fills up first.
        self.files_before = self.files()
        self.gate = disk_full_at(lambda: room)
        self.open()
        for name in (HISTORY, JOURNAL):
            room = len(self.files_before[name]) + 20
            self.assert_refused(self.store.record_result(duel(3)))
            self.assertEqual(self.files(), self.files_before)
        room = 2**20
        self.assert_carries_on()

    def test_a_failed_fsync_refuses_is_logged_and_can_be_retried(self):
        for name in (HISTORY, JOURNAL):
            self.disk.failing = {("fsync", name)}
            self.assert_refused(self.store.record_result(duel(3)))
            self.assertIn("Input/output error", self.log.pop())
        self.disk.failing = set()
        now(self.store.record_result(duel(3)))
        self.assertEqual(now(self.store.history("anna", 9)), [duel(3), duel(2), duel(1)])
        self.assert_carries_on()

    def test_a_refused_change_does_not_come_back_after_a_crash(self):
        self.disk.failing = {("fsync", JOURNAL)}
        self.assert_refused(self.store.record_result(duel(3)))
        crashed, self.disk.failing = self.files(), set()
        self.restore(crashed)
        self.open()
        self.assertEqual(self.contents(), self.before)

    def strand_a_result(self):
        """Its journal line can be neither made durable nor taken back."""
        self.disk.failing = {("fsync", JOURNAL), ("ftruncate", JOURNAL)}
        self.assert_refused(self.store.record_result(duel(3)))
        self.assert_refused(self.store.record_result(duel(4, "bob", "anna")))
        self.disk.failing = set()

    def test_a_stranded_line_is_cleared_before_the_next_write(self):
        self.strand_a_result()
        self.assert_carries_on()
        self.assertNotIn(b"duel-3", self.files()[HISTORY])

    def test_a_stranded_line_is_cleared_on_closing(self):
        self.strand_a_result()
        self.close()
        self.assertEqual(self.files(), self.files_before)

    def test_a_crash_with_a_stranded_line_leaves_a_store_that_opens(self):
        self.strand_a_result()
        self.restore(self.files())
        self.assertEqual(now(self.open().history("anna", 9)), [duel(3), duel(2), duel(1)])

    def test_a_change_that_could_not_be_read_back_is_not_written(self):
        self.assert_refused(self.store.add_token("anna", Token("digest", float("inf"))))
        self.assert_survives_restart()

    def test_the_log_does_not_quote_the_data(self):
        self.assert_refused(self.store.create_account("carla", "secret hash \ud800"))
        [message] = self.log
        self.assertNotIn("secret", message)
