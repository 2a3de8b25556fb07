"""The store's contract, kept by `PostgresStore` on a real server."""

from twisted.internet.defer import Deferred

from tests.services.store.contract import StoreContract
from tests.services.store.postgres.case import DatabaseCase, module


class PostgresStoreTests(StoreContract, DatabaseCase):
    async def open_store(self):
        """Its threads and its closing must outlast the contract's own cleanup, however often a test reopens."""
        DatabaseCase.setUp(self)
        self._workers = self.workers()
        self.addCleanup(lambda: Deferred.fromCoroutine(self.store.close()))
        return module("store").PostgresStore(self.url, self._workers)

    async def reopen(self):
        await self.store.close()
        return module("store").PostgresStore(self.url, self._workers)
