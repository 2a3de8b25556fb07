"""`wq admin migrate`, run as an operator would."""

import subprocess
import sys

from tests.services.store.contract.fixture import NICKS, outcome
from tests.services.store.postgres.case import DatabaseCase
from tests.services.store.postgres.test_sharing import Note, append, random_changes
from tests.services.store.samples import contents, duel
from tests.support.process import environment
from tests.support.world import Gate, temporary_folder
from wq.services.store.folder import DataFolder
from wq.services.store.json_store import JsonStore

EVERYONE = [*NICKS, "carla", "dario", "elsa"]
ODD_TEXT = "città\0\\\t\n"


class MigrateTests(DatabaseCase):
    async def setUp(self):
        super().setUp()
        self.path = temporary_folder(self)
        store = JsonStore(DataFolder(self.path), Gate(), Gate(), compact_from=5000)
        for name, *arguments in random_changes(3, 300):
            await outcome(getattr(store, name)(*arguments))
        for nick in EVERYONE:
            await outcome(store.create_account(nick, "hash"))
        for other in ("elsa", "anna"):
            await store.add_friendship("dario", other)
            await store.record_result(duel(other, "dario", other, ended=1.0, answer=ODD_TEXT))
        await store.block("elsa", "bob")
        await store.remember_translations(ODD_TEXT, [ODD_TEXT])
        await append(store, ODD_TEXT, ODD_TEXT)
        self.expected = await self.contents(store)
        await store.close()

    async def contents(self, store):
        return await contents(store, EVERYONE, [ODD_TEXT]), await store.document(Note, ODD_TEXT)

    def files(self):
        return {path: path.read_bytes() for path in self.path.rglob("*") if path.is_file() and path.name != "lock"}

    def migrate(self, **settings):
        before, variables = self.files(), environment(**{"data_dir": self.path, "database_url": self.url, **settings})
        command = [sys.executable, "-m", "wq", "admin", "migrate"]
        finished = subprocess.run(command, env=variables, capture_output=True, text=True)
        self.assertEqual(self.files(), before)
        return finished

    def assert_refused(self, phrase, **settings):
        finished = self.migrate(**settings)
        self.assertEqual((finished.returncode, finished.stdout), (1, ""))
        self.assertRegex(finished.stderr.splitlines()[-1], f"^wq admin: .*{phrase}")

    async def test_the_database_holds_what_the_folder_does_and_carries_on(self):
        with (self.path / "history.jsonl").open("ab") as history:
            history.write(b"half a line that was never confirmed")
        finished = self.migrate()
        self.assertEqual(finished.returncode, 0, finished.stderr)
        self.assertRegex(finished.stdout, "verified .*accounts: 6")
        self.assertIn("Copying accounts: 6", finished.stderr)
        store = await self.open()
        self.assertEqual(await self.contents(store), self.expected)
        await store.record_result(duel(1000, "dario"))
        self.assertEqual(await store.history("dario", 1), [duel(1000, "dario")])

    async def test_a_database_with_data_is_left_alone(self):
        store = await self.open()
        await store.remember_translations("rete", ["net"])
        self.assert_refused("not empty")
        self.assertEqual(await store.count_accounts(), 0)

    async def test_a_copy_that_reads_back_differently_is_not_kept(self):
        store = await self.open()
        self.sql("CREATE FUNCTION skip() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END'")
        for table in ("blocks", "result_players", "documents", "translations"):
            self.sql(f"CREATE TRIGGER lossy BEFORE INSERT ON {table} FOR EACH ROW EXECUTE FUNCTION skip()")
            self.assert_refused("differ")
            self.sql(f"DROP TRIGGER lossy ON {table}")
        self.assertEqual(await store.count_accounts(), 0)

    def test_a_damaged_folder_leaves_the_database_empty(self):
        history = self.path / "history.jsonl"
        history.write_bytes(history.read_bytes().replace(b"rete", b"rote"))
        self.assert_refused("history.jsonl is damaged")
        self.assertEqual(self.sql("SELECT tablename FROM pg_tables WHERE schemaname = 'public'"), [])

    def test_it_needs_a_stopped_server_a_folder_and_a_database(self):
        self.addCleanup(DataFolder(self.path).close)
        self.assert_refused("stop the server")
        self.assert_refused("no JSON store", data_dir=self.path / "missing")
        self.assert_refused("WQ_DATABASE_URL", database_url="")
