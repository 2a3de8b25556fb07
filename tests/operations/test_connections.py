"""The limits on connections."""

import json
import re
import resource
import socket
from ipaddress import ip_network

import psutil
from twisted.internet.defer import Deferred, gatherResults
from twisted.internet.threads import deferToThread
from twisted.trial.unittest import SynchronousTestCase

from tests.operations.support import OperationsCase, admin_process, eventually, fetch
from tests.protocols.test_websocket import command
from tests.support.live import pause
from tests.support.needs import need
from tests.support.process import SERVE, ServerProcess
from tests.support.world import temporary_folder
from wq import tap
from wq.domain.addresses import behind_proxies, networks, origin_of
from wq.protocols import admin


class Addresses(SynchronousTestCase):
    def test_an_ipv6_subscriber_counts_once_and_a_mapped_address_as_itself(self):
        self.assertEqual(origin_of("2001:db8:0:1::1"), origin_of("2001:db8:0:1:ffff::2"))
        self.assertNotEqual(origin_of("2001:db8:0:1::1"), origin_of("2001:db8:0:2::1"))
        self.assertEqual(origin_of("::ffff:192.0.2.1"), origin_of("192.0.2.1"))
        self.assertEqual(origin_of("fe80::1%eth0"), "fe80::/64")

    def test_only_what_our_own_proxies_add_is_believed(self):
        for peer, header, client in [
            ("192.0.2.1", "198.51.100.1", "192.0.2.1"),
            ("10.0.0.1", "198.51.100.1, 192.0.2.1", "192.0.2.1"),
            ("::ffff:10.0.0.1", "198.51.100.1, 192.0.2.1, 10.0.0.2", "192.0.2.1"),
            ("10.0.0.1", "", "10.0.0.1"),
            ("10.0.0.1", "192.0.2.1, unknown", "10.0.0.1"),
            ("10.0.0.1", "2001:db8::1%any text", "2001:db8::1"),
        ]:
            self.assertEqual(behind_proxies(peer, header, networks("10.0.0.0/24, ::2")), client)


class Counts(OperationsCase):
    async def first_line(self, port=None, source="127.0.0.1"):
        return await (await self.connect(port, source)).until(b"\n")

    async def test_all_ports_share_one_limit_and_each_says_so_in_its_own_way(self):
        service = self.serve(max_connections=3)
        anna, _, _ = await self.player("anna"), await self.websocket(), await self.first_line(service.langames.number)
        for listener, apology in [
            (service.line, rb"The server is full.*\r\n"),
            (service.pyro, rb""),
            (service.http, rb"(?s)HTTP/1.1 503 .*"),
            (service.langames, rb"k\$server_full\r\n"),
        ]:
            wire = await self.connect(listener.number)
            await wire.closed
            self.assertTrue(re.fullmatch(apology, wire.buffer), wire.buffer)
        self.assertIn("Online:   1", await self.admin("status"))
        await anna.ok("quit")
        await anna.wire.closed
        await self.player("bob")

    async def test_one_address_has_a_limit_of_its_own_unless_it_is_this_machine_or_a_proxy(self):
        self.patch(tap, "LOOPBACK", [ip_network("127.0.0.1")])
        self.serve(connections_per_address=2, trusted_proxies="127.0.0.4")
        sources = ["127.0.0.2"] * 3 + ["127.0.0.3"] + ["127.0.0.1", "127.0.0.4"] * 3
        refused = [source for source in sources if b"is full" in await self.first_line(source=source)]
        self.assertEqual(refused, ["127.0.0.2"])

    async def test_a_burst_that_is_refused_takes_no_room_from_others(self):
        self.patch(tap, "LOOPBACK", [])
        self.serve(connections_per_address=1, max_connections=5)
        for _ in range(20):
            self.addCleanup(socket.create_connection(("127.0.0.1", self.port)).close)
        other = socket.create_connection(("127.0.0.1", self.port), source_address=("127.0.0.2", 0))
        self.addCleanup(other.close)
        self.assertIn(b"Word Quizzle", await deferToThread(other.recv, 1000))


class TimeToLogIn(OperationsCase):
    async def test_strangers_are_closed_on_every_port_and_players_stay(self):
        service = self.serve(login_seconds=1)
        anna, bob, seated = (
            await self.player("anna"),
            await self.websocket(),
            await self.connect(service.langames.number),
        )
        await bob.ok("register", nick="bob", password="secret")
        await bob.log_in("bob")
        seated.transport.write(b"$carla\n")
        silent = [
            await self.connect(port.number) for port in (service.line, service.pyro, service.http, service.langames)
        ]
        talkers = [await self.json(), await self.websocket()]
        for talker in talkers:
            await talker.ok("ping")
        for talker in talkers:
            self.assertEqual((await talker.event("closing"))["code"], "login_timeout")
        await gatherResults([wire.closed for wire in [*silent, *(talker.wire for talker in talkers)]])
        self.assertIn(b"Nobody logged in", silent[0].buffer)
        await anna.ok("score")
        await bob.ok("score")
        self.assertNoResult(seated.closed)

    async def test_logging_out_starts_the_time_again(self):
        self.serve(login_seconds=0.5)
        anna = await self.player("anna")
        await anna.ok("logout")
        self.assertEqual((await anna.event("closing"))["code"], "login_timeout")

    async def test_the_operator_s_port_does_not_wait_for_ever(self):
        self.patch(admin, "REQUEST_SECONDS", 0.05)
        self.serve()
        wire = await self.connect(json.loads((self.data / "admin.json").read_text())["port"])
        await wire.closed
        self.assertEqual(wire.buffer, b"")


class SilentPeers(OperationsCase):
    async def test_a_player_who_never_reads_is_dropped_and_can_log_in_again(self):
        self.serve()
        watcher = await self.player("watcher")
        for nick, deaf, request in [
            ("anna", await self.json(), b'{"cmd":"help"}\n'),
            ("bob", await self.websocket(), command("help")),
        ]:
            await deaf.ok("register", nick=nick, password="secret")
            await deaf.log_in(nick)
            await deaf.ok("add_friend", nick="watcher")
            deaf.wire.transport.pauseProducing()
            gone = Deferred.fromCoroutine(watcher.event("presence"))
            while not gone.called:
                deaf.wire.transport.write(request * 200)
                await pause(0.001)
            self.assertEqual(await gone, {"type": "presence", "nick": nick, "online": False})
            await (await self.json()).log_in(nick)
            await watcher.event("presence")

    async def test_the_kernel_gives_up_on_a_dead_peer_within_a_minute_on_every_port(self):
        need(hasattr(socket, "TCP_USER_TIMEOUT"), "Linux")
        service = self.serve()
        for listener in (service.line, service.pyro, service.http, service.langames):
            client = (await self.connect(listener.number)).transport.getHost().port
            await pause(0.01)
            [descriptor] = [
                each.fd for each in psutil.Process().net_connections() if each.raddr and each.raddr.port == client
            ]
            with socket.fromfd(descriptor, socket.AF_INET, socket.SOCK_STREAM) as accepted:
                idle, interval, probes, unconfirmed_ms = (
                    accepted.getsockopt(socket.IPPROTO_TCP, option)
                    for option in (
                        socket.TCP_KEEPIDLE,
                        socket.TCP_KEEPINTVL,
                        socket.TCP_KEEPCNT,
                        socket.TCP_USER_TIMEOUT,
                    )
                )
                self.assertTrue(accepted.getsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE))
            self.assertGreater(unconfirmed_ms, 0)
            self.assertLessEqual(idle + interval * probes + unconfirmed_ms / 1000, 60)


class Descriptors(OperationsCase):
    def start(self, limits):
        self.data = temporary_folder(self) / "data"
        command = ["sh", "-c", f'{limits}; exec "$@"', "sh", *SERVE]
        server = ServerProcess(self, self.data, command, metrics_port=0)
        self.port = server.port
        return server

    async def test_connections_leave_room_for_the_store_and_the_operator(self):
        server = self.start("ulimit -Sn 100; ulimit -Hn 200")
        anna = await self.player("anna")
        crowd = [await self.connect() for _ in range(250)]
        greetings = [await wire.until(b"\n") for wire in crowd]
        self.assertEqual(sum(b"is full" not in greeting for greeting in greetings), 99)
        await anna.ok("password", old="secret", new="another")
        self.assertIn("Backed up", admin_process(self.data, "backup").stdout)
        _, metrics = await fetch(int(server.printed(r":(\d+)/metrics")), "/metrics")
        self.assertIn(b"\nwq_connections_limit 100.0\n", metrics)
        self.assertIn(b"\nwq_connections_refused_total 151.0\n", metrics)

    async def test_running_out_all_the_same_is_survived(self):
        need(hasattr(resource, "prlimit"), "Linux")
        server = self.start("true")
        anna, process = await self.player("anna"), psutil.Process(server.process.pid)
        before = process.num_fds()
        resource.prlimit(process.pid, resource.RLIMIT_NOFILE, (before + 10, before + 10))
        crowd = [await self.connect() for _ in range(40)]
        await crowd[-1].closed
        await anna.ok("password", old="secret", new="another")
        self.assertEqual((await anna.ask("history"))["code"], "storage_failed")
        await gatherResults([wire.close() for wire in crowd])
        await eventually(lambda: process.num_fds() <= before)
        await anna.ok("history")
        await self.player("bob")
        self.assertNotIn("Traceback", server.stop())
