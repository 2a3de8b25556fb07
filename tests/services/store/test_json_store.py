"""The store's contract, kept by `JsonStore` on real threads."""

from twisted.internet import reactor
from twisted.trial.unittest import TestCase

from tests.services.store.contract import StoreContract
from tests.support.world import temporary_folder
from wq.services.store.folder import DataFolder
from wq.services.store.json_store import JsonStore
from wq.services.threads import Workers


class JsonStoreTests(StoreContract, TestCase):
    folder_type = DataFolder

    def prepare(self):
        self.path = temporary_folder(self)
        self.pools = Workers(reactor, "writing", 2), Workers(reactor, "reading", 1)
        for pool in self.pools:
            pool.startService()
            self.addCleanup(pool.stopService)

    def open_store(self):
        return JsonStore(self.folder_type(self.path), *self.pools)


class _AlwaysDue(DataFolder):
    """The threshold would otherwise grow with the snapshot."""

    journal_size = 2**62


class ConstantCompactionTests(JsonStoreTests):
    folder_type = _AlwaysDue

    async def check_restart(self):
        await super().check_restart()
        self.assertFalse((self.path / "journal-000001.jsonl").exists())
