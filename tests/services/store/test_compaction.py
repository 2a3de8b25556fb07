"""Folding the journal into the snapshot loses nothing, wherever it stops."""

import json

from twisted.internet.defer import Deferred

from tests.services.store.files import HISTORY, JOURNAL, SECOND_JOURNAL, SNAPSHOT, THIRD_JOURNAL, WATERMARK, FilesCase
from tests.services.store.samples import duel
from tests.support.world import Gate, now


class _SlowSnapshots:
    """An `Offload` that keeps snapshots waiting at `gate`, and does other work at once."""

    def __init__(self):
        self.gate = Gate()
        self.gate.shut()

    def __call__(self, work, *args):
        return (self.gate if work.__name__ == "save_snapshot" else Gate())(work, *args)


class CompactionTests(FilesCase):
    def setUp(self):
        super().setUp()
        self.open()
        self.populate()

    def journals(self):
        return sorted(name for name in self.files() if name.startswith("journal"))

    def half_compact(self):
        """Two journals hold changes, and the snapshot waits at the gate that is returned."""
        self.gate = _SlowSnapshots()
        now(self.open(compact_from=0).create_account("carla", "hash"))
        now(self.store.record_result(duel(3)))
        now(self.store.block("anna", "bob"))
        self.assertEqual(self.journals(), [JOURNAL, SECOND_JOURNAL])
        waiting, self.gate = self.gate.gate, Gate()
        return waiting

    def half_compacted_files(self):
        waiting = self.half_compact()
        files = self.files()
        waiting.open()
        return files

    def test_the_snapshot_takes_over_from_the_journal_and_holds_no_past_games(self):
        expected, history = self.contents(), self.files()[HISTORY]
        self.compact()
        files = self.files()
        self.assertEqual((self.contents(), files[HISTORY], files[SECOND_JOURNAL]), (expected, history, b""))
        self.assertCountEqual(files, [SNAPSHOT, SECOND_JOURNAL, HISTORY, WATERMARK])
        self.assertNotIn(b"duel-1", files[SNAPSHOT])

    def test_a_large_snapshot_is_written_in_slices_and_rewritten_seldom(self):
        nicks = [f"player{number}" for number in range(1200)]
        for nick in nicks:
            now(self.store.create_account(nick, "hash"))
        self.compact()
        snapshot = self.files()[SNAPSHOT]
        self.assertEqual([account["nick"] for account in json.loads(snapshot)["data"]["accounts"]][2:], nicks)
        self.assertLess(max(map(len, snapshot.splitlines())), len(snapshot) / 2)
        self.open(compact_from=0)
        for number in range(3, 23):
            now(self.store.record_result(duel(number)))
        self.assertEqual(self.files()[SNAPSHOT], snapshot)

    def test_changes_made_while_the_snapshot_is_written_count_once(self):
        self.half_compact().open()
        self.assertEqual(self.journals(), [SECOND_JOURNAL])
        self.assert_survives_restart()

    def test_closing_waits_for_the_snapshot(self):
        waiting = self.half_compact()
        closing = Deferred.fromCoroutine(self.store.close())
        self.assertNoResult(closing)
        waiting.open()
        self.successResultOf(closing)

    def test_the_snapshot_and_its_name_are_durable_before_the_old_journal_goes(self):
        waiting, journals = self.half_compact(), []
        self.disk.calls.clear()
        self.disk.before_call = lambda: journals.append(self.journals())
        waiting.open()
        self.assertEqual(self.disk.calls, [("fsync", "snapshot.draft"), ("fsync", ".")])
        self.assertEqual(journals, [[JOURNAL, SECOND_JOURNAL]] * 2)

    def crash_states(self, work):
        states = []
        self.disk.before_call = lambda: states.append(self.files())
        work()
        self.disk.before_call = lambda: None
        self.assertGreater(len(states), 1)
        return states

    def assert_each_recovers(self, states):
        expected = self.contents()
        for files in states:
            self.restore(files)
            self.open()
            self.assertEqual(self.contents(), expected)
            self.assert_carries_on()
            self.compact()
            self.assertEqual(len(self.files()), 4)
            self.assert_survives_restart()

    def test_a_crash_at_any_step_loses_nothing_and_the_next_compaction_tidies_up(self):
        self.assert_each_recovers(self.crash_states(self.compact))

    def test_a_crash_at_any_step_loses_nothing_written_meanwhile(self):
        states = self.crash_states(self.half_compact().open)
        half_drafted = states[0] | {"snapshot.draft": states[0]["snapshot.draft"][:50]}
        self.assert_each_recovers([half_drafted, *states])

    def test_a_crash_at_any_step_of_the_first_start_leaves_a_store_that_opens(self):
        self.restore({})
        for files in self.crash_states(self.open):
            self.restore(files)
            self.open()
            self.populate()
            self.assert_survives_restart()

    def test_a_torn_line_is_recovered_beside_an_empty_next_journal(self):
        files = self.files()
        self.assert_each_recovers([files | {JOURNAL: files[JOURNAL] + b'{"crc', SECOND_JOURNAL: b""}])

    def test_the_older_of_two_journals_must_be_whole(self):
        files = self.half_compacted_files()
        lines = files[JOURNAL].splitlines(keepends=True)
        self.assert_stops(files | {JOURNAL: files[JOURNAL][:-9]}, JOURNAL)
        for count in range(len(lines)):
            self.assert_stops(files | {JOURNAL: b"".join(lines[:count])}, "journal-")

    def test_neither_of_two_journals_may_be_missing_or_empty(self):
        files = self.half_compacted_files()
        self.assert_stops(files | {SECOND_JOURNAL: b""}, SECOND_JOURNAL)
        for lost in (JOURNAL, SECOND_JOURNAL):
            self.assert_stops({name: data for name, data in files.items() if name != lost}, lost, "is missing")

    def test_a_failed_snapshot_is_logged_and_refuses_no_change(self):
        self.disk.failing = {("fsync", "snapshot.draft")}
        now(self.open(compact_from=0).create_account("carla", "hash"))
        self.assertIn("Cannot compact", self.log[-1])
        self.assertCountEqual(self.files(), [SNAPSHOT, JOURNAL, SECOND_JOURNAL, HISTORY, WATERMARK])
        self.disk.failing = set()
        now(self.store.record_result(duel(3)))
        self.assertEqual(self.journals(), [THIRD_JOURNAL])
        self.assert_survives_restart()

    def test_a_failure_to_start_a_journal_is_logged_and_refuses_no_change(self):
        self.open(compact_from=0)
        self.disk.failing = {("fsync", ".")}
        now(self.store.create_account("carla", "hash"))
        now(self.store.record_result(duel(3)))
        self.assertIn("Cannot start a new journal", self.log[-1])
        self.disk.failing = set()
        self.assert_each_recovers([self.files()])
