"""A real server on a disk that the kernel will not write to."""

import contextlib
import resource
import subprocess
from itertools import cycle, islice

from twisted.trial.unittest import SkipTest

from tests.faults.audit import assert_sound, opened_copy
from tests.faults.running import RunningServer
from tests.support.live import ENGLISH, ClientCase, write_words
from tests.support.process import ServerProcess
from tests.support.world import now, temporary_folder


class DiskTests(ClientCase):
    def setUp(self):
        self.disk, self.words = temporary_folder(self), write_words(temporary_folder(self))
        self.data = self.disk / "data"

    def start(self):
        self.server = RunningServer(self, self.data, dictionary=self.words, words=3)
        self.port = self.server.port

    def mount_small_disk(self):
        command = ["mount", "-t", "tmpfs", "-o", "size=256k", "tmpfs", self.disk]
        if subprocess.run(command, capture_output=True).returncode:
            raise SkipTest("mounting a tmpfs is not permitted")
        self.addCleanup(subprocess.run, ["umount", self.disk], check=True)

    def fill(self):
        with contextlib.suppress(OSError), (self.disk / "ballast").open("ab") as ballast:
            ballast.write(bytes(2**20))

    def empty(self):
        (self.disk / "ballast").unlink()

    def limit_file_size(self, size):
        resource.prlimit(self.server.process.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    async def duel(self, anna, bob):
        """Anna wins 9 to -3. Returns the last reply."""
        await anna.ok("challenge", nick="bob")
        await bob.ok("accept")
        word = (await anna.event("duel_started"))["word"]
        while word:
            word = (await anna.ok("answer", text=ENGLISH[word]))["word"]
        return [await bob.ask("answer", text="no idea") for _ in range(3)][-1]

    async def use_up_the_journals_last_block(self, player):
        for cmd in islice(cycle(["block", "unblock"]), 2000):
            if (await player.ask(cmd, nick="dario"))["type"] == "error":
                return

    async def check_refusal_and_recovery(self, spoil, mend):
        self.start()
        anna, bob = await self.friends("anna", "bob")
        await self.player("dario")
        await self.duel(anna, bob)
        spoil()
        await self.use_up_the_journals_last_block(bob)

        stranger = await self.json()
        for refusal in [
            await stranger.ask("register", nick="carla", password="secret"),
            await anna.ask("add_friend", nick="dario"),
            await anna.ask("password", old="secret", new="other"),
            await self.duel(anna, bob),
        ]:
            self.assertEqual(refusal.get("code"), "storage_failed")
            self.assertIn("nothing changed", refusal["message"])
        self.assertIn("does not count", (await anna.event("match_aborted"))["message"])
        await stranger.ok("resume", token=anna.token)
        anna = stranger
        self.assertEqual((await anna.ok("score"))["score"], 9)
        self.assertEqual(len((await anna.ok("history"))["games"]), 1)
        self.assertIn("Cannot save", self.server.output)

        mend()
        await self.player("carla")
        await anna.ok("add_friend", nick="carla")
        self.assertEqual((await self.duel(anna, bob))["type"], "ok")
        self.server.kill()
        self.assertNotIn("Traceback", self.server.output)
        with opened_copy(self.data) as store:
            self.assertEqual(len(assert_sound(store, "anna")), 2)
            self.assertEqual(now(store.account("anna")).friends, ("bob", "carla"))

    async def test_a_full_disk_refuses_changes_until_there_is_room(self):
        self.mount_small_disk()
        await self.check_refusal_and_recovery(self.fill, self.empty)

    async def test_writes_that_fail_half_way_refuse_changes_until_they_work(self):
        def fail_inside_the_next_line():
            self.limit_file_size((self.data / "journal-000001.jsonl").stat().st_size + 10)

        await self.check_refusal_and_recovery(
            fail_inside_the_next_line, lambda: self.limit_file_size(resource.RLIM_INFINITY)
        )

    async def test_a_start_on_a_full_disk_says_so_and_harms_nothing(self):
        self.mount_small_disk()
        self.start()
        await self.player("anna")
        self.fill()
        self.server.process.terminate()
        self.assertEqual(await self.server.exit_status(), 0)
        self.fill()
        refused = ServerProcess(self, self.data, dictionary=self.words)
        self.assertRegex(refused.output, r"\Awq: WQ_DATA_DIR: .*No space left on device\n\Z")
        self.assertEqual(refused.process.wait(30), 1)
        with opened_copy(self.data) as store:
            self.assertEqual(now(store.count_accounts()), 1)
