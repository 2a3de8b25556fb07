"""The store's contract, kept by `PostgresStore` on a real server."""

from tests.services.store.contract import StoreContract
from tests.services.store.postgres.case import DatabaseCase, module


class PostgresStoreTests(StoreContract, DatabaseCase):
    def prepare(self):
        DatabaseCase.setUp(self)
        self.pool = self.workers()

    def open_store(self):
        return module("store").PostgresStore(self.url, self.pool)
