"""`wq play` with no terminal, on the real client library, joined to a `World` in memory."""

from twisted.internet.address import IPv4Address
from twisted.internet.error import CannotListenError, ConnectionDone, ConnectionRefusedError
from twisted.internet.interfaces import IReactorPluggableNameResolver
from twisted.internet.testing import StringTransport
from twisted.python.failure import Failure
from twisted.trial.unittest import SynchronousTestCase
from zope.interface import implementer

from tests.support.typists import pass_time
from tests.support.world import WORDS, Peer, World
from wq.client import Client
from wq.client.terminal.app import App
from wq.client.terminal.views.frame import draw


class _Transport(StringTransport):
    def setTcpNoDelay(self, enabled):
        pass


@implementer(IReactorPluggableNameResolver)
class Cable:
    """As much of a reactor as a client needs, with no UDP. Bytes move on `pump`, and `attempts` are times."""

    def __init__(self, world):
        self.world, self.nameResolver = world, self
        self.seconds, self.callLater = world.clock.seconds, world.clock.callLater
        self.is_plugged = True
        self.attempts = []
        self._peer = None

    def resolveHostName(self, receiver, host, portNumber=0, **_):
        receiver.resolutionBegan(None)
        receiver.addressResolved(IPv4Address("TCP", host, portNumber))
        receiver.resolutionComplete()

    def connectTCP(self, host, port, factory, timeout, bindAddress):
        self.attempts.append(self.seconds())
        if not self.is_plugged:
            factory.clientConnectionFailed(None, Failure(ConnectionRefusedError()))
            return
        self._peer, self._transport = Peer(self.world, host), _Transport()
        self._protocol = factory.buildProtocol(None)
        self._protocol.makeConnection(self._transport)
        self._protocol.dataReceived(self._peer.greeting)

    def listenUDP(self, port, protocol, interface):
        raise CannotListenError(interface, port, None)

    def pump(self):
        while self._peer:
            sent = self._transport.value()
            self._transport.clear()
            self._peer.write(sent)
            self._protocol.dataReceived(received := self._peer.received())
            if self._peer.is_closed or self._transport.disconnecting:
                self._cut()
            elif not (sent or received):
                return

    def time_out(self):
        self._peer.protocol.time_out()

    def unplug(self):
        self.is_plugged = False
        self._cut()

    def _cut(self):
        peer, self._peer = self._peer, None
        if peer:
            peer.drop()
            self._protocol.connectionLost(Failure(ConnectionDone()))


class Seat:
    def __init__(self, world, language="en", token=None, account=None, is_plugged=True):
        self.world, self.cable, self.has_quit = world, Cable(world), False
        self.cable.is_plugged = is_plugged
        self.client = Client(self.cable, pyro_port=0, language=language)
        self.client.token = token
        self.app = App(world.clock, self.client, lambda: None, lambda: setattr(self, "has_quit", True), account)
        self.client.keep_connected()
        self.cable.pump()

    def press(self, *keys):
        for key in keys:
            self.cable.pump()
            self.app.key(key)
        self.cable.pump()

    def enter(self, *lines):
        for line in lines:
            self.press(*line, "enter")

    def sign_up(self, nick):
        self.press("f2")
        self.enter(nick, "secret", "secret")
        return self

    def wait(self, seconds):
        for _ in range(round(seconds * 10)):
            self.cable.pump()
            pass_time(self.world, 0.1)
        self.cable.pump()

    def plug_in(self):
        self.cable.is_plugged = True
        while not self.app.is_connected:
            self.wait(0.1)

    def picture(self, rows=24, columns=80):
        self.cable.pump()
        return draw(self.app, rows, columns)

    def look(self, rows=24, columns=80):
        grid = [[" "] * columns for _ in range(rows)]
        for row, column, text, _ in self.picture(rows, columns).runs:
            assert row >= 0 and column >= 0 and column + len(text) <= columns, (row, column, text)
            grid[row][column : column + len(text)] = text
        return "\n".join("".join(line).rstrip() for line in grid)

    def styled(self, style):
        return [text for _, _, text, each in self.picture().runs if each == style]


class SeatCase(SynchronousTestCase):
    """anna is at home, and her friend bob is online."""

    entries = WORDS

    def setUp(self):
        self.world = World(self, self.entries)
        self.anna, self.bob = Seat(self.world).sign_up("anna"), self.world.player("bob")
        self.bob.ok("add_friend", nick="anna")
        self.anna.cable.pump()

    def sees(self, pattern, seat=None, size=(24, 80)):
        self.assertRegex((seat or self.anna).look(*size), pattern)

    def sees_no(self, text, seat=None):
        self.assertNotIn(text, (seat or self.anna).look())
