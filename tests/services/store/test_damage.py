"""A torn last line is recovered. Any other damage stops the start and changes nothing."""

from tests.services.store.files import HISTORY, JOURNAL, SECOND_JOURNAL, SNAPSHOT, WATERMARK, FilesCase, start
from tests.services.store.samples import duel
from tests.support.world import now
from wq.services.store import folder


def flipped(data, position):
    return data[:position] + bytes([data[position] ^ 1]) + data[position + 1 :]


def without(files, *names):
    return {name: data for name, data in files.items() if name not in names}


def lines_of(data):
    return data.splitlines(keepends=True)


class TornLineTests(FilesCase):
    """The last write is a result: one line in the history, then one in the journal."""

    def setUp(self):
        super().setUp()
        self.open()
        self.populate()
        self.old_files, self.old_contents = self.files(), self.contents()
        now(self.store.record_result(duel(3)))
        self.new_files, self.new_contents = self.files(), self.contents()

    def cuts(self, name):
        """The file with every part of its last line that lacks more than the newline."""
        return [self.new_files[name][:size] for size in range(len(self.old_files[name]), len(self.new_files[name]) - 1)]

    def assert_rolled_back(self, files):
        self.restore(files)
        self.open()
        self.assertEqual(self.contents(), self.old_contents)
        self.assertEqual(self.files(), self.old_files)

    def test_a_crash_at_any_byte_of_the_history_line_loses_only_that_result(self):
        for cut in self.cuts(HISTORY):
            self.assert_rolled_back(self.old_files | {HISTORY: cut})
        self.assert_carries_on()

    def test_a_crash_at_any_byte_of_the_journal_line_loses_only_that_result(self):
        for cut in self.cuts(JOURNAL):
            self.assert_rolled_back(self.old_files | {HISTORY: self.new_files[HISTORY], JOURNAL: cut})
        self.assert_carries_on()

    def test_a_last_line_torn_after_it_was_confirmed_is_recovered_too(self):
        for cut in self.cuts(JOURNAL)[1:]:
            self.assert_rolled_back(self.new_files | {JOURNAL: cut})

    def test_a_tail_of_zeros_is_a_torn_line(self):
        self.assert_rolled_back(self.old_files | {JOURNAL: self.old_files[JOURNAL] + bytes(300)})

    def test_a_line_that_lacks_only_its_newline_is_kept(self):
        self.restore(self.new_files | {JOURNAL: self.new_files[JOURNAL][:-1]})
        self.open()
        self.assertEqual(self.contents(), self.new_contents)
        self.assert_carries_on()

    def test_a_lost_result_can_be_recorded_again(self):
        self.assert_rolled_back(self.new_files | {JOURNAL: self.cuts(JOURNAL)[-1]})
        now(self.store.record_result(duel(3)))
        self.assertEqual(self.files(), self.new_files)

    def test_a_torn_line_is_left_alone_when_something_else_is_damaged(self):
        torn = self.new_files | {JOURNAL: self.cuts(JOURNAL)[-1]}
        self.assert_stops(torn | {HISTORY: flipped(torn[HISTORY], 40)}, HISTORY)


class DamageTests(FilesCase):
    """There are accounts and results both in the snapshot and in the journal."""

    def setUp(self):
        super().setUp()
        self.open()
        self.populate()
        self.first_snapshot = self.files()[SNAPSHOT]
        now(self.open(compact_from=0).remember_translations("rete", ["net"]))
        now(self.open().record_result(duel(3)))
        now(self.store.create_account("carla", "hash"))
        now(self.store.block("carla", "bob"))
        self.sound = self.files()

    def assert_damage(self, name, data, *phrases):
        self.assert_stops(self.sound | {name: data}, name, *phrases)

    def test_a_flipped_bit_in_any_byte_of_any_file(self):
        self.assertCountEqual(self.sound, [SNAPSHOT, SECOND_JOURNAL, HISTORY, WATERMARK])
        for name, data in self.sound.items():
            for position in range(len(data)):
                self.assert_damage(name, flipped(data, position))

    def test_any_line_removed_or_swapped_with_the_next(self):
        for name in (SECOND_JOURNAL, HISTORY, SNAPSHOT):
            lines = lines_of(self.sound[name])
            for at in range(len(lines)):
                self.assert_damage(name, b"".join(lines[:at] + lines[at + 1 :]))
            for at in range(len(lines) - 1):
                self.assert_damage(name, b"".join([*lines[:at], lines[at + 1], lines[at], *lines[at + 2 :]]))

    def test_a_whole_line_added_to_the_journal(self):
        journal = self.sound[SECOND_JOURNAL]
        for line in (lines_of(journal)[-1], b"\n", b"{}\n", b"\xff\xfe\n"):
            self.assert_damage(SECOND_JOURNAL, journal + line, "line 4")

    def test_a_file_emptied_or_cut_short(self):
        for name in (SNAPSHOT, HISTORY, WATERMARK):
            for size in range(0, len(self.sound[name]) - 1, 7):
                self.assert_damage(name, self.sound[name][:size])

    def test_a_journal_emptied_or_cut_anywhere_before_its_last_line(self):
        kept = b"".join(lines_of(self.sound[SECOND_JOURNAL])[:-1])
        for size in range(len(kept) + 1):
            self.assert_damage(SECOND_JOURNAL, kept[:size], "lost lines")

    def test_a_missing_file(self):
        for name in (SNAPSHOT, SECOND_JOURNAL, HISTORY):
            self.assert_stops(without(self.sound, name), name, "is missing")

    def test_no_file_on_its_own_passes_for_a_new_store(self):
        for name, data in self.sound.items():
            self.assert_stops({name: data}, "is missing")

    def test_a_snapshot_older_than_the_journal(self):
        self.assert_stops(self.sound | {SNAPSHOT: self.first_snapshot}, JOURNAL, "is missing")

    def test_a_snapshot_that_is_something_else(self):
        for data in (b"[]", b"{}", b'{"format":1}', b'{"format":"1"}', b"\xff", b'{"data":' + b"[" * 100_000):
            self.assert_damage(SNAPSHOT, data, "is damaged")

    def test_a_newer_format_is_not_called_damage(self):
        for data in (self.sound[SNAPSHOT].replace(b'"format":1', b'"format":2'), b'{"format":2,"crc":"new"}'):
            self.assert_damage(SNAPSHOT, data, "has format 2", "run the version that wrote it")

    def test_removing_the_watermark_accepts_the_loss_of_the_journals_end(self):
        self.restore(without(self.sound, WATERMARK) | {SECOND_JOURNAL: lines_of(self.sound[SECOND_JOURNAL])[0]})
        self.assertIsNone(now(self.open().account("carla")))
        self.assertEqual(now(self.store.history("anna", 1)), [duel(3)])
        self.assert_carries_on()

    def test_old_history_is_checked_when_read_and_its_damage_stops_only_those_who_need_it(self):
        self.patch(folder, "CHECKED_AT_START", len(self.sound[HISTORY]) // 2)
        self.assert_damage(HISTORY, flipped(self.sound[HISTORY], -40))
        self.restore(self.sound | {HISTORY: flipped(self.sound[HISTORY], 40)})
        store = self.open()
        self.assertEqual(now(store.history("anna", 2)), [duel(3), duel(2)])
        self.assertEqual(self.successResultOf(start(store.history("anna", 3))), "storage_failed_reading")
        self.assertIn(f"{HISTORY} is damaged at byte 0", self.log[-1])
        self.gate.shut()
        changes = [start(store.record_result(duel(number))) for number in (4, 1, 5)]
        self.gate.open()
        self.assertEqual(list(map(self.successResultOf, changes)), ["ok", "storage_failed", "ok"])
