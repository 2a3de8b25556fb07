"""The library and `wq play` against servers with good, bad and no certificates."""

import os

import trustme
from twisted.internet import reactor, udp

from tests.client.test_library import next_event
from tests.client.test_terminal import PASSWORD
from tests.support.live import LiveCase
from tests.support.terminal import CTRL_C, DOWN, F2, RIGHT, Terminal
from tests.support.world import temporary_folder
from wq.client import Client, Tls, TlsError
from wq.domain.commands import AddFriend, Challenge
from wq.domain.events import Challenged


class TlsCase(LiveCase):
    def setUp(self):
        self.folder, self.authority = temporary_folder(self), trustme.CA()
        self.ca = str(self.folder / "ca.pem")
        self.authority.cert_pem.write_to_path(self.ca)

    def serve_as(self, name, authority=None):
        path = str(temporary_folder(self) / "server.pem")
        (authority or self.authority).issue_cert(name).private_key_and_cert_chain_pem.write_to_path(path)
        return self.serve(tls_cert=path, tls_key=path)


class LibraryTests(TlsCase):
    def client(self, tls, pyro_port=None):
        client = Client(reactor, "127.0.0.1", self.port, pyro_port or self.service.pyro.number, tls=tls)
        self.addCleanup(client.close)
        return client

    async def problem(self, awaitable):
        with self.assertRaises(TlsError) as caught:
            await awaitable
        return caught.exception.code

    def udp_ports(self):
        return [reader for reader in reactor.getReaders() if isinstance(reader, udp.Port)]

    async def test_both_ports_work_and_a_challenge_comes_without_udp(self):
        self.serve_as("127.0.0.1")
        anna, bob, servers_own = self.client(Tls(self.ca)), self.client(Tls(self.ca)), self.udp_ports()
        for client, nick in (anna, "anna"), (bob, "bob"):
            await client.register(nick, "secret")  # Before connecting, so only Pyro5 can do it.
            await client.connect()
            await client.login(nick, "secret")
        await bob.request(AddFriend("anna"))
        await bob.request(Challenge("anna"))
        self.assertEqual((await next_event(anna, Challenged)).from_, "bob")
        self.assertEqual(self.udp_ports(), servers_own)

    async def test_a_certificate_of_another_name_or_authority_is_refused_on_both_ports(self):
        cases = ("other.test", None, self.ca), ("127.0.0.1", trustme.CA(), self.ca), ("127.0.0.1", None, None)
        for name, authority, ca in cases:
            self.serve_as(name, authority)
            client = self.client(Tls(ca))
            self.assertEqual(await self.problem(client.connect()), "bad_certificate")
            self.assertEqual(await self.problem(client.register("anna", "secret")), "bad_certificate")

    async def test_a_mismatch_is_named_either_way(self):
        self.serve()
        self.assertEqual(await self.problem(self.client(Tls(self.ca)).connect()), "not_tls")
        self.serve_as("127.0.0.1")
        self.assertEqual(await self.problem(self.client(None).connect()), "needs_tls")

    async def test_a_pyro_port_in_plain_text_gets_no_password(self):
        plain = self.serve()
        self.serve_as("127.0.0.1")
        client = self.client(Tls(self.ca), plain.pyro.number)
        await client.connect()
        await client.register("anna", "secret")
        self.assertEqual((await client.login("anna", "secret")).nick, "anna")


class TerminalTests(TlsCase):
    def play(self, *flags, **variables):
        pyro_port = str(self.service.pyro.number)
        return Terminal(self, self.folder, f"127.0.0.1:{self.port}", *flags, WQ_PYRO_PORT=pyro_port, **variables)

    async def test_tls_is_remembered_with_the_server_and_not_given_up(self):
        service = self.serve_as("127.0.0.1")
        first = self.play("--ca", self.ca)
        await first.shows("New here")
        first.type(f"{F2}anna\r{PASSWORD}\r{PASSWORD}{DOWN}{RIGHT}\r")
        await first.shows("1  anna")
        first.type(CTRL_C)
        await first.exit_status()
        second = Terminal(self, self.folder)
        await second.shows(r"anna @ \S+ \(TLS\)")
        await service.stopService()
        self.serve(port=self.port)
        await second.shows("does not answer in TLS")
        plain = self.play("--no-tls")
        await plain.shows("New here")  # With a token it would be told that its login has ended.

    async def test_the_systems_roots_are_the_default(self):
        self.serve_as("127.0.0.1")
        await self.play("--tls").shows("certificate is not trusted")
        terminal = self.play("--tls", SSL_CERT_FILE=self.ca)
        await terminal.shows("New here")
        terminal.type(f"{F2}anna\r{PASSWORD}\r{PASSWORD}\r")
        await terminal.shows("1  anna")

    async def test_a_file_with_no_certificate_is_named(self):
        self.serve()
        terminal = self.play("--ca", os.devnull)
        self.assertEqual(await terminal.exit_status(), 1)
        self.assertIn(f"No PEM certificate can be read from {os.devnull}", terminal.text)
