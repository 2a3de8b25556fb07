"""`wq admin`, with a server running and without."""

import json
import os
import socket
import stat

from tests.operations.support import OperationsCase, admin_process, play_duel, stored
from tests.support.process import ServerProcess
from tests.support.world import temporary_folder
from wq.services.admin import operator


class Running(OperationsCase):
    async def setUp(self):
        self.serve()
        self.anna, self.bob = await self.friends("anna", "bob")

    async def refusal(self, cmd, **arguments):
        return (await (await self.json()).ask(cmd, **arguments)).get("code")

    async def assert_thrown_out(self, player, code):
        self.assertEqual((await player.event("closing"))["code"], code)
        await player.wire.closed
        self.assertEqual(await self.refusal("resume", token=player.token), "bad_token")

    async def test_status_counts_accounts_players_and_games(self):
        await self.bob.ok("logout")
        await self.anna.ok("dungeon")
        self.assertEqual(await self.admin("status"), "Accounts: 2\nOnline:   1\nGames:    dungeon 1\n")

    async def test_list_shows_all_some_or_those_online(self):
        await play_duel(self.anna, self.bob)
        await self.admin("ban", "bob")
        for arguments, rows in [
            ([], ["anna 9 1 online", "bob -3 1 banned"]),
            (["OB"], ["bob -3 1 banned"]),
            (["--online"], ["anna 9 1 online"]),
            (["b", "--online"], []),
        ]:
            lines = (await self.admin("list", *arguments)).splitlines()
            self.assertEqual([" ".join(line.split()) for line in lines[2:]], rows)
        self.patch(operator, "MOST_LISTED", 1)
        self.assertIn("Only the first 1", await self.admin("list"))

    async def test_a_kicked_player_needs_the_password_to_come_back(self):
        await self.admin("kick", "ANNA")
        await self.assert_thrown_out(self.anna, "kicked")
        await (await self.json()).log_in("anna")

    async def test_a_ban_holds_until_it_is_lifted(self):
        await self.admin("ban", "anna")
        await self.assert_thrown_out(self.anna, "banned")
        self.assertEqual(await self.refusal("login", nick="anna", password="secret"), "banned")
        self.assertEqual(await self.refusal("register", nick="anna", password="secret"), "nick_taken")
        await self.admin("unban", "anna")
        await (await self.json()).log_in("anna")

    async def test_a_reset_ends_the_old_password(self):
        password = (await self.admin("reset-password", "anna")).split()[-1]
        await self.assert_thrown_out(self.anna, "password_reset")
        self.assertEqual(await self.refusal("login", nick="anna", password="secret"), "bad_credentials")
        await (await self.json()).log_in("anna", password)

    async def test_a_teacher_is_made_created_and_unmade(self):
        await self.admin("teacher", "anna")
        await self.anna.ok("create_class", classroom="3B")
        await self.admin("teacher", "anna", "--revoke")
        self.assertEqual((await self.anna.ask("create_class", classroom="3C"))["code"], "not_teacher")
        password = (await self.admin("teacher", "Rossi")).splitlines()[0].split()[-1]
        self.assertTrue((await (await self.json()).ok("login", nick="rossi", password=password))["teacher"])

    async def test_export_is_what_the_player_would_get(self):
        await play_duel(self.anna, self.bob)
        self.assertEqual(json.loads(await self.admin("export", "anna")), (await self.anna.ok("export"))["data"])

    async def test_delete_throws_the_player_out_and_frees_the_nick(self):
        await self.admin("delete", "anna")
        await self.assert_thrown_out(self.anna, "account_deleted")
        self.assertNotIn(b"anna", stored(self.data))
        await self.player("anna")

    async def test_remove_score_clears_one_game_of_one_player(self):
        await play_duel(self.anna, self.bob)
        for game, score in [(["typing"], 9), ([], 0)]:
            await self.admin("remove-score", "anna", *game)
            self.assertEqual([(await each.ok("score"))["score"] for each in (self.anna, self.bob)], [score, -3])

    async def test_an_unknown_nick_is_an_error(self):
        for action in ("kick", "ban", "unban", "reset-password", "export", "delete", "remove-score"):
            self.assertRegex(await self.admin(action, "nobody"), r"\Awq admin: .*nobody")

    async def test_only_a_reader_of_the_data_folder_is_obeyed(self):
        path = self.data / "admin.json"
        self.assertEqual(stat.S_IMODE(path.stat().st_mode), 0o600)
        door, ban = json.loads(path.read_text()), {"action": "ban", "nick": "anna"}
        wrong = [{"key": key, "action": ban} for key in ("", "è", "\ud800", door["key"][:-1], None)]
        for line in [*map(json.dumps, wrong), "GET / HTTP/1.1", json.dumps({"key": door["key"], "action": {}})]:
            wire = await self.connect(door["port"])
            wire.transport.write(line.encode() + b"\n")
            await wire.closed
            self.assertFalse(json.loads(wire.buffer)["succeeded"])
        path.write_text(json.dumps(door | {"key": "wrong"}))
        self.assertRegex(await self.admin("ban", "anna"), r"\Awq admin: .*key")
        await self.anna.ok("score")


class Stopped(OperationsCase):
    def output(self, *arguments):
        done = admin_process(self.data, *arguments)
        self.assertEqual((done.returncode, done.stderr), (0, "No server is running on this folder.\n"))
        return done.stdout

    async def test_what_is_done_to_the_store_is_there_at_the_next_start(self):
        service = self.serve()
        await play_duel(*await self.friends("anna", "bob"))
        await service.stopService()
        backup = self.output("backup").split()[-1]
        self.output("delete", "bob")
        self.assertNotIn(b"bob", b"".join(path.read_bytes() for path in self.data.glob("*.json*")))
        await self.admin("restore", backup)
        password = self.output("reset-password", "bob").split()[-1]
        bob = await self.json(ServerProcess(self, self.data).port)
        await bob.log_in("bob", password)
        self.assertEqual((await bob.ok("score"))["score"], -3)

    def test_the_door_of_a_killed_server_is_not_used(self):
        self.data = temporary_folder(self)
        with socket.create_server(("127.0.0.1", 0)) as another_program:
            (self.data / "admin.json").write_text(json.dumps({"port": another_program.getsockname()[1], "key": "old"}))
            self.assertIn("anna is now a teacher", self.output("teacher", "anna"))

    async def test_a_folder_without_data_is_left_alone(self):
        self.data = temporary_folder(self)
        self.assertRegex(await self.admin("status"), r"\Awq admin: .* has no data")
        self.assertEqual(list(self.data.iterdir()), [])

    async def test_another_user_may_not_leave_files_that_the_server_could_not_read(self):
        await self.serve().stopService()
        self.patch(os, "geteuid", lambda: os.getuid() + 1)
        self.assertRegex(await self.admin("ban", "anna"), r"\Awq admin: Run this as the owner")
