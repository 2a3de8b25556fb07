import json
import socket
from random import Random

from twisted.internet import reactor
from twisted.internet.defer import Deferred, DeferredQueue
from twisted.internet.error import ConnectionAborted, ConnectionDone
from twisted.internet.protocol import Factory, Protocol

from tests.support.live import ClientCase, LiveCase, pause
from wq.protocols.transport import LARGEST_BACKLOG, BatchingPort

SMALL_BUFFER = 32 * 1024
PAYLOAD = Random(0).randbytes(LARGEST_BACKLOG // 2)


class Accepted(Protocol):
    def connectionMade(self):
        self.lost = Deferred()
        self.transport.getHandle().setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, SMALL_BUFFER)
        self.factory.accepted.put(self)

    def connectionLost(self, reason):
        self.lost.callback(reason.type)


class Batching(ClientCase):
    def setUp(self):
        self.factory = Factory.forProtocol(Accepted)
        self.factory.accepted = DeferredQueue()
        port = BatchingPort(reactor, "127.0.0.1", 0, self.factory)
        port.startListening()
        self.addCleanup(port.stopListening)
        self.port = port.getHost().port

    async def pair(self):
        client = await self.connect()
        client.transport.getHandle().setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, SMALL_BUFFER)
        server = await self.factory.accepted.get()
        self.addCleanup(lambda: server.transport.abortConnection() or server.lost)
        return client, server

    async def test_a_turn_s_writes_leave_together_and_in_order(self):
        client, server = await self.pair()
        server.transport.write(b"one ")
        server.transport.writeSequence([b"two ", b"three"])
        self.assertRaises(BlockingIOError, client.transport.getHandle().recv, 1)
        self.assertEqual(await client.until(b"one ") + client.buffer, b"one two three")

    async def test_later_writes_stay_behind_one_that_the_kernel_took_in_part(self):
        client, server = await self.pair()
        for start in range(0, len(PAYLOAD), len(PAYLOAD) // 4):
            server.transport.write(PAYLOAD[start : start + len(PAYLOAD) // 4])
            await pause(0)
        self.assertTrue(await client.until(PAYLOAD[-16:]) == PAYLOAD)
        server.transport.write(b"and more")
        self.assertEqual(await client.until(b"more"), b"and more")

    async def test_closing_delivers_all_that_is_queued_to_a_late_reader(self):
        client, server = await self.pair()
        client.transport.pauseProducing()
        server.transport.write(PAYLOAD)
        await pause(0.01)
        server.transport.write(b"goodbye")
        server.transport.loseConnection()
        await pause(0.01)
        self.assertNoResult(server.lost)
        client.transport.resumeProducing()
        await client.closed
        self.assertTrue(client.buffer == PAYLOAD + b"goodbye")
        self.assertIs(await server.lost, ConnectionDone)

    async def test_a_peer_that_does_not_read_is_dropped_and_others_are_served(self):
        (deaf, to_deaf), (client, server) = await self.pair(), await self.pair()
        deaf.transport.pauseProducing()
        for _ in range(6):
            to_deaf.transport.write(PAYLOAD)
            server.transport.write(b"still here")
            await client.until(b"still here")
        self.assertIs(await to_deaf.lost, ConnectionAborted)

    async def test_a_dead_connection_spoils_no_other_write_of_the_turn(self):
        (gone, to_gone), (client, server) = await self.pair(), await self.pair()
        to_gone.transport.pauseProducing()
        await gone.close()
        for _ in range(3):
            to_gone.transport.write(b"anyone there?")
            server.transport.write(b"hello")
            self.assertEqual(await client.until(b"hello"), b"hello")
        await to_gone.lost


class LinePort(LiveCase):
    async def test_a_script_that_closes_its_end_gets_every_reply(self):
        self.serve()
        wire = await self.connect()
        wire.transport.write(b"register anna secret\nlogin anna secret\n" + b"ping\n" * 10_000 + b"score\n")
        wire.transport.loseWriteConnection()
        await wire.closed
        self.assertEqual(wire.buffer.count(b"pong\r\n"), 10_000)
        self.assertIn(b"Your score: 0", wire.buffer.splitlines()[-1])
        await (await self.json()).log_in("anna")

    async def test_a_flood_is_paced_while_another_player_is_served(self):
        self.serve(commands_per_second=50)
        flooder, other = await self.json(), await self.json()
        flooder.wire.transport.write(b"".join(b'{"cmd":"ping","id":%d}\n' % number for number in range(2000)))
        flooder.wire.transport.loseWriteConnection()
        await other.ok("ping")
        await flooder.wire.closed
        replies = [json.loads(line) for line in flooder.wire.buffer.splitlines()]
        self.assertEqual([reply["id"] for reply in replies], list(range(2000)))
        self.assertEqual({reply.get("code") for reply in replies}, {None, "rate_limited"})
