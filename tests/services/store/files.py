"""A JSON store without threads, on a disk that a test can watch and break."""

import errno
import os
from pathlib import Path

from twisted.internet.defer import Deferred
from twisted.logger import formatEvent, globalLogPublisher
from twisted.trial.unittest import SynchronousTestCase

from tests.services.store.contract.fixture import outcome
from tests.services.store.samples import contents, duel, token
from tests.support.world import Gate, now, temporary_folder
from wq.services.store.folder import DataFolder
from wq.services.store.interface import CannotOpenStore
from wq.services.store.json_store import JsonStore

SNAPSHOT, HISTORY, WATERMARK = "snapshot.json", "history.jsonl", "watermark.json"
JOURNAL, SECOND_JOURNAL, THIRD_JOURNAL = (f"journal-00000{number}.jsonl" for number in (1, 2, 3))


def start(change):
    return Deferred.fromCoroutine(outcome(change))


class Disk:
    """Notes each ("fsync" or "ftruncate", file name) in `calls`, and fails those in `failing`.

    `before_call` runs at each of them, which is where a crash would matter. No test here cuts the power,
    so the real fsync is left out for speed.
    """

    def __init__(self, case):
        self.calls, self.failing = [], set()
        self.before_call = lambda: None
        self._case = case
        case.patch(os, "fsync", self._watched("fsync", lambda descriptor: None))
        case.patch(os, "ftruncate", self._watched("ftruncate", os.ftruncate))

    def _watched(self, name, function):
        def watched(descriptor, *arguments):
            call = name, self._file_name(descriptor)
            self.before_call()
            self.calls.append(call)
            if call in self.failing:
                raise OSError(errno.EIO, os.strerror(errno.EIO))
            function(descriptor, *arguments)

        return watched

    def _file_name(self, descriptor):
        """The folder itself is "."."""
        status = os.fstat(descriptor)
        return next((path.name for path in self._case.path.iterdir() if os.path.samestat(path.stat(), status)), ".")


class FilesCase(SynchronousTestCase):
    """`gate` holds back writes while shut. `log` has the messages logged."""

    def setUp(self):
        self.path = temporary_folder(self) / "data"
        self.disk, self.gate, self.store, self.log = Disk(self), Gate(), None, []
        globalLogPublisher.addObserver(self._note)
        self.addCleanup(globalLogPublisher.removeObserver, self._note)
        self.addCleanup(self.close)

    def _note(self, event):
        self.log.append(formatEvent(event))

    def open(self, **options):
        self.close()
        self.store = JsonStore(DataFolder(self.path), self.gate, Gate(), **options)
        return self.store

    def close(self):
        if self.store:
            now(self.store.close())
        self.store = None

    def populate(self):
        now(self.store.create_account("anna", "hash"))
        now(self.store.create_account("bob", "hash"))
        now(self.store.add_friendship("anna", "bob"))
        now(self.store.record_result(duel(1)))
        now(self.store.add_token("anna", token(1)))
        now(self.store.record_result(duel(2)))
        now(self.store.remember_translations("città", ["city"]))

    def compact(self):
        """Leaves the store open, on a new journal."""
        now(self.open(compact_from=0).remember_translations("padding", ["word"] * 200))
        self.open()

    def contents(self):
        return now(contents(self.store, ["anna", "bob", "carla", "dario"], ["città", "rete"]))

    def files(self):
        return {path.name: path.read_bytes() for path in self.path.iterdir() if path.name != "lock"}

    def restore(self, files):
        """Make `files` the whole folder, as a crash or a backup would."""
        self.close()
        for path in self.path.iterdir():
            path.unlink()
        for name, data in files.items():
            Path(self.path, name).write_bytes(data)

    def assert_survives_restart(self):
        before = self.contents()
        self.open()
        self.assertEqual(self.contents(), before)

    def assert_carries_on(self):
        """The store takes both kinds of write, and keeps them."""
        now(self.store.create_account("dario", "hash"))
        now(self.store.record_result(duel(99, "dario", "anna")))
        self.assert_survives_restart()
        self.assertEqual(now(self.store.history("anna", 1)), [duel(99, "dario", "anna")])

    def assert_stops(self, files, *phrases):
        """Opening `files` fails with one line that holds `phrases`, and changes no byte."""
        self.restore(files)
        message = str(self.assertRaises(CannotOpenStore, self.open))
        for phrase in (str(self.path), "Nothing was changed", *phrases):
            self.assertIn(phrase, message)
        self.assertNotIn("\n", message)
        self.assertEqual(self.files(), files)
