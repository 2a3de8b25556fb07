"""UDP, Pyro5, WebSocket and LANGAMES. How a stream is cut into reads must make no difference."""

import json
import os
from random import Random

from hypothesis import given
from hypothesis import strategies as st
from Pyro5 import protocol
from twisted.internet.task import Clock
from twisted.internet.testing import StringTransport
from twisted.trial.unittest import SynchronousTestCase
from websockets.frames import Opcode
from websockets.protocol import Protocol, Side

from tests.fuzz import examples
from tests.fuzz.inputs import ODD_NUMBERS, cuts, damaged, edited, edits, in_pieces, rarely_damaged, texts
from tests.support.world import World
from wq.domain.langames.hall import Hall
from wq.domain.langames.messages import LONGEST_MOVE
from wq.domain.langames.options import Options
from wq.protocols.langames import Relay
from wq.protocols.pyro import PyroProtocol
from wq.protocols.pyro_calls import JSON, SERPENT
from wq.protocols.udp import ChallengeDatagrams
from wq.protocols.web.pinger import Pinger
from wq.protocols.web.websocket import WebSocket

scalars = texts | st.sampled_from([*ODD_NUMBERS, None, False, "anna", "secret", "it", "\ud800", [], {}])
values = scalars | st.lists(scalars, max_size=2) | scalars.map(lambda value: {"__class__": value})


class Transport(StringTransport):
    def _checkState(self):
        """A real transport lets itself be paused and resumed while it closes."""

    def flush(self):
        pass

    def loseWriteConnection(self):
        self.loseConnection()


def answers(receiver, pieces):
    transport = Transport()
    receiver.makeConnection(transport)
    for piece in pieces:
        if not transport.disconnecting:
            receiver.dataReceived(piece)
    receiver.connectionLost(None)
    return transport.value()


class ServerCase(SynchronousTestCase):
    def setUp(self):
        self.patch(os, "fsync", lambda descriptor: None)
        self.world = World(self)
        self.anna, self.bob = self.world.friends("anna", "bob")


class Datagrams(ServerCase):
    hellos = st.fixed_dictionaries({"udp_token": values | st.just("TOKEN")}, optional={"ack": values})

    @examples(100)
    @given(rarely_damaged(hellos.map(lambda hello: json.dumps(hello).encode())) | st.binary())
    def test_no_datagram_is_answered_and_only_the_token_redirects_pushes(self, datagram):
        bob = self.bob = self.bob.resumed()
        sent, receiver = [], ChallengeDatagrams(self.world.server.pushes)
        self.world.server.pushes.send = lambda event, address: sent.append(address)
        receiver.datagramReceived(datagram.replace(b"TOKEN", bob.udp_token.encode()), ("127.0.0.1", 9))
        self.assertEqual(sent, [])
        self.anna.ok("challenge", nick="bob")
        self.world.clock.advance(1)
        bob.event("challenged")
        bob.ok("decline")
        self.assertTrue(b"TOKEN" in datagram or not sent)


def pyro_message(kind, payload, serializer):
    return bytes(protocol.SendingMessage(kind, 0, 1, serializer, payload).data)


def pyro_call(method, params, kwargs, serializer, edits):
    call = {"object": "wq", "method": method, "params": params, "kwargs": kwargs}
    payload = json.dumps(call) if serializer == JSON else ascii(tuple(call.values()))
    return pyro_message(protocol.MSG_INVOKE, edited(payload.encode(), edits), serializer)


pyro_calls = st.builds(
    pyro_call,
    st.just("register") | texts,
    st.lists(values, max_size=4) | st.lists(values, max_size=2).map(lambda more: ["carla", "x", *more]),
    st.dictionaries(st.sampled_from(["nick", "password", "code", "language", "self"]), values, max_size=2),
    st.sampled_from([JSON, SERPENT]),
    st.just([]) | edits,
)


class Pyro(ServerCase):
    connect = pyro_message(protocol.MSG_CONNECT, b'{"handshake":"hello","object":"wq"}', JSON)
    messages = pyro_calls | st.just(pyro_message(protocol.MSG_PING, b"ping", 42)) | damaged(pyro_calls)

    @examples(100)
    @given(rarely_damaged(st.just(connect)), st.lists(messages, max_size=3), cuts)
    def test_any_stream_gets_whole_messages_and_no_internal_error(self, connect, messages, positions):
        stream = connect + b"".join(messages)
        output = answers(PyroProtocol(self.world.server.entrance, "127.0.0.1"), in_pieces(stream, positions))
        self.assertEqual(self.flushLoggedErrors(), [])
        while output:
            size = 40 + protocol.ReceivingMessage(output[:40]).data_size
            self.assertLessEqual(size, len(output))
            output = output[size:]


def masked(opcode, payload, fin):
    """By hand, since the library would pick a mask at random, and refuse to break the rules."""
    size = bytes([0x80 | len(payload)]) if len(payload) < 126 else b"\xfe" + len(payload).to_bytes(2)
    return bytes([fin << 7 | opcode]) + size + bytes(4) + payload


class WebSocketFrames(ServerCase):
    ping = b'{"cmd":"ping"}'
    payloads = st.sampled_from([b"", ping, ping.ljust(126), ping.ljust(4096), b"x" * 4097, b"\x03\xe8", b"\xc3"])
    frames = st.just(masked(Opcode.TEXT, ping, True)) | st.builds(
        masked, st.sampled_from([*Opcode, 3]), payloads | st.binary(max_size=4), st.booleans()
    )

    def frames_answering(self, pieces):
        socket, client = WebSocket(self.world.server.entrance, Pinger(Clock()), "127.0.0.1"), Protocol(Side.CLIENT)
        client.receive_data(answers(socket, pieces))
        self.assertIsNone(client.parser_exc)
        # A pong may overtake replies.
        return [frame for frame in client.events_received() if frame.opcode is not Opcode.PONG]

    @examples(100)
    @given(st.lists(rarely_damaged(frames), max_size=6), cuts)
    def test_any_stream_gets_the_same_sound_frames_however_it_is_cut(self, frames, positions):
        stream = b"".join(frames)
        whole = self.frames_answering([stream])
        self.assertEqual(self.frames_answering(frames), whole)
        self.assertEqual(self.frames_answering(in_pieces(stream, positions)), whole)
        self.assertNotIn(Opcode.CLOSE, [frame.opcode for frame in whole[:-1]])


class LanGames(SynchronousTestCase):
    messages = st.sampled_from(
        [b"i$anna", b"$bob", b"f$", b"p$", b"e$", b"r$0", b"m$0move", b"m$1", b"s$0", b"s$1", b"s$2", b"x$0", b"x$1"]
    )
    lines = rarely_damaged(messages) | st.integers(-1, 2).map(lambda n: b"m$0" + b"x" * (LONGEST_MOVE + n))
    options = st.builds(
        Options,
        max_players=st.integers(1, 3),
        auto_start=st.booleans(),
        draw=st.booleans(),
        total_rounds=st.integers(0, 2),
    )

    def heard(self, options, script, positions):
        relay = Relay(Hall(options, Random(0)), Clock(), 0)
        clients = [relay.buildProtocol(None) for _ in range(3)]
        for client in clients:
            client.makeConnection(Transport())
        for number, line in script:
            for piece in in_pieces(line + b"\r\n", positions):
                clients[number].dataReceived(piece)
        for client in clients:
            client.connectionLost()
        self.assertFalse(relay.hall.tables or relay.connections)
        return [client.transport.value() for client in clients]

    @examples(100)
    @given(options, st.lists(st.tuples(st.integers(0, 2), lines), min_size=5, max_size=25), cuts)
    def test_any_lines_get_the_same_known_messages_however_they_are_cut(self, options, script, positions):
        outputs = self.heard(options, script, [])
        self.assertTrue(self.heard(options, script, positions) == outputs)
        for output in outputs:
            self.assertRegex(output, rb"\A(?:[cantblokz]\$[^\n]*\r\n)+\Z")
