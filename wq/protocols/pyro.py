"""Registration for a stock Pyro5 `Proxy`.

Pyro's own daemon lets one silent client stall it, and inflates or unmarshals whatever it is sent. This
frames the same messages on the reactor and understands only a handshake, a ping and a plain call.
"""

from typing import Any

from Pyro5 import errors, protocol
from twisted.internet.protocol import Factory, Protocol, connectionDone
from twisted.python.failure import Failure

from wq.catalogue import explain
from wq.domain.events import Event
from wq.domain.refusal import Refusal
from wq.domain.replies import Reply
from wq.protocols.pyro_calls import JSON, SERPENT, BadMessage, dumps, invoked, welcome
from wq.services.session import Entrance, Session

LARGEST_MESSAGE = 4096

_HEADER_SIZE = 40


class PyroProtocol(Protocol):
    transport: Any

    def __init__(self, entrance: Entrance, address: str) -> None:
        self._session = Session(entrance, self, address)
        self._buffer = b""
        self._is_greeted = self._is_held = self._is_receiving = False

    def dataReceived(self, data: bytes) -> None:
        self._buffer += data
        self._is_receiving = True
        while not self._is_held and not self.transport.disconnecting and self._take_message():
            pass
        self._is_receiving = False

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        self._session.lost()

    def reply(self, outcome: Reply | Refusal, tag: Any) -> None:
        result = {"code": "ok"}
        if isinstance(outcome, Refusal):
            result = {"code": outcome.code, "message": explain(self._session.language, outcome)}
        self._send(protocol.MSG_RESULT, tag, result)

    def tell(self, event: Event) -> None:
        """Nobody logs in here, so there are no events."""

    def hold(self, held: bool) -> None:
        self._is_held = held
        if held:
            self.transport.pauseProducing()
        else:
            self.transport.resumeProducing()
            if not self._is_receiving:
                self.dataReceived(b"")

    def close(self) -> None:
        self.transport.loseConnection()

    def _take_message(self) -> bool:
        message = None
        try:
            if len(self._buffer) >= len(b"PYRO"):
                protocol.ReceivingMessage.validate(self._buffer[:_HEADER_SIZE])
            if len(self._buffer) < _HEADER_SIZE:
                return False
            message = protocol.ReceivingMessage(self._buffer[:_HEADER_SIZE])
            _check_header(message)
            start = _HEADER_SIZE + message.annotations_size
            end = start + message.data_size
            if len(self._buffer) < end:
                return False
            payload, self._buffer = self._buffer[start:end], self._buffer[end:]
            self._dispatch(message, payload)
        except (BadMessage, errors.ProtocolError) as error:
            self._reject(message, str(error))
        return True

    def _dispatch(self, message: Any, payload: bytes) -> None:
        if message.type == protocol.MSG_CONNECT and not self._is_greeted:
            self._send(protocol.MSG_CONNECTOK, message, welcome(message.serializer_id, payload))
            self._is_greeted = True
        elif message.type == protocol.MSG_INVOKE and self._is_greeted:
            request = invoked(message.serializer_id, payload)
            if isinstance(request, Refusal):
                self._session.refuse(request, message)
            else:
                self._session.handle(request, message)
        elif message.type == protocol.MSG_PING and self._is_greeted:
            pong = protocol.SendingMessage(protocol.MSG_PING, 0, message.seq, message.serializer_id, b"pong")
            self.transport.write(pong.data)
        else:
            raise BadMessage("that type of message is not expected here")

    def _reject(self, message: Any, problem: str) -> None:
        """In the form that makes a stock client raise an error with this text."""
        if self._is_greeted:
            error = {"__class__": "Pyro5.errors.ProtocolError", "__exception__": True, "args": [problem]}
            self._send(protocol.MSG_RESULT, message, error, protocol.FLAGS_EXCEPTION)
        else:
            self._send(protocol.MSG_CONNECTFAIL, message, problem)
        self.close()

    def _send(self, kind: int, request: Any, value: object, flags: int = 0) -> None:
        sequence = request.seq if request else 0
        serializer = JSON if request and request.serializer_id == JSON else SERPENT
        message = protocol.SendingMessage(kind, flags, sequence, serializer, dumps(serializer, value))
        self.transport.write(message.data)


def _check_header(message: Any) -> None:
    if message.data_size + message.annotations_size > LARGEST_MESSAGE:
        raise BadMessage(f"a message can have at most {LARGEST_MESSAGE} bytes")
    if message.flags & ~protocol.FLAGS_CORR_ID:
        raise BadMessage("compressed, one-way and batched calls are not accepted")
    if message.serializer_id not in (SERPENT, JSON) and message.type != protocol.MSG_PING:
        raise BadMessage("use the serpent or json serializer")


class PyroFactory(Factory):
    noisy = False

    def __init__(self, entrance: Entrance) -> None:
        self._entrance = entrance

    def buildProtocol(self, addr: Any) -> PyroProtocol:
        return PyroProtocol(self._entrance, addr.host)
