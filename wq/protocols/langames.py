"""The LANGAMES port: lines to a hall of tables, and its mail back out."""

from typing import Any

from twisted.internet.interfaces import IDelayedCall, IHalfCloseableProtocol, IReactorTime
from twisted.internet.protocol import Factory, connectionDone
from twisted.protocols.basic import LineReceiver
from twisted.python.failure import Failure
from zope.interface import implementer

from wq.domain.langames import messages
from wq.domain.langames.hall import Hall, Mail

BURST_SECONDS = 2
"""A connection may send this many seconds' worth of commands at once."""

BYTES_PER_COMMAND = 4096
"""A long line counts as several commands, or one player's big moves could bury a slow reader and have it dropped."""


@implementer(IHalfCloseableProtocol)
class RelayProtocol(LineReceiver):
    """A flood is read slowly, not refused: a client that ignores refusals would lose moves without knowing."""

    delimiter = b"\n"
    MAX_LENGTH = messages.LONGEST_MESSAGE + len(b"\r")
    transport: Any

    def __init__(self, relay: "Relay") -> None:
        self._relay = relay
        self._owed_seconds = self._charged_at = 0.0
        self._rest: IDelayedCall | None = None

    @property
    def is_known(self) -> bool:
        return self._relay.hall.is_seated(self)

    def connectionMade(self) -> None:
        self._relay.connections.add(self)
        self._relay.deliver([([self], messages.CONNECTED)])

    def dataReceived(self, data: bytes) -> None:
        while data := LineReceiver.dataReceived(self, data):
            pass  # What follows a line that was too long comes back, to be read again.

    def lineReceived(self, line: bytes) -> None:
        relay = self._relay
        relay.deliver(relay.hall.receive(self, line.removesuffix(b"\r")))
        self._charge(line)

    def lineLengthExceeded(self, line: bytes) -> bytes:
        self._relay.deliver([([self], messages.refusal("too_long"))])
        self.setRawMode()
        return line

    def rawDataReceived(self, data: bytes) -> None:
        """Skips the rest of a line that is too long."""
        skipped, line_end, rest = data.partition(self.delimiter)
        self._charge(skipped)
        if line_end:
            self.setLineMode(rest)

    def close(self) -> None:
        """What was already written is still delivered."""
        self._withdraw()
        self.transport.loseConnection()

    def readConnectionLost(self) -> None:
        self.close()

    def writeConnectionLost(self) -> None:
        self.close()

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        self._withdraw()

    def _withdraw(self) -> None:
        if self._rest is not None and self._rest.active():
            self._rest.cancel()
        self._relay.connections.discard(self)
        self._relay.deliver(self._relay.hall.leave(self))

    def _charge(self, received: bytes) -> None:
        clock, rate = self._relay.clock, self._relay.commands_per_second
        if not rate:
            return
        now = clock.seconds()
        elapsed = max(0.0, now - self._charged_at)  # The wall clock can be set back.
        self._owed_seconds = max(0.0, self._owed_seconds - elapsed) + max(1.0, len(received) / BYTES_PER_COMMAND) / rate
        self._charged_at = now
        if self._owed_seconds > BURST_SECONDS:
            self.pauseProducing()
            self._rest = clock.callLater(self._owed_seconds - BURST_SECONDS, self.resumeProducing)


class Relay(Factory):
    """With `commands_per_second` at 0 nothing is paced."""

    noisy = False

    def __init__(self, hall: Hall[RelayProtocol], clock: IReactorTime, commands_per_second: float) -> None:
        self.hall, self.clock, self.commands_per_second = hall, clock, commands_per_second
        self.connections: set[RelayProtocol] = set()

    def buildProtocol(self, addr: object) -> RelayProtocol:
        return RelayProtocol(self)

    def deliver(self, mail: Mail[RelayProtocol]) -> None:
        for recipients, message in mail:
            line = message + messages.LINE_END
            for recipient in recipients:
                if recipient in self.connections:
                    recipient.transport.write(line)

    def stopFactory(self) -> None:
        """All leave at once, so that nobody is handed a turn in a game that is ending."""
        leaving, self.connections = self.connections, set()
        for connection in leaving:
            connection.close()
