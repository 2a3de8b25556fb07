"""The operator's door: a loopback port whose number and key only a reader of the data folder can learn."""

import secrets
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec
from twisted.internet.defer import Deferred
from twisted.internet.protocol import Factory, connectionDone
from twisted.logger import Logger
from twisted.protocols.basic import LineOnlyReceiver
from twisted.protocols.policies import TimeoutMixin
from twisted.python.failure import Failure

from wq.catalogue import explain
from wq.domain.refusal import Refusal
from wq.services.admin.actions import Action
from wq.services.admin.door import Door, Outcome, Request, door_path
from wq.services.admin.operator import Operator
from wq.services.store.disk import replace_file

REQUEST_SECONDS = 10

_log = Logger()


async def outcome_of(operator: Operator, action: Action) -> Outcome:
    try:
        return Outcome(True, await operator.act(action))
    except Refusal as refusal:
        # The catalogue would shorten a problem, and with it the path that it names.
        return Outcome(False, str(refusal.details.get("problem") or explain("en", refusal)))
    except Exception as error:
        _log.failure("An operator's action failed")
        return Outcome(False, f"It failed: {error}")


class _AdminProtocol(LineOnlyReceiver, TimeoutMixin):
    """One request and one reply, each a line of JSON."""

    delimiter = b"\n"
    transport: Any

    def __init__(self, operator: Operator, key: str) -> None:
        self._operator, self._key = operator, key

    def connectionMade(self) -> None:
        self.setTimeout(REQUEST_SECONDS)

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        self.setTimeout(None)

    def lineReceived(self, line: bytes) -> None:
        self.setTimeout(None)
        self.transport.pauseProducing()
        try:
            request = msgspec.json.decode(line, type=Request)
        except (msgspec.DecodeError, UnicodeError, RecursionError):
            request = None
        if request is None or not secrets.compare_digest(request.key.encode(), self._key.encode()):
            self._reply(Outcome(False, "The server does not know this request or key."))
            return
        _log.info("The operator asks for {action!r}", action=request.action)
        Deferred.fromCoroutine(outcome_of(self._operator, request.action)).addCallback(self._reply)

    def _reply(self, outcome: Outcome) -> None:
        self.sendLine(msgspec.json.encode(outcome))
        self.transport.loseConnection()


class AdminFactory(Factory):
    noisy = False

    def __init__(self, operator: Operator, data_dir: Path) -> None:
        self._operator, self._path, self._key = operator, door_path(data_dir), secrets.token_urlsafe()

    def buildProtocol(self, addr: object) -> _AdminProtocol:
        return _AdminProtocol(self._operator, self._key)

    def publish(self, port: int) -> None:
        replace_file(self._path, [msgspec.json.encode(Door(port, self._key))])

    def stopFactory(self) -> None:
        """Nodes may share a folder, whose door is then the last one's."""
        with suppress(FileNotFoundError):
            if self._key.encode() in self._path.read_bytes():
                self._path.unlink()
