"""The health check, the metrics and the log."""

import json
import re

from prometheus_client.parser import text_string_to_metric_families
from Pyro5.api import Proxy
from twisted.internet.threads import deferToThread

from tests.operations.support import OperationsCase, fetch, play_duel
from tests.support.process import ROOT, TWISTD, ServerProcess
from tests.support.world import temporary_folder


class Watching(OperationsCase):
    async def metrics(self):
        [port] = re.findall(r":(\d+)/metrics", "\n".join(self.log))
        _, text = await fetch(int(port), "/metrics")
        return {
            " ".join([sample.name, *sample.labels.values()]): sample.value
            for family in text_string_to_metric_families(text.decode())
            for sample in family.samples
        }

    async def test_the_health_check_fails_once_the_server_takes_no_new_games(self):
        service = self.serve(drain_seconds=60)
        self.assertEqual(await fetch(service.http.number, "/healthz"), (200, b"ok\n"))
        anna, bob = await self.friends("anna", "bob")
        await anna.ok("challenge", nick="bob")
        await bob.ok("accept")
        stopped = service.stopService()
        self.assertEqual(await fetch(service.http.number, "/healthz"), (503, b"server_stopping\n"))
        service.hurry()
        await stopped

    async def test_the_metrics_follow_the_play_and_are_all_in_the_manual(self):
        service = self.serve(metrics_port=0)
        anna, bob = await self.friends("anna", "bob")
        await play_duel(anna, bob)
        await anna.ok("dungeon")
        await bob.ask("add_friend", nick="nobody")
        await bob.ask("made-up")
        expected = {
            "wq_connections": 2,
            "wq_connections_refused_total": 0,
            "wq_players_online": 2,
            "wq_password_hashes_queued": 0,
            "wq_matches dungeon": 1,
            "wq_results_total duel": 1,
            "wq_refusals_total unknown_user": 1,
            "wq_refusals_total unknown_command": 1,
        }
        metrics = await self.metrics()
        self.assertEqual({name: metrics.get(name) for name in expected}, expected)
        await self.admin("restore", (await self.admin("backup")).split()[-1])
        metrics = await self.metrics()
        self.assertEqual(metrics["wq_matches_aborted_total restoring"], 1)
        self.assertEqual(
            {name.split()[0] for name in [*metrics, *expected] if name.startswith("wq_")},
            set(re.findall(r"`(wq_\w+)", (ROOT / "docs" / "operations.md").read_text())),
        )
        self.assertEqual((await fetch(service.http.number, "/metrics"))[0], 404)


class Logs(OperationsCase):
    async def use_secrets(self, server):
        """Each in the right place and in wrong ones, on every port. Returns those that the server made."""
        http, pyro = int(server.printed(r"http://\S+:(\d+)/")), server.printed(r"(PYRO:\S+:\d+)")
        anna, text = await self.json(), await self.connect()
        await anna.ok("register", nick="anna", password="hush-1")
        await anna.ask("login", nick="anna", password="hush-2")
        await anna.ask("login", nick="hush-1", password="anna")
        await anna.log_in("anna", "hush-1")
        token = (await anna.ok("password", old="hush-1", new="hush-3"))["token"]
        await anna.ask("delete_account", password=["hush-3"])
        text.transport.write(f"hush-3\nlogin anna\nhush-4\nresume {token}x\nlogin anna hush-\0\xff\nquit\n".encode())
        await text.closed
        await deferToThread(lambda: Proxy(pyro).register("bob", "hush-5"))
        for path in ("/results.csv", f"/{token}?password=hush-3"):
            await fetch(http, path, authorization=f"Bearer {token}")
        for port in (http, int(pyro.rpartition(":")[2]), json.loads((self.data / "admin.json").read_text())["port"]):
            wire = await self.connect(port)
            wire.transport.write(b"login anna hush-3 and more\r\n\r\n")
            await wire.closed
        printed = [
            (await self.admin(*each)).splitlines()[0].split()[-1]
            for each in (["reset-password", "bob"], ["teacher", "rossi"])
        ]
        key = json.loads((self.data / "admin.json").read_text())["key"]
        return [anna.token.partition(".")[2], token.partition(".")[2], anna.udp_token, key, *printed]

    async def log_of(self, **options):
        self.data = temporary_folder(self) / "data"
        server = ServerProcess(self, self.data, **options)
        self.port = server.port
        secrets = await self.use_secrets(server)
        log = server.output + server.stop()
        self.assertEqual([secret for secret in ["hush", "argon2", "Traceback", *secrets] if secret in log], [])
        return log

    async def test_the_text_log_tells_what_happened_without_a_secret(self):
        log = await self.log_of()
        for line in ("anna registered from 127.0.0.1", "Wrong password for anna", "ResetPassword(nick='bob')"):
            self.assertIn(line, log)

    async def test_the_json_log_is_one_object_a_line_with_fields_and_without_a_secret(self):
        log = await self.log_of(log_format="json", command=[*TWISTD, "-ny", str(ROOT / "etc" / "wq.tac")])
        events = [json.loads(line) for line in log.splitlines()]
        self.assertTrue(all({"time", "level", "logger", "message"} <= event.keys() for event in events))
        wrong = next(event for event in events if event["message"].startswith("Wrong password"))
        self.assertEqual((wrong["level"], wrong["nick"], wrong["address"]), ("warn", "anna", "127.0.0.1"))

    def test_the_other_launchers_log_json_too(self):
        for options in ({}, {"command": [*TWISTD, "--logger", "wq.logs.observer", "-n", "wq"]}):
            server = ServerProcess(self, temporary_folder(self), log_format="json", **options)
            messages = [json.loads(line)["message"] for line in (server.output + server.stop()).splitlines()]
            self.assertIn("Word Quizzle is ready. Ctrl-C stops it.", messages)
