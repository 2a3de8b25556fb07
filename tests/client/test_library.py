"""`wq.client` on real sockets, and its timing on a fake clock."""

import socket
import subprocess
import sys
from itertools import pairwise

from twisted.internet import reactor, tcp
from twisted.internet.endpoints import TCP4ServerEndpoint
from twisted.internet.protocol import Factory, Protocol
from twisted.internet.threads import deferToThread
from twisted.trial.unittest import SynchronousTestCase

from tests.client.seat import Cable
from tests.support.live import ENGLISH, LiveCase, pause
from tests.support.process import ROOT
from tests.support.typists import pass_time
from tests.support.world import World
from wq.client import Client, Connected, ConnectionDown, Disconnected, ServerError
from wq.domain.commands import Accept, Answer, Login, Ping, Resume, Score
from wq.domain.events import Challenged, Closing, DuelEnded, DuelStarted, FriendRemoved


async def next_event(client, kind):
    async for event in client:
        if isinstance(event, kind):
            return event
    raise AssertionError(f"no {kind.__name__} came")


class LibraryTests(LiveCase):
    def setUp(self):
        self.serve()

    def client(self, port=None, pyro_port=0, **options):
        client = Client(reactor, "127.0.0.1", port or self.port, pyro_port, **options)
        self.addCleanup(client.close)
        return client

    def dead_port(self):
        """Held, so that nothing else can listen on it."""
        held = socket.socket()
        self.addCleanup(held.close)
        held.bind(("127.0.0.1", 0))
        return held.getsockname()[1]

    async def anna_and_bob(self):
        anna, bob = self.client(), await self.player("bob")
        await anna.connect()
        await anna.register("anna", "secret")
        await anna.login("anna", "secret")
        await bob.ok("add_friend", nick="anna")
        return anna, bob

    async def raised(self, kind, awaitable):
        with self.assertRaises(kind) as caught:
            await awaitable
        return caught.exception

    async def test_registration_goes_over_pyro_and_is_refused_in_the_players_language(self):
        unconnected = self.client(pyro_port=self.service.pyro.number, language="it")
        await unconnected.register("anna", "secret")
        await (await self.json()).log_in("anna")
        refusal = await self.raised(ServerError, unconnected.register("anna", "other"))
        self.assertEqual(refusal.code, "nick_taken")
        self.assertIn("Il nick", str(refusal))

    async def test_registration_goes_over_tcp_when_pyro_cannot_be_reached(self):
        client = self.client(pyro_port=self.dead_port())
        await client.connect()
        await client.register("anna", "secret")
        self.assertEqual((await client.login("ANNA", "secret")).nick, "anna")

    async def test_connecting_to_nothing_or_to_something_else_fails_plainly(self):
        class Stranger(Protocol):
            def connectionMade(self):
                self.transport.write(b"hello\n<html>\n")

        listening = await TCP4ServerEndpoint(reactor, 0, interface="127.0.0.1").listen(Factory.forProtocol(Stranger))
        self.addCleanup(listening.stopListening)
        for port in self.dead_port(), listening.getHost().port:
            await self.raised(ConnectionDown, self.client(port).connect())

    async def test_a_request_that_cannot_be_sent_takes_no_other_ones_reply(self):
        anna, _ = await self.anna_and_bob()
        await self.raised(UnicodeError, anna.request(Login("\ud800", "x")))
        self.assertEqual((await anna.request(Score())).score, 0)

    async def challenges_seen(self, anna, bob):
        await bob.ok("challenge", nick="anna")
        await pause(0.4)  # Past the server's wait for a confirmation.
        await bob.ok("remove_friend", nick="anna")
        seen = []
        async for event in anna:
            seen += [event.from_] if isinstance(event, Challenged) else []
            if isinstance(event, FriendRemoved):
                break
        return seen

    async def test_a_challenge_comes_over_udp_and_is_confirmed(self):
        anna, bob = await self.anna_and_bob()
        players, over_tcp = self.service.server.players, []
        tell = players.tell
        self.patch(players, "tell", lambda nick, event: (over_tcp.append(type(event)), tell(nick, event)))
        self.assertEqual(await self.challenges_seen(anna, bob), ["bob"])
        self.assertNotIn(Challenged, over_tcp)

    async def test_a_challenge_that_comes_both_ways_is_seen_once(self):
        anna, bob = await self.anna_and_bob()
        self.patch(self.service.server.pushes, "heard", lambda *confirmation: None)
        self.assertEqual(await self.challenges_seen(anna, bob), ["bob"])

    async def test_a_duel_goes_on_after_a_lost_connection(self):
        anna, bob = await self.anna_and_bob()
        await bob.ok("challenge", nick="anna")
        await anna.request(Accept("bob"))
        first = await next_event(anna, DuelStarted)
        second = await anna.request(Answer(ENGLISH[first.word]))
        await bob.ok("leave")
        await bob.wire.close()
        for reader in reactor.getReaders():
            if isinstance(reader, tcp.Server):
                reader.abortConnection()
        await next_event(anna, Disconnected)
        await self.raised(ConnectionDown, anna.request(Ping()))
        self.assertEqual((await next_event(anna, Connected)).login.playing, "duel")
        back = await next_event(anna, DuelStarted)
        self.assertEqual((back.word, back.index, back.score), (second.word, 2, 2))
        last = await anna.request(Answer(ENGLISH[back.word]))
        await anna.request(Answer(ENGLISH[last.word]))
        self.assertEqual((await next_event(anna, DuelEnded)).winner, "anna")

    async def test_a_replaced_client_does_not_take_the_account_back(self):
        anna, _ = await self.anna_and_bob()
        other = self.client()
        await other.connect()
        await other.request(Resume(anna.token))
        self.assertEqual((await next_event(anna, Closing)).code, "replaced")
        self.assertIsNone((await next_event(anna, Connected)).login)
        self.assertEqual((await other.request(Score())).score, 0)

    async def test_closing_ends_the_events(self):
        client = self.client()
        await client.connect()
        await client.close()
        self.assertEqual([event async for event in client], [Connected(None)])

    async def test_the_example_bot_plays_duels_and_learns_from_them(self):
        ports = map(str, [self.port, self.service.pyro.number])
        command = [sys.executable, ROOT / "examples" / "duel_bot.py", "robot", "secret", "127.0.0.1", *ports]
        bot = subprocess.Popen(command, stdout=subprocess.PIPE)
        self.addCleanup(bot.communicate)
        self.addCleanup(bot.kill)
        self.assertIn(b"robot", await deferToThread(bot.stdout.readline))
        anna, right = await self.player("anna"), []
        await anna.ok("add_friend", nick="robot")
        for _ in range(2):
            await anna.ok("challenge", nick="robot")
            await anna.event("duel_started")
            await anna.ok("leave")
            right += [each["right"] for each in (await anna.event("duel_ended"))["players"] if each["nick"] == "robot"]
        self.assertEqual(right, [0, 3])


class TimingTests(SynchronousTestCase):
    def setUp(self):
        self.world, self.events = World(self), []
        self.cable = Cable(self.world)
        Client(self.cable, on_event=self.events.append).keep_connected()
        self.cable.pump()

    def test_retries_slow_down_to_a_limit_and_start_quick_again(self):
        self.cable.unplug()
        pass_time(self.world, 60)
        gaps = [later - earlier for earlier, later in pairwise(self.cable.attempts)]
        self.assertEqual(gaps[:4], sorted(gaps[:4]))
        self.assertTrue(gaps[0] < 0.5 and all(3.5 < gap < 7 for gap in gaps[5:]), gaps)
        self.cable.is_plugged = True
        while not isinstance(self.events[-1], Connected):
            pass_time(self.world, 1)
            self.cable.pump()
        self.cable.unplug()
        self.assertLess(self.events[-1].retry_seconds, 0.5)

    def test_a_server_that_goes_silent_is_given_up(self):
        pass_time(self.world, 31)
        self.cable.pump()
        self.assertIsInstance(self.events[-1], Disconnected)
