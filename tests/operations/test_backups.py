"""Backup and restore."""

import gzip
import io
import os
import stat
import tarfile
from contextlib import closing
from pathlib import Path

from twisted.internet.defer import Deferred, gatherResults

from tests.operations.support import OperationsCase, admin_process, eventually, play_duel, stored
from tests.services.store.files import FilesCase, start
from tests.services.store.samples import duel
from tests.support.world import Gate, now, temporary_folder
from wq.domain.school.desk import Desk
from wq.services.store.backups import swap_in, unpack
from wq.services.store.folder import DataFolder
from wq.services.store.interface import CannotOpenStore


class WhileRunning(OperationsCase):
    def setUp(self):
        self.serve()
        self.backup = temporary_folder(self) / "backup.tar"

    async def duel_on(self, pair, played):
        """Until the server closes the connections."""
        try:
            while True:
                await play_duel(*pair)
                played[pair[0].nick] += 1
        except AssertionError:
            await gatherResults([player.wire.closed for player in pair])

    async def test_a_backup_under_load_is_whole_and_a_restore_under_load_goes_back_to_it(self):
        pairs = [await self.friends(f"winner{number}", f"loser{number}") for number in range(5)]
        played = {winner.nick: 0 for winner, _ in pairs}
        load = [Deferred.fromCoroutine(self.duel_on(pair, played)) for pair in pairs]
        await eventually(lambda: min(played.values()) >= 3)
        before = dict(played)
        await self.admin("backup", self.backup)
        after = dict(played)
        late = await self.player("late")
        await eventually(lambda: all(played[nick] > after[nick] + 2 for nick in played))

        replaced = Path((await self.admin("restore", self.backup)).split()[-1])
        await gatherResults(load)
        self.assertEqual((await late.event("closing"))["code"], "restoring")
        self.assertIn(b'"late"', stored(replaced))
        await self.player("late")
        for pair in pairs:
            winner, loser = await self.json(), await self.json()
            await winner.log_in(pair[0].nick)
            await loser.log_in(pair[1].nick)
            await play_duel(winner, loser)
            duels = len((await winner.ok("history", count=100))["games"])
            self.assertIn(duels - 1, range(before[winner.nick], after[winner.nick] + 2))
            self.assertEqual([(await each.ok("score"))["score"] for each in (winner, loser)], [9 * duels, -3 * duels])
        await self.service.stopService()
        DataFolder(self.data).close()

    async def test_a_backup_is_private_and_overwrites_nothing(self):
        default = Path((await self.admin("backup")).split()[-1])
        self.assertEqual((default.parent, stat.S_IMODE(default.stat().st_mode)), (self.data / "backups", 0o600))
        for path in (default, self.data, self.data / "no" / "such" / ("long" * 40)):
            self.assertRegex(await self.admin("backup", path), rf"\Awq admin: {path} cannot be written: \w")

    async def test_what_is_no_sound_backup_changes_nothing_and_disturbs_nobody(self):
        anna, bob = await self.friends("anna", "bob")
        await play_duel(anna, bob)
        await self.admin("teacher", "anna")
        await anna.ok("create_class", classroom="3B")
        await self.admin("backup", self.backup)
        sound, before = self.backup.read_bytes(), stored(self.data)
        with tarfile.open(self.backup) as archive:
            cuts = [offset for member in archive for offset in (member.offset, member.offset_data - 1)]
        changed = [
            sound.replace(b"argon2id", b"argon2ID"),
            sound.replace(b"no idea", b"no IDEA"),
            sound.replace(b'"3B"', b'"3C"'),
        ]
        for data in [b"text", gzip.compress(sound)[:400], *changed, *(sound[:cut] for cut in cuts)]:
            self.backup.write_bytes(data)
            self.assertRegex(await self.admin("restore", self.backup), r"\Awq admin: .* cannot be restored: .*\w\Z")
        self.assertIn("No such file", await self.admin("restore", self.backup.with_name("none")))
        self.assertEqual(stored(self.data), before)

        await anna.ok("delete_class", classroom="3B")
        self.backup.write_bytes(gzip.compress(sound))
        await self.admin("restore", self.backup)
        anna = await self.json()
        await anna.log_in("anna")
        await anna.ok("class", classroom="3B")

    async def test_damage_is_named_and_not_backed_up(self):
        anna, bob = await self.friends("anna", "bob")
        await play_duel(anna, bob)
        await self.admin("teacher", "anna")
        await anna.ok("create_class", classroom="3B")
        for path in (self.data / "history.jsonl", *self.data.glob("documents/*")):
            sound = path.read_bytes()
            path.write_bytes(sound.replace(b"a", b"A", 1))
            self.assertIn(f"No backup was made: {path} is damaged", await self.admin("backup", self.backup))
            self.assertFalse(self.backup.exists())
            path.write_bytes(sound)

    async def test_a_damaged_document_stops_the_start_until_it_is_given_up(self):
        anna = await self.player("anna")
        await self.admin("teacher", "anna")
        await anna.ok("create_class", classroom="3B")
        await self.service.stopService()
        [desk] = self.data.glob("documents/desk-*")
        desk.write_bytes(desk.read_bytes().replace(b"3B", b"3C"))
        self.assertIn(f"{desk} is damaged", str(self.assertRaises(CannotOpenStore, DataFolder, self.data)))
        desk.unlink()
        DataFolder(self.data).close()

    async def test_a_damaged_store_is_restored_and_its_files_are_kept(self):
        await play_duel(*await self.friends("anna", "bob"))
        await self.admin("backup", self.backup)
        await self.service.stopService()
        (self.data / "snapshot.json").write_text("ruined")
        status = admin_process(self.data, "status")
        self.assertEqual(status.returncode, 1)
        self.assertIn("restore a backup", status.stderr)
        replaced = Path((await self.admin("restore", self.backup)).split()[-1])
        self.assertEqual((replaced / "snapshot.json").read_text(), "ruined")
        with closing(DataFolder(self.data)) as folder:
            self.assertEqual(folder.state["anna"].totals.score, 9)


class Interrupted(FilesCase):
    def setUp(self):
        super().setUp()
        self.spare, self.backup = Gate(), self.path.with_name("backup.tar")
        self.open(spare=self.spare)
        self.populate()

    def test_results_and_documents_do_not_wait_for_a_backup_but_a_deletion_does(self):
        before = self.contents()
        self.spare.shut()
        backup, deletion = start(self.store.backup(self.backup)), start(self.store.delete_account("anna"))
        now(self.store.record_result(duel(3)))
        now(self.store.update_document(Desk, "bob", lambda _: Desk()))
        self.assertNoResult(deletion)
        self.spare.open()
        self.assertEqual([self.successResultOf(backup), self.successResultOf(deletion)], ["ok", "ok"])
        now(self.store.restore(self.backup, lambda: None))
        self.assertEqual(self.contents(), before)
        self.assert_carries_on()

    def test_a_stop_waits_for_a_restore(self):
        now(self.store.backup(self.backup))
        self.spare.shut()
        restored, closed = start(self.store.restore(self.backup, lambda: None)), start(self.store.close())
        self.spare.open()
        self.assertEqual([self.successResultOf(restored), self.successResultOf(closed)], ["ok", "ok"])
        DataFolder(self.path).close()

    def test_a_restore_that_is_cut_short_stops_the_start_until_it_is_run_again(self):
        now(self.store.backup(self.backup))
        before, rename, renames_left = self.contents(), os.rename, []

        def dying(source, target):
            renames_left.pop()
            rename(source, target)

        for count in range(1, 9):
            self.close()
            unpack(self.backup, self.path)
            renames_left[:], patch = range(count), self.patch(os, "rename", dying)
            self.assertRaises(IndexError, swap_in, self.path)
            patch.restore()
            self.assertRaises(CannotOpenStore, self.open)
            unpack(self.backup, self.path)
            swap_in(self.path)
            self.open()
            self.assertEqual(self.contents(), before)

    def test_only_data_files_are_taken_from_a_tar_file(self):
        now(self.store.backup(self.backup))
        with tarfile.open(self.backup, "a") as archive:
            for name in ("../stray", "documents/../../stray.json", "admin.json"):
                archive.addfile(tarfile.TarInfo(name), io.BytesIO())
        now(self.store.restore(self.backup, lambda: None))
        self.assertEqual([path for name in ("stray*", "admin*") for path in self.path.parent.rglob(name)], [])
