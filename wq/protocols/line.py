"""The TCP port: lines in order, spoken as text or as JSON according to the first."""

from typing import Any

from twisted.internet.interfaces import IHalfCloseableProtocol
from twisted.internet.protocol import Factory, connectionDone
from twisted.protocols.basic import LineReceiver
from twisted.python.failure import Failure
from zope.interface import implementer

from wq.catalogue import say
from wq.domain.refusal import Refusal
from wq.protocols.json_dialogue import JsonDialogue
from wq.protocols.telnet import IAC, TelnetFilter
from wq.protocols.text_dialogue import TextDialogue
from wq.services.session import Entrance

LONGEST_LINE = 4096

_GREETING = say("en", "text.greeting").encode() + b"\r\n"
_LARGEST_QUEUE = 4 * LONGEST_LINE


@implementer(IHalfCloseableProtocol)
class LineProtocol(LineReceiver):
    delimiter = b"\n"
    MAX_LENGTH = LONGEST_LINE + len(b"\r")
    transport: Any

    def __init__(self, entrance: Entrance) -> None:
        self._entrance = entrance
        self._dialogue: JsonDialogue | TextDialogue | None = None
        self._telnet: TelnetFilter | None = None
        self._is_reading = True
        self._input_ended = self._skipped_cr = False

    @property
    def is_known(self) -> bool:
        return self._dialogue is not None and bool(self._dialogue.session.nick)

    def time_out(self) -> None:
        (self._dialogue or self._begin(b"")).session.time_out()

    def connectionMade(self) -> None:
        self.transport.write(_GREETING)

    def dataReceived(self, data: bytes) -> None:
        if self._telnet is not None or IAC in data or 0 in data:
            data = self._without_telnet(data)
        elif self._dialogue is not None and not (self._buffer or self.paused) and self.line_mode:
            line, line_end, rest = data.partition(b"\n")
            if line_end and not rest and len(line) <= LONGEST_LINE:  # Nearly every read is just that.
                self._dialogue.receive(line)
                return
        while data := LineReceiver.dataReceived(self, data):
            pass  # What follows a line that was too long comes back, to be read again.
        if self.paused and len(self._buffer) > _LARGEST_QUEUE:
            self._is_reading = False
            self.transport.pauseProducing()

    def lineReceived(self, line: bytes) -> None:
        dialogue = self._dialogue or self._begin(line)
        if len(line) > LONGEST_LINE and not line.endswith(b"\r"):
            self._refuse_long(dialogue)
        else:
            dialogue.receive(line)

    def lineLengthExceeded(self, line: bytes) -> bytes:
        self._refuse_long(self._dialogue or self._begin(line))
        self.setRawMode()
        return line

    def rawDataReceived(self, data: bytes) -> None:
        """Skips the rest of a line that is too long."""
        self._skipped_cr = data.endswith(b"\r") and self.delimiter not in data
        _, line_end, rest = data.partition(self.delimiter)
        if line_end:
            self.setLineMode(rest)

    def hold(self, held: bool) -> None:
        """The socket is still read meanwhile, up to a point, which spares two system calls a command."""
        self.paused = held or self.transport.disconnecting
        if self.paused or self._busyReceiving:
            return
        if self._buffer:
            self.dataReceived(b"")
        if self._input_ended and not self.paused:
            (self._dialogue or self).close()
        elif not self._is_reading and len(self._buffer) <= _LARGEST_QUEUE:
            self._is_reading = True
            self.transport.resumeProducing()

    def close(self) -> None:
        self.paused = True
        self.transport.loseConnection()

    def readConnectionLost(self) -> None:
        """A script that pipes its commands in and closes its end still gets all the replies."""
        self._input_ended = True
        if not self.paused:
            (self._dialogue or self).close()

    def writeConnectionLost(self) -> None:
        self.close()

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        self.clearLineBuffer()
        if self._dialogue is not None:
            self._dialogue.session.lost()

    def _begin(self, first_line: bytes) -> JsonDialogue | TextDialogue:
        address = self.transport.getPeer().host
        if first_line.startswith(b"{"):
            self._dialogue = JsonDialogue(self._entrance, self, self.transport.write, address, ending=b"\n")
        else:
            self._dialogue = TextDialogue(self._entrance, self, self.transport.write, address)
            self._answer_telnet()
        return self._dialogue

    def _refuse_long(self, dialogue: JsonDialogue | TextDialogue) -> None:
        dialogue.refuse(Refusal("bad_request", "too_long", most=LONGEST_LINE))

    def _without_telnet(self, data: bytes) -> bytes:
        self._telnet = self._telnet or TelnetFilter()
        text = self._telnet.feed(data)
        self._answer_telnet()
        if text.startswith(b"\0") and (self._buffer.endswith(b"\r") if self._buffer else self._skipped_cr):
            text = b"\n" + text[1:]
        return text.replace(b"\r\0", b"\r\n")

    def _answer_telnet(self) -> None:
        if self._telnet and self._telnet.answers and isinstance(self._dialogue, TextDialogue):
            self.transport.write(self._telnet.take_answers())


class LineFactory(Factory):
    noisy = False

    def __init__(self, entrance: Entrance) -> None:
        self._entrance = entrance

    def buildProtocol(self, addr: object) -> LineProtocol:
        return LineProtocol(self._entrance)
