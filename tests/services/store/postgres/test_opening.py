"""Starting on a database: its schema, and what stops a start."""

import shutil

from twisted.internet.defer import Deferred, gatherResults

from tests.services.store.contract.fixture import outcome
from tests.services.store.postgres.case import DatabaseCase, module
from tests.support.engines import PASSWORD, free_port
from tests.support.world import temporary_folder
from wq.domain.refusal import Refusal
from wq.services.store.interface import CannotOpenStore


class OpeningTests(DatabaseCase):
    async def stopped(self, url=None):
        message = str(await self.assertFailure(Deferred.fromCoroutine(self.open(url)), CannotOpenStore))
        self.assertNotIn("\n", message)
        self.assertNotIn("secret", message)
        return message

    def add_migration(self, script):
        folder = shutil.copytree(module("schema").MIGRATIONS, temporary_folder(self) / "migrations")
        (folder / f"{len(list(folder.iterdir())) + 1:03}_later.sql").write_text(script)
        return self.patch(module("schema"), "MIGRATIONS", folder)

    async def test_nodes_that_start_together_apply_each_migration_once(self):
        self.add_migration("CREATE TABLE later AS SELECT 'once'::text FROM pg_sleep(0.2)")
        stores = await gatherResults([Deferred.fromCoroutine(self.open()) for _ in range(6)])
        await stores[0].create_account("anna", "hash")
        self.assertEqual([await store.count_accounts() for store in stores], [1] * 6)
        self.assertEqual(self.sql("SELECT * FROM later"), [("once",)])

    async def test_an_upgrade_keeps_the_data_and_stops_the_older_version(self):
        await self.populated()
        newer = self.add_migration("ALTER TABLE accounts ADD note text")
        self.assertEqual(await (await self.open()).count_accounts(), 3)
        newer.restore()
        self.assertIn("run a newer version", await self.stopped())

    async def test_a_migration_that_fails_leaves_nothing(self):
        self.add_migration("CREATE TABLE later (); SELECT 1 / 0")
        self.assertIn("division by zero", await self.stopped())
        self.assertEqual(self.sql("SELECT tablename FROM pg_tables WHERE schemaname = 'public'"), [])

    async def test_a_start_that_fails_says_why_without_the_password(self):
        for old, new, phrase in [
            (PASSWORD, "wrong-secret", "password authentication failed"),
            (f":{self.server.port}/", f":{free_port()}/", "refused"),
            ("/test_", "/missing_", "does not exist"),
            (PASSWORD, "a%zzsecret", "percent-encoded"),
            (PASSWORD, "a@127.0.0.1/secret", "percent-encoded"),
            (f"wq:{PASSWORD}", f"127.0.0.1:{self.server.port}/secret", "percent-encoded"),
        ]:
            self.assertIn(phrase, await self.stopped(self.url.replace(old, new)))

    async def test_a_database_that_cannot_hold_every_nick_stops_the_start(self):
        self.server.execute("CREATE DATABASE latin ENCODING 'LATIN1' TEMPLATE template0")
        self.addCleanup(self.server.execute, "DROP DATABASE latin WITH (FORCE)")
        self.assertIn("ENCODING 'UTF8'", await self.stopped(self.server.url("latin")))

    async def test_the_tables_refuse_what_the_rules_would(self):
        await self.populated()
        for statement in [
            "INSERT INTO friendships VALUES ('anna', 'bob')",
            "INSERT INTO blocks VALUES ('anna', 'nobody')",
            "INSERT INTO blocks VALUES ('anna', 'anna')",
            "INSERT INTO result_players VALUES ('anna', 1)",
            "UPDATE accounts SET key = 'anna'",
        ]:
            self.assertRaises(module("connections").psycopg.IntegrityError, self.sql, statement)

    async def test_backups_are_left_to_pg_dump(self):
        store, path = await self.open(), temporary_folder(self) / "backup.tar"
        for action in (store.backup(path), store.restore(path, self.fail)):
            refusal = await self.assertFailure(Deferred.fromCoroutine(action), Refusal)
            self.assertEqual(refusal.code, "backup_failed")
            self.assertIn("pg_dump", refusal.details["problem"])

    async def test_closing_finishes_what_was_asked_and_refuses_more(self):
        store = await self.open()
        for number in range(30):
            Deferred.fromCoroutine(store.create_account(f"player{number}", "hash"))
        await store.close()
        self.assertEqual(self.sql("SELECT count(*) FROM accounts"), [(30,)])
        self.assertEqual(await outcome(store.create_account("late", "hash")), "server_stopping")
