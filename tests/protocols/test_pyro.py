import json
import zlib

import serpent
from hypothesis import given
from hypothesis import strategies as st
from Pyro5 import errors, protocol
from Pyro5.api import BatchProxy, Proxy
from twisted.internet.testing import StringTransport
from twisted.internet.threads import deferToThread
from twisted.trial.unittest import SynchronousTestCase

from tests.support.live import LiveCase
from tests.support.world import World
from wq.protocols.pyro import LARGEST_MESSAGE, PyroProtocol
from wq.protocols.pyro_calls import JSON, SERPENT
from wq.services.passwords import LONGEST_PASSWORD

HEADER_SIZE = 40


class StockProxy(LiveCase):
    def setUp(self):
        self.serve()

    def call(self, use, serializer=None, name="wq"):
        def in_thread():
            with Proxy(f"PYRO:{name}@127.0.0.1:{self.service.pyro.number}") as proxy:
                proxy._pyroSerializer, proxy._pyroTimeout = serializer, 30
                return use(proxy)

        return deferToThread(in_thread)

    async def refusal(self, use, **options):
        return str(await self.assertFailure(self.call(use, **options), errors.CommunicationError))

    async def test_it_registers_with_either_serializer_while_other_sockets_idle(self):
        for number in range(40):
            idle = await self.connect(self.service.pyro.number)
            idle.transport.write(b"PYRO"[: number % 5])
        self.assertEqual(await self.call(lambda wq: wq.register("Niccolò", "perché")), {"code": "ok"})
        self.assertEqual(await self.call(lambda wq: wq.registra_utente("bob", password="x"), "json"), {"code": "ok"})
        await (await self.json()).log_in("niccolò", "perché")
        await (await self.json()).log_in("bob", "x")

    async def test_errors_are_results_and_the_proxy_stays_usable(self):
        await self.player("anna")
        cases = [
            ("nick_taken", ("ANNA", "x")),
            ("bad_nick", ("a", "x")),
            ("empty_password", ("bob", "")),
            ("bad_password", ("bob", "😀" * (LONGEST_PASSWORD + 1))),
            ("bad_request", ("bob",)),
            ("bad_code", ("bob", "x", "y")),
            ("bad_request", ("bob", "x", 7)),
            ("bad_request", ("bob", "x", "y", "z")),
            ("bad_request", ("bob", 7)),
            ("bad_request", (None, "x")),
            ("bad_request", ("bob", {"__class__": "builtins.ValueError", "__exception__": True, "args": []})),
        ]
        for serializer in ("serpent", "json"):
            results = await self.call(lambda wq: [wq.register(*arguments) for _, arguments in cases], serializer)
            self.assertEqual([result["code"] for result in results], [code for code, _ in cases])
            self.assertTrue(all(result["message"] for result in results))

    async def test_only_registration_is_offered(self):
        await self.assertFailure(self.call(lambda wq: wq.login("anna", "x")), AttributeError)
        result = await self.call(lambda wq: wq._pyroInvoke("__class__", [], {}))
        self.assertEqual(result["code"], "unknown_command")
        self.assertIn("only object", await self.refusal(lambda wq: wq.register("anna", "x"), name="Pyro.Daemon"))

    async def test_marshal_is_refused(self):
        self.assertIn("serpent or json", await self.refusal(lambda wq: wq.register("anna", "x"), serializer="marshal"))

    async def test_a_batch_is_refused(self):
        def batch(proxy):
            calls = BatchProxy(proxy)
            calls.register("anna", "x")
            return list(calls())

        self.assertIn("batched", await self.refusal(batch))
        await self.player("anna")

    async def test_an_oversized_call_is_refused(self):
        self.assertIn("at most", await self.refusal(lambda wq: wq.register("anna", "x" * LARGEST_MESSAGE)))

    async def test_another_protocol_is_told_so_and_disconnected(self):
        wire = await self.connect(self.service.pyro.number)
        wire.transport.write(b"GET / HTTP/1.1\r\n\r\n")
        await wire.closed
        self.assertEqual(protocol.ReceivingMessage(wire.buffer[:HEADER_SIZE]).type, protocol.MSG_CONNECTFAIL)


def frame(kind, payload, serializer=JSON, flags=0, sequence=0):
    data = bytearray(protocol.SendingMessage(kind, 0, sequence, serializer, payload).data)
    data[8:10] = flags.to_bytes(2)  # SendingMessage would clear the compressed flag.
    return bytes(data)


def registration(nick):
    return json.dumps({"object": "wq", "method": "register", "params": [nick, "secret"], "kwargs": {}}).encode()


CONNECT = frame(protocol.MSG_CONNECT, b'{"handshake": "hello", "object": "wq"}')


class Messages(SynchronousTestCase):
    def setUp(self):
        self.world = World(self)

    def send(self, *chunks):
        self.transport = StringTransport()
        server = PyroProtocol(self.world.server.entrance, "127.0.0.1")
        server.makeConnection(self.transport)
        for chunk in chunks:
            server.dataReceived(chunk)

    def answers(self):
        data, messages = self.transport.value(), []
        while data:
            end = HEADER_SIZE + protocol.ReceivingMessage(data[:HEADER_SIZE]).data_size
            messages.append(protocol.ReceivingMessage(data[:HEADER_SIZE], data[HEADER_SIZE:end]))
            data = data[end:]
        return messages

    def assert_rejected(self, reason):
        self.assertIn(reason, bytes(self.answers()[-1].data))
        self.assertTrue(self.transport.disconnecting)

    def test_calls_are_answered_in_order_however_they_are_split(self):
        data = CONNECT + b"".join(frame(protocol.MSG_INVOKE, registration("anna"), sequence=n) for n in (1, 2))
        self.world.hashing.shut()
        self.send(*(bytes([byte]) for byte in data))
        self.world.hashing.open()
        results = [(message.seq, json.loads(bytes(message.data))["code"]) for message in self.answers()[1:]]
        self.assertEqual(results, [(1, "ok"), (2, "nick_taken")])

    def test_a_ping_is_answered(self):
        self.send(CONNECT, frame(protocol.MSG_PING, b"ping", serializer=42))
        self.assertEqual(bytes(self.answers()[-1].data), b"pong")

    def test_compressed_and_one_way_calls_never_run(self):
        call = registration("anna")
        for payload, flags in [(zlib.compress(call), protocol.FLAGS_COMPRESSED), (call, protocol.FLAGS_ONEWAY)]:
            self.send(CONNECT, frame(protocol.MSG_INVOKE, payload, flags=flags))
            self.assert_rejected(b"not accepted")
        self.world.player("anna")

    def test_a_call_before_the_handshake_is_refused(self):
        self.send(frame(protocol.MSG_INVOKE, registration("anna")))
        self.assert_rejected(b"not expected")

    def test_an_oversized_message_is_refused_on_its_header_alone(self):
        self.send(frame(protocol.MSG_CONNECT, b"x" * (LARGEST_MESSAGE + 1))[:HEADER_SIZE])
        self.assert_rejected(b"at most")

    def test_what_is_not_plain_data_is_refused(self):
        for payload in (
            b"",
            b"\xff",
            b"\0",
            b"len('x')",
            b"(" * 2000,
            b"-" * 4000 + b"1",
            b"9" * 400 + b"+1j",
            b"{[]}",
        ):
            self.send(CONNECT, frame(protocol.MSG_INVOKE, payload, SERPENT))
            self.assert_rejected(b"cannot be read")

    def test_half_a_surrogate_pair_is_a_bad_request(self):
        self.send(CONNECT, frame(protocol.MSG_INVOKE, rb"('wq', 'register', ('anna', '\ud800'), {})", SERPENT))
        self.assertEqual(serpent.loads(bytes(self.answers()[-1].data))["code"], "bad_request")

    @given(st.integers(0), st.integers(0, 255))
    def test_no_damaged_byte_makes_the_server_fail(self, position, byte):
        call = frame(protocol.MSG_INVOKE, b"('wq', 'register', ('anna', 'secret'), {})", SERPENT)
        data = bytearray(call)
        data[position % len(data)] = byte
        self.send(CONNECT, bytes(data))
        self.assertEqual(self.answers()[0].type, protocol.MSG_CONNECTOK)
        self.assertNotIn(b"internal_error", self.transport.value())
