"""Damage to each file of a real data folder."""

import os
import shutil

from hypothesis import given
from hypothesis import strategies as st
from twisted.trial.unittest import SynchronousTestCase

from tests.faults.test_stored_format import FORMAT_1
from tests.fuzz import examples
from tests.fuzz.inputs import edited, edits
from tests.support.world import temporary_folder
from wq.services.store.disk import seal
from wq.services.store.folder import DataFolder
from wq.services.store.interface import CannotOpenStore

FILES = {path.name: path.read_bytes() for path in (FORMAT_1 / "data").iterdir() if path.is_file()}
LAST_JOURNAL = max(name for name in FILES if name.startswith("journal"))
*_EARLIER, LAST_LINE = FILES[LAST_JOURNAL].splitlines(keepends=True)
WITHOUT_LAST_LINE = b"".join(_EARLIER)
ENTRIES = [
    line.partition(b'"entry":')[2][:-1]
    for name in sorted(FILES)
    if name.startswith("journal")
    for line in FILES[name].splitlines()
]


class DataFolders(SynchronousTestCase):
    def setUp(self):
        self.patch(os, "fsync", lambda descriptor: None)
        self.path = temporary_folder(self)

    def loaded(self, changed):
        """None if the start stops, which must change nothing."""
        shutil.rmtree(self.path)
        self.path.mkdir()
        for name, data in (FILES | changed).items():
            (self.path / name).write_bytes(data)
        try:
            folder = DataFolder(self.path)
        except CannotOpenStore as refusal:
            self.assertNotIn("\n", str(refusal))
            self.assertTrue({name: (self.path / name).read_bytes() for name in FILES} == FILES | changed)
            return None
        folder.close()
        return folder.state

    def test_lines_that_were_zeroed_are_not_taken_for_a_torn_one(self):
        self.assertIsNone(self.loaded({LAST_JOURNAL: bytes(len(FILES[LAST_JOURNAL]))}))

    def test_damage_stops_the_start_or_costs_at_most_a_torn_last_line(self):
        allowed = [None, self.loaded({}), self.loaded({LAST_JOURNAL: WITHOUT_LAST_LINE + LAST_LINE[:9]})]
        self.assertNotIn(None, allowed[1:])

        @examples(100)
        @given(st.sampled_from(sorted(FILES)), edits, st.none() | st.integers(1, 400))
        def check(name, edits, lost):
            data = FILES[name][:-lost] if lost else edited(FILES[name], edits)
            self.assertTrue(self.loaded({name: data}) in allowed, (name, edits, lost))

        check()

    @examples(100)
    @given(st.sampled_from(ENTRIES), st.just([]) | edits)
    def test_any_journal_entry_with_a_right_checksum_loads_or_stops_the_start(self, entry, edits):
        checksum = int(LAST_LINE.split(b'"')[3], 16)
        self.loaded({LAST_JOURNAL: FILES[LAST_JOURNAL] + seal(edited(entry, edits), checksum)[0]})
