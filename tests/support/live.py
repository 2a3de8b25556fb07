"""The whole MultiService in this process, on free loopback ports."""

import json

from twisted.internet import reactor
from twisted.internet.defer import Deferred, DeferredQueue
from twisted.internet.endpoints import TCP4ClientEndpoint, connectProtocol
from twisted.internet.protocol import Protocol
from twisted.internet.task import deferLater
from twisted.trial.unittest import TestCase

from tests.support.world import WORDS, temporary_folder
from wq.settings import Settings
from wq.tap import WordQuizzle

FREE_PORTS = {"port": 0, "pyro_port": 0, "http_port": 0, "langames_port": 0}
ENGLISH = {entry.word: entry.translations[0] for entry in WORDS}


def write_words(folder):
    path = folder / "words.csv"
    path.write_text("".join(",".join([entry.word, *entry.translations]) + "\n" for entry in WORDS))
    return path


def pause(seconds):
    return deferLater(reactor, seconds)


class Wire(Protocol):
    """A client that can wait for what it expects."""

    def __init__(self):
        self.buffer = b""
        self.closed = Deferred()
        self._news = DeferredQueue()

    def dataReceived(self, data):
        self.buffer += data
        self._news.put(None)

    def connectionLost(self, reason):
        self.closed.callback(None)
        self._news.put(None)

    async def until(self, marker):
        """Takes everything up to and including `marker`."""
        while marker not in self.buffer:
            assert not self.closed.called, f"closed while waiting for {marker!r} in {self.buffer!r}"
            await self._news.get()
        before, _, self.buffer = self.buffer.partition(marker)
        return before + marker

    def close(self):
        self.transport.abortConnection()
        return self.closed


class JsonClient:
    nick = token = udp_token = None

    def __init__(self, wire):
        self.wire = wire
        self.events = []

    def send(self, cmd, **arguments):
        self.wire.transport.write(json.dumps({"cmd": cmd, **arguments}).encode() + b"\n")

    async def read(self):
        return json.loads(await self.wire.until(b"\n"))

    async def reply(self):
        while (message := await self.read())["type"] not in ("ok", "error"):
            self.events.append(message)
        return message

    async def ask(self, cmd, **arguments):
        self.send(cmd, **arguments)
        return await self.reply()

    async def ok(self, cmd, **arguments):
        reply = await self.ask(cmd, **arguments)
        assert reply.pop("type") == "ok", reply
        return reply

    async def event(self, *kinds):
        """Takes the oldest event of these kinds, waiting for one if need be."""
        while not (found := [event for event in self.events if event["type"] in kinds]):
            self.events.append(await self.read())
        self.events.remove(found[0])
        return found[0]

    async def log_in(self, nick, password="secret"):
        reply = await self.ok("login", nick=nick, password=password)
        self.nick, self.token, self.udp_token = reply["nick"], reply["token"], reply["udp_token"]


class ClientCase(TestCase):
    """Clients for the line port `self.port`."""

    timeout = 60

    async def connect(self, port=None):
        wire = await connectProtocol(TCP4ClientEndpoint(reactor, "127.0.0.1", port or self.port), Wire())
        self.addCleanup(wire.close)
        return wire

    async def json(self, port=None):
        wire = await self.connect(port)
        await wire.until(b"\n")
        return JsonClient(wire)

    async def player(self, nick, port=None):
        client = await self.json(port)
        await client.ok("register", nick=nick, password="secret")
        await client.log_in(nick)
        return client

    async def friends(self, *nicks):
        clients = [await self.player(nick) for nick in nicks]
        for position, client in enumerate(clients):
            for other in clients[:position]:
                await client.ok("add_friend", nick=other.nick)
        return clients


class LiveCase(ClientCase):
    def serve(self, **settings):
        """Three words from `WORDS`, no translator and no pacing, unless `settings` say otherwise."""
        folder = temporary_folder(self)
        defaults = {
            **FREE_PORTS,
            "data_dir": str(folder / "data"),
            "dictionary": str(write_words(folder)),
            "translator_url": "off",
            "words": 3,
            "commands_per_second": 0,
            "drain_seconds": 0,
        }
        self.service = service = WordQuizzle(Settings(**defaults | settings), reactor)
        service.startService()
        self.addCleanup(self._stop, service)
        self.port = service.line.number
        return service

    async def _stop(self, service):
        if service.running:
            await service.stopService()
        await pause(0.01)  # For the server's end of each connection to close.
