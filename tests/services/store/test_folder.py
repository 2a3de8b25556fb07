"""Who can open the data folder, and what is in it."""

import json
import os
import stat
import subprocess
import sys

from tests.services.store.files import HISTORY, JOURNAL, SNAPSHOT, WATERMARK, FilesCase
from tests.support.world import now
from wq.services.store.folder import DataFolder
from wq.services.store.interface import CannotOpenStore

HOLDER = """
import pathlib, sys
from wq.services.store.folder import DataFolder
folder = DataFolder(pathlib.Path(sys.argv[1]))
print("locked", flush=True)
sys.stdin.read()
"""


class PrivacyTests(FilesCase):
    def setUp(self):
        super().setUp()
        self.addCleanup(os.umask, os.umask(0))
        self.modes = set()
        self.open()
        self.populate()

    def note_modes(self):
        self.modes |= {stat.S_IMODE(path.stat().st_mode) for path in self.path.iterdir()}

    def test_the_folder_and_every_file_are_the_owners_alone_at_all_times(self):
        self.disk.before_call = self.note_modes
        self.compact()
        self.assertEqual(self.modes, {0o600})
        self.assertEqual(stat.S_IMODE(self.path.stat().st_mode), 0o700)

    def test_files_restored_with_wider_modes_become_private_again(self):
        self.restore(self.files() | {"watermark.draft": b""})
        self.open()
        self.note_modes()
        self.assertEqual(self.modes, {0o600})


class LockTests(FilesCase):
    def test_a_second_opener_is_turned_away_and_disturbs_nothing(self):
        self.open()
        self.populate()
        before = self.files()
        for _ in range(2):
            error = self.assertRaises(CannotOpenStore, DataFolder, self.path)
            self.assertEqual(str(error), f"{self.path} is in use by another server")
        self.assertEqual(self.files(), before)
        self.assert_carries_on()

    def test_another_process_holds_the_lock_until_it_is_killed(self):
        command, environment = [sys.executable, "-c", HOLDER, self.path], {"PYTHONPATH": os.pathsep.join(sys.path)}
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment) as holder:
            self.assertEqual(holder.stdout.readline(), b"locked\n")
            self.assertIn("in use", str(self.assertRaises(CannotOpenStore, self.open)))
            holder.kill()
        self.assertIsNone(now(self.open().account("anna")))


class LayoutTests(FilesCase):
    def test_the_files_are_plain_json_with_a_format_version(self):
        self.open()
        self.populate()
        files = self.files()
        self.assertCountEqual(files, [SNAPSHOT, JOURNAL, HISTORY, WATERMARK])
        self.assertEqual(json.loads(files.pop(SNAPSHOT))["format"], 1)
        for line in b"".join(files.values()).splitlines():
            self.assertCountEqual(json.loads(line), ["crc", "entry"])

    def test_a_file_in_place_of_the_folder_is_named(self):
        self.path.write_text("notes")
        self.assertIn(str(self.path), str(self.assertRaises(CannotOpenStore, self.open)))
        self.assertEqual(self.path.read_text(), "notes")

    def test_other_files_in_the_folder_are_left_alone(self):
        others = {"notes.txt": b"notes", "journal-old.jsonl": b"old", "journal-7.jsonl": b"copy"}
        self.path.mkdir()
        self.restore(others)
        self.open()
        self.populate()
        self.compact()
        self.assertLessEqual(others.items(), self.files().items())

    def test_a_copy_of_a_stopped_store_opens_elsewhere(self):
        self.open()
        self.populate()
        self.compact()
        expected = self.contents()
        self.close()
        backup, self.path = self.files(), self.path.with_name("elsewhere")
        self.path.mkdir()
        self.restore(backup)
        self.open()
        self.assertEqual(self.contents(), expected)
