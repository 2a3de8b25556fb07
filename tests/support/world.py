"""The real services, line protocol and store, on a fake clock and without sockets or threads."""

import json
import tempfile
from pathlib import Path
from random import Random

import argon2
from twisted.internet.address import IPv4Address
from twisted.internet.defer import Deferred, execute
from twisted.internet.task import Clock
from twisted.internet.testing import StringTransport
from twisted.trial.unittest import SynchronousTestCase

from wq.domain.words import Entry, WordList
from wq.protocols.line import LineFactory
from wq.services.chores import Chores
from wq.services.passwords import Passwords
from wq.services.server import Adapters, Server
from wq.services.store.folder import DataFolder
from wq.services.store.json_store import JsonStore
from wq.services.translation import Translator
from wq.settings import Settings

WORDS = [Entry("bottiglia", ("bottle",)), Entry("quarantadue", ("forty-two",)), Entry("rete", ("net", "network"))]
CHEAP_HASHER = argon2.PasswordHasher(time_cost=1, memory_cost=8, parallelism=1)
EPOCH = 1_800_000_000


def temporary_folder(case):
    folder = tempfile.TemporaryDirectory(prefix="wq-test-")
    case.addCleanup(folder.cleanup)
    return Path(folder.name)


def now(awaitable):
    """The result of a coroutine that has nothing to wait for."""
    return SynchronousTestCase().successResultOf(Deferred.fromCoroutine(awaitable))


class Gate:
    """An `Offload` that works at once while open, and otherwise when it is opened."""

    def __init__(self):
        self._waiting = None

    def __call__(self, work, *args):
        if self._waiting is None:
            return execute(work, *args)
        self._waiting.append(Deferred().addCallback(lambda _: work(*args)))
        return self._waiting[-1]

    def shut(self):
        self._waiting = []

    def open(self):
        waiting, self._waiting = self._waiting, None
        for deferred in waiting:
            deferred.callback(None)


class World:
    """`ask` stands in for the translation service. Shut `disk` or `hashing` to keep that work waiting."""

    def __init__(self, case, entries=WORDS, ask=None, seed=0, **settings):
        self.clock = Clock()
        self.clock.advance(EPOCH)
        self.folder = temporary_folder(case)
        self.disk, self.hashing = Gate(), Gate()
        self.entries = {entry.word: entry for entry in entries}
        self.settings = Settings(**{"words": 3, "commands_per_second": 0, **settings})
        self._ask, self._random = ask, Random(seed)
        self._start()
        case.addCleanup(self.stop)

    def _start(self):
        self.store = JsonStore(DataFolder(self.folder), self.disk, self.disk)
        translator = Translator(self.clock, self.store, self._ask) if self._ask else None
        passwords, words = Passwords(self.hashing, CHEAP_HASHER), WordList(self.entries.values())
        self.server = Server(
            self.settings,
            Adapters(
                self.clock,
                self._random,
                self.store,
                words,
                passwords,
                Chores(execute),
                translator,
                lambda: "http://wq.test/",
            ),
        )

    def stop(self):
        self.server.stop()
        Deferred.fromCoroutine(self.store.close())

    def restart(self):
        self.stop()
        self._start()

    def json(self, address="127.0.0.1"):
        return JsonPeer(self, address)

    def text(self, address="127.0.0.1"):
        return TextPeer(self, address)

    def player(self, nick):
        """Registered, with the password "secret", and logged in."""
        peer = self.json()
        peer.ok("register", nick=nick, password="secret")
        peer.log_in(nick)
        return peer

    def friends(self, *nicks):
        """Players who are all friends of each other, with no event unread."""
        peers = [self.player(nick) for nick in nicks]
        for position, peer in enumerate(peers):
            for other in peers[:position]:
                peer.ok("add_friend", nick=other.nick)
        for peer in peers:
            peer.events()
        return peers

    def duel(self, first, second, **selection):
        first.ok("challenge", nick=second.nick, **selection)
        second.ok("accept", nick=first.nick)

    def right(self, word):
        return self.entries[word].translations[0]


class _Transport(StringTransport):
    disconnecting = False

    def _checkState(self):
        """A real transport lets itself be paused and resumed while it closes."""


class Peer:
    def __init__(self, world, address):
        self.world = world
        self.transport = _Transport(peerAddress=IPv4Address("TCP", address, 50000))
        self.protocol = LineFactory(world.server.entrance).buildProtocol(None)
        self.protocol.makeConnection(self.transport)
        self.greeting = self.received()

    @property
    def is_closed(self):
        return self.transport.disconnecting

    def write(self, data):
        self.protocol.dataReceived(data)

    def received(self):
        data = self.transport.value()
        self.transport.clear()
        return data

    def drop(self):
        self.transport.disconnecting = True
        self.protocol.connectionLost()


class TextPeer(Peer):
    def say(self, line):
        """Everything printed since the last look."""
        self.write(line.encode() + b"\r\n")
        return self.screen()

    def screen(self):
        return self.received().decode(errors="replace").replace("\r\n", "\n")


class JsonPeer(Peer):
    """`word` follows the duel."""

    nick = token = udp_token = word = None

    def __init__(self, world, address):
        super().__init__(world, address)
        self._replies, self._events = [], []

    def send(self, cmd, **arguments):
        self.write(json.dumps({"cmd": cmd, **arguments}).encode() + b"\n")

    def replies(self):
        self._read()
        replies, self._replies = self._replies, []
        return replies

    def ask(self, cmd, **arguments):
        self.send(cmd, **arguments)
        [reply] = self.replies()
        return reply

    def ok(self, cmd, **arguments):
        reply = self.ask(cmd, **arguments)
        assert reply.pop("type") == "ok", reply
        return reply

    def error(self, cmd, **arguments):
        """The code of the refusal."""
        reply = self.ask(cmd, **arguments)
        assert reply["type"] == "error" and reply["message"], reply
        return reply["code"]

    def events(self, kind=None):
        """Takes the unread events of one kind, or all."""
        self._read()
        taken = [event for event in self._events if kind in (None, event["type"])]
        self._events = [event for event in self._events if kind not in (None, event["type"])]
        return taken

    def event(self, kind):
        [event] = self.events(kind)
        return event

    def log_in(self, nick, password="secret"):
        return self._admitted(self.ok("login", nick=nick, password=password))

    def resumed(self):
        """A new connection that has taken this one's place."""
        peer = self.world.json()
        peer._admitted(peer.ok("resume", token=self.token))
        return peer

    def answer(self, *marks):
        """Answer a word for each mark, rightly or not. Returns the last reply."""
        for is_right in marks:
            self._read()
            reply = self.ok("answer", text=self.world.right(self.word) if is_right else "no idea")
        return reply

    def _admitted(self, reply):
        self.nick, self.token, self.udp_token = reply["nick"], reply["token"], reply["udp_token"]
        return reply

    def _read(self):
        for line in self.received().splitlines():
            message = json.loads(line)
            if message["type"] in ("ok", "duel_started"):
                self.word = message.get("word", self.word)
            (self._replies if message["type"] in ("ok", "error") else self._events).append(message)
