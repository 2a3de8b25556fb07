"""The store's contract, kept by `PostgresStore` on a real server."""

from tests.services.store.contract import StoreContract
from tests.services.store.postgres.case import DatabaseCase, module


class PostgresStoreTests(StoreContract, DatabaseCase):
    async def open_store(self):
        DatabaseCase.setUp(self)
        self.pool = self.workers()
        self.addCleanup(lambda: self.store.close())
        return self._open()

    async def reopen(self):
        await self.store.close()
        return self._open()

    def _open(self):
        return module("store").PostgresStore(self.url, self.pool)
