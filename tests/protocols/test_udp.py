import json

from twisted.internet import reactor
from twisted.internet.defer import DeferredQueue
from twisted.internet.protocol import DatagramProtocol

from tests.support.live import LiveCase, pause
from wq.services.pushes import CONFIRMATION_SECONDS


class Inbox(DatagramProtocol):
    noisy = False

    def __init__(self, server_port):
        self.server = ("127.0.0.1", server_port)
        self.pushes = DeferredQueue()

    def datagramReceived(self, datagram, address):
        self.pushes.put(json.loads(datagram))

    def send(self, **message):
        self.transport.write(json.dumps(message).encode(), self.server)


class Pushes(LiveCase):
    async def setUp(self):
        self.serve()
        self.anna, self.bob = await self.friends("anna", "bob")

    def inbox(self):
        inbox = Inbox(self.port)
        self.addCleanup(reactor.listenUDP(0, inbox, "127.0.0.1").stopListening)
        return inbox

    async def listening(self, token):
        inbox = self.inbox()
        inbox.send(udp_token=token)
        await self.bob.ok("ping")
        return inbox

    async def challenge(self):
        return (await self.anna.ok("challenge", nick="bob"))["challenge"]

    async def seen_over_tcp(self):
        await self.bob.ok("ping")
        return [event["challenge"] for event in self.bob.events if event["type"] == "challenged"]

    async def test_with_no_address_the_challenge_comes_over_tcp_at_once(self):
        challenge = await self.challenge()
        self.assertEqual(await self.seen_over_tcp(), [challenge])

    async def test_a_confirmed_push_is_not_repeated_over_tcp(self):
        inbox = await self.listening(self.bob.udp_token)
        challenge = await self.challenge()
        push = await inbox.pushes.get()
        inbox.send(udp_token=self.bob.udp_token, ack=challenge)
        self.assertEqual((push["type"], push["challenge"], push["from"]), ("challenged", challenge, "anna"))
        await pause(CONFIRMATION_SECONDS + 0.1)
        self.assertEqual(await self.seen_over_tcp(), [])
        self.assertEqual(inbox.pushes.pending, [])
        await self.bob.ok("accept", nick="anna")

    async def test_a_push_without_the_right_confirmation_comes_over_tcp_as_well(self):
        inbox = await self.listening(self.bob.udp_token)
        challenge = await self.challenge()
        push = await inbox.pushes.get()
        inbox.send(udp_token=self.bob.udp_token, ack=challenge + 1)
        inbox.send(udp_token=self.anna.udp_token, ack=challenge)
        self.assertEqual(await self.bob.event("challenged"), push)

    async def test_an_address_that_has_closed_falls_back_too(self):
        inbox = await self.listening(self.bob.udp_token)
        await inbox.transport.stopListening()
        challenge = await self.challenge()
        self.assertEqual((await self.bob.event("challenged"))["challenge"], challenge)

    async def test_the_push_goes_to_the_latest_address(self):
        old, new = await self.listening(self.bob.udp_token), await self.listening(self.bob.udp_token)
        challenge = await self.challenge()
        self.assertEqual((await new.pushes.get())["challenge"], challenge)
        self.assertEqual(old.pushes.pending, [])

    async def test_a_datagram_without_a_valid_token_gets_no_answer(self):
        ended = self.bob.udp_token
        await self.bob.ok("logout")
        await self.bob.log_in("bob")
        inbox, stranger = await self.listening(self.bob.udp_token), self.inbox()
        for token in ("", "guess", ended, self.bob.token, None, [self.bob.udp_token]):
            stranger.send(udp_token=token)
        for junk in (b"", b"\xff\xfe", b"{}", b"[" * 500, b'{"udp_token":"\xe8"}', b"x" * 9000):
            stranger.transport.write(junk, stranger.server)
        await self.bob.ok("ping")
        challenge = await self.challenge()
        self.assertEqual((await inbox.pushes.get())["challenge"], challenge)
        self.assertEqual(stranger.pushes.pending, [])

    async def test_the_udp_token_opens_nothing_else(self):
        other = await self.json()
        self.assertEqual((await other.ask("resume", token=self.bob.udp_token))["code"], "bad_token")
