"""TLS, against clients that verify the certificate."""

import json
import socket
import ssl
from pathlib import Path

import Pyro5
import trustme
from cryptography.hazmat.primitives import serialization
from Pyro5.api import Proxy
from twisted.internet import reactor
from twisted.internet.endpoints import TCP4ClientEndpoint, connectProtocol, wrapClientTLS
from twisted.internet.ssl import Certificate, optionsForClientTLS
from twisted.internet.threads import deferToThread
from twisted.trial.unittest import SynchronousTestCase
from twisted.web import http

from tests.operations.support import OperationsCase, certificates, fetch, over_wss, play_duel
from tests.protocols.test_websocket import frame
from tests.support.live import Wire, pause
from tests.support.process import ServerProcess
from tests.support.world import temporary_folder
from wq.protocols.tls import tls_options
from wq.settings import BadSetting


class Encrypted(OperationsCase):
    def serve(self, **settings):
        self.tls = certificates(self)
        return super().serve(tls_cert=self.tls.cert, tls_key=self.tls.key, **settings)

    def plain(self, port):
        return super().connect(port)

    async def connect(self, port=None):
        trust = optionsForClientTLS("localhost", Certificate.loadPEM(Path(self.tls.root).read_bytes()))
        endpoint = wrapClientTLS(trust, TCP4ClientEndpoint(reactor, "127.0.0.1", port or self.port))
        wire = await connectProtocol(endpoint, Wire())
        self.addCleanup(lambda: wire.transport.transport.abortConnection() or wire.closed)
        return wire

    async def browser(self, nick):
        client = await self.websocket()
        await client.ok("register", nick=nick, password="secret")
        await client.log_in(nick)
        return client

    async def test_a_duel_is_played_between_the_line_port_and_a_websocket(self):
        self.serve()
        anna, bob = await self.player("anna"), await self.browser("bob")
        await anna.ok("add_friend", nick="bob")
        await play_duel(anna, bob)
        for player in (anna, bob):
            await player.ok("quit")
            await player.wire.closed
        self.assertEqual(await bob.close_code(), 1000)

    async def test_a_stock_pyro5_proxy_registers(self):
        service = self.serve()
        self.patch(Pyro5.config, "SSL", True)
        self.patch(Pyro5.config, "SSL_CACERTS", self.tls.root)

        def register():
            with Proxy(f"PYRO:wq@127.0.0.1:{service.pyro.number}") as proxy:
                return [proxy.register("anna", "secret")["code"] for _ in range(2)]

        self.assertEqual(await deferToThread(register), ["ok", "nick_taken"])

    async def test_stock_clients_get_the_page_upload_a_list_and_use_the_websocket(self):
        port, tls = self.serve().http.number, self.tls.context
        self.assertEqual(await fetch(port, "/healthz", tls=tls), (200, b"ok\n"))
        self.assertIn(b"</html>", (await fetch(port, "/", tls=tls))[1])
        account = {"nick": "anna", "password": "secret"}
        _, login = await over_wss(port, tls, [{"cmd": "register", **account}, {"cmd": "login", **account}])
        await self.admin("teacher", "anna")
        words = "".join(f"parola{number},word{number}\n" for number in range(5000)).encode()
        _, body = await fetch(port, "/lists", words, tls, authorization=f"Bearer {login['token']}")
        self.assertEqual(json.loads(body)["words"], 5000)
        self.assertIn(f"Browser:    https://127.0.0.1:{port}/", self.log)

    async def test_http_2_is_never_agreed(self):
        self.patch(http, "H2_ENABLED", True)
        port = self.serve().http.number
        self.tls.context.set_alpn_protocols(["h2", "http/1.1"])

        def agreed():
            with self.tls.context.wrap_socket(
                socket.create_connection(("127.0.0.1", port)), server_hostname="localhost"
            ) as secure:
                return secure.selected_alpn_protocol()

        self.assertEqual(await deferToThread(agreed), "http/1.1")

    async def test_a_client_that_trusts_another_authority_is_not_served_and_others_are(self):
        port = self.serve().http.number
        await self.assertFailure(fetch(port, "/", tls=certificates(self).context), ssl.SSLCertVerificationError)
        await self.player("anna")

    async def test_plain_text_gets_no_answer_and_does_nothing(self):
        service = self.serve()
        for listener in (service.line, service.pyro, service.http):
            wire = await self.plain(listener.number)
            wire.transport.write(b"register anna secret\r\n")
            await wire.closed
            self.assertNotRegex(wire.buffer, rb"[a-z]{3}")
        await self.player("anna")

    async def test_a_handshake_that_never_comes_and_a_stranger_are_timed_out(self):
        service = self.serve(login_seconds=0.5)
        silent = [await self.plain(listener.number) for listener in (service.line, service.pyro, service.http)]
        talkers = [await self.json(), await self.websocket()]
        await talkers[0].ok("ping")
        for talker in talkers:
            self.assertEqual((await talker.event("closing"))["code"], "login_timeout")
        for wire in [*silent, *(talker.wire for talker in talkers)]:
            await wire.closed

    async def test_a_full_server_sends_nothing_in_the_clear(self):
        self.serve(max_connections=1)
        await self.json()
        wire = await self.plain(self.port)
        await wire.closed
        self.assertEqual(wire.buffer, b"")

    async def test_a_websocket_that_is_hung_up_on_is_logged_out_even_if_it_does_not_close(self):
        self.serve()
        anna = await self.browser("anna")
        anna.wire.transport.pauseProducing()
        anna.write(frame(b"\xff"))
        await pause(0.05)
        await (await self.json()).log_in("anna")


class BadSettings(SynchronousTestCase):
    def setUp(self):
        self.tls, self.folder = certificates(self), temporary_folder(self)

    def file(self, name, data):
        (self.folder / name).write_bytes(data)
        return str(self.folder / name)

    def blamed(self, cert, key):
        with self.assertRaises(BadSetting) as refused:
            tls_options(cert, key)
        return str(refused.exception).split(": ")[1]

    def test_a_bad_certificate_is_named(self):
        garbled = self.file("garbled", b"-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n")
        for cert in ("", str(self.folder), str(self.folder / "none"), self.file("empty", b""), garbled, self.tls.key):
            self.assertEqual(self.blamed(cert, self.tls.key), "WQ_TLS_CERT")

    def test_a_bad_key_is_named(self):
        locked = serialization.load_pem_private_key(Path(self.tls.key).read_bytes(), None).private_bytes(
            serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.BestAvailableEncryption(b"x")
        )
        others = [certificates(self, key_type=kind).key for kind in trustme.KeyType]
        for key in ("", str(self.folder / "none"), self.file("empty", b""), self.file("locked", locked), *others):
            self.assertEqual(self.blamed(self.tls.cert, key), "WQ_TLS_KEY")

    def test_one_file_may_hold_both(self):
        both = self.file("both", Path(self.tls.key).read_bytes() + Path(self.tls.cert).read_bytes())
        self.assertEqual(len(tls_options(both, both).extraCertChain), 1)

    def test_the_start_stops_with_one_line(self):
        server = ServerProcess(self, self.folder / "data", tls_cert=self.tls.cert, tls_key=self.tls.cert)
        self.assertEqual(server.process.wait(30), 1)
        self.assertRegex(server.output, r"\Awq: WQ_TLS_KEY: .*\n\Z")
