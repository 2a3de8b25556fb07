"""A player's connection to a server, kept up for as long as it is wanted."""

import random
from collections import deque
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from functools import partial
from typing import Any

from attrs import define
from twisted.internet import defer, error
from twisted.internet.defer import Deferred, DeferredQueue
from twisted.internet.endpoints import HostnameEndpoint
from twisted.internet.protocol import Factory
from twisted.internet.task import LoopingCall, deferLater
from twisted.internet.threads import deferToThreadPool

from wq.client.connection import Connection
from wq.client.errors import ConnectionDown, ServerError, TlsError, TlsProblem
from wq.client.pushes import PushReceiver
from wq.client.registration import register_over_pyro
from wq.client.tls import Tls, handshake_error
from wq.domain.commands import Lang, Login, Logout, Ping, Quit, Register, Resume
from wq.domain.events import Challenged, ChallengeEnded, Closing, Event
from wq.domain.replies import LanguageSet, LoggedIn, NewToken, Reply
from wq.domain.table import Command, R
from wq.domain.terms import Language

CONNECT_SECONDS = 5
HEARTBEAT_SECONDS = 20
FIRST_RETRY_SECONDS, LONGEST_RETRY_SECONDS = 0.25, 5.0

LOGIN_ENDINGS = ("replaced", "account_deleted", "banned", "kicked", "password_reset")
"""After these `closing` codes the token is dropped. Resuming after `replaced` would throw the other one out in turn."""


@define
class Connected(Event):
    """Made by the client. `login` is None unless a token was resumed; a running game's events follow."""

    login: LoggedIn | None


@define
class Disconnected(Event):
    """Made by the client, which tries again in `retry_seconds`. `problem` is the code of a `TlsError`."""

    retry_seconds: float
    problem: TlsProblem | None = None


class Client:
    """Send commands with `request`, and take events with `async for` or through `on_event`.

    After a lost connection it reconnects with back-off and resumes the login. Set `token` before
    connecting to resume an earlier one. `pyro_port` is by default the next after `port`, and 0 for none.
    With `tls` nothing is sent in the clear, so UDP is not used.
    """

    def __init__(
        self,
        reactor: Any,
        host: str = "127.0.0.1",
        port: int = 7420,
        pyro_port: int | None = None,
        *,
        tls: Tls | None = None,
        language: Language = "en",
        on_event: Callable[[Event], None] | None = None,
    ) -> None:
        self.host, self.port, self.tls, self.language = host, port, tls, language
        self.pyro_port = (port + 1) % 2**16 if pyro_port is None else pyro_port
        self.nick: str | None = None
        self.token: str | None = None
        self._reactor = reactor
        self._events: DeferredQueue[Event | None] = DeferredQueue()
        self.on_event = on_event or self._events.put
        self._connection: Connection | None = None
        self._is_turned_out = False
        self._pushes: Any = None
        self._seen_challenges: deque[int] = deque(maxlen=100)
        self._keeping: Deferred[None] | None = None
        self._heartbeat = LoopingCall(self._beat)
        self._heartbeat.clock = reactor

    async def connect(self) -> None:
        """Raises `ConnectionDown` if this first attempt fails."""
        await self._open()
        self.keep_connected()

    def keep_connected(self) -> None:
        """Like `connect`, but a first failure is retried too. Progress comes as events."""
        self._keeping = Deferred.fromCoroutine(self._keep()).addErrback(
            lambda failed: failed.trap(defer.CancelledError)
        )

    async def close(self) -> None:
        """Hang up, and end the `async for`. The token stays valid unless you sent `Logout`."""
        keeping, self._keeping = self._keeping, None
        if keeping is not None:
            keeping.cancel()
        if connection := self._connection:
            connection.abort()
            await _after(connection.lost)
        self._events.put(None)
        await deferLater(self._reactor, 0)  # The UDP port closes in the next turn.

    async def request(self, command: Command[R]) -> R:
        """The command's reply. Raises `ServerError` or `ConnectionDown`."""
        if isinstance(command, Logout | Quit):
            self.nick = self.token = None  # Also with no connection, or the next one would log back in.
        if self._connection is None:
            raise ConnectionDown(f"not connected to {self.host} port {self.port}")
        reply = await self._connection.request(command)
        self._remember(reply)
        return reply

    async def register(self, nick: str, password: str, code: str | None = None) -> None:
        """Over Pyro5, or over this connection if that port cannot be reached. A class's `code` also joins it."""
        command = Register(nick, password, code, self.language)
        over_pyro = partial(register_over_pyro, self.host, self.pyro_port, self.tls, command)
        if not (self.pyro_port and await deferToThreadPool(self._reactor, self._reactor.getThreadPool(), over_pyro)):
            await self.request(command)

    async def login(self, nick: str, password: str) -> LoggedIn:
        return await self.request(Login(nick, password))

    async def __aiter__(self) -> AsyncIterator[Event]:
        while (event := await self._events.get()) is not None:
            yield event

    async def _keep(self) -> None:
        delay = FIRST_RETRY_SECONDS
        while True:
            problem = None
            try:
                if self._connection is None:
                    await self._open()
            except ConnectionDown as failure:
                problem = failure.code if isinstance(failure, TlsError) else None
            if self._connection is not None:
                delay = FIRST_RETRY_SECONDS
                await _after(self._connection.lost)
                if self._is_turned_out:  # The server is there, so there is nothing to wait for or to tell.
                    continue
            wait = delay * random.uniform(0.75, 1.25)  # A whole class loses the server at the same moment.
            self.on_event(Disconnected(wait, problem))
            await deferLater(self._reactor, wait)
            delay = min(2 * delay, LONGEST_RETRY_SECONDS)

    async def _open(self) -> None:
        connection = await self._dial()
        connection.transport.setTcpNoDelay(True)
        connection.lost.addCallback(lambda _: self._forget_connection())
        self._connection, self._is_turned_out = connection, False
        self._seen_challenges.clear()
        self._heartbeat.start(HEARTBEAT_SECONDS, now=False)
        try:
            await connection.request(Lang(self.language)).addTimeout(CONNECT_SECONDS, self._reactor)
            self.on_event(Connected(await self._resume()))
        except (defer.TimeoutError, ServerError) as problem:
            connection.abort()
            await _after(connection.lost)
            raise ConnectionDown(f"{self.host} port {self.port} does not take players now") from problem
        except ConnectionDown as problem:
            if connection.is_greeted:
                raise
            raise (handshake_error(connection.why_lost) if self.tls else TlsError("needs_tls")) or problem from None

    async def _dial(self) -> Connection:
        connection = Connection(self._received)
        factory = Factory.forProtocol(lambda: connection)
        try:
            endpoint = HostnameEndpoint(self._reactor, self.host, self.port, CONNECT_SECONDS)
            await endpoint.connect(self.tls.wrap(factory, self.host, self._reactor) if self.tls else factory)
        except error.ConnectingCancelledError:
            raise defer.CancelledError from None
        except (error.ConnectError, OSError, ValueError) as problem:
            raise ConnectionDown(f"cannot reach {self.host} port {self.port}") from problem
        return connection

    async def _resume(self) -> LoggedIn | None:
        try:
            return await self.request(Resume(self.token)) if self.token else None
        except ServerError as refusal:
            if refusal.code != "bad_token":
                raise
            self.nick = self.token = None
            return None

    def _remember(self, reply: Reply) -> None:
        if isinstance(reply, LanguageSet):
            self.language = reply.language
        elif isinstance(reply, NewToken):
            self.token = reply.token
        elif isinstance(reply, LoggedIn):
            self.nick, self.token = reply.nick, reply.token
            if not self.tls:
                self._listen_for_pushes(reply.udp_token)

    def _received(self, event: Event) -> None:
        if isinstance(event, Closing) and event.code in (*LOGIN_ENDINGS, "login_timeout"):
            self._is_turned_out = True
            if event.code in LOGIN_ENDINGS:
                self.nick = self.token = None
        if isinstance(event, Challenged | ChallengeEnded):
            is_repeat = isinstance(event, Challenged) and event.challenge in self._seen_challenges
            self._seen_challenges.append(event.challenge)
            if is_repeat:
                return
        self.on_event(event)

    def _listen_for_pushes(self, udp_token: str) -> None:
        self._stop_pushes()
        assert self._connection is not None
        transport = self._connection.transport
        receiver = PushReceiver(transport.getPeer().host, self.port, udp_token, self._received)
        with suppress(error.CannotListenError):
            self._pushes = self._reactor.listenUDP(0, receiver, interface=transport.getHost().host)

    def _stop_pushes(self) -> None:
        pushes, self._pushes = self._pushes, None
        if pushes is not None:
            pushes.stopListening()

    def _forget_connection(self) -> None:
        self._connection = None
        self._heartbeat.stop()
        self._stop_pushes()

    def _beat(self) -> None:
        """Keeps a NAT open for the pushes, and finds out if the server has gone without a word."""
        connection = self._connection
        assert connection is not None
        if self._pushes is not None:
            self._pushes.protocol.greet()
        pong = connection.request(Ping()).addTimeout(HEARTBEAT_SECONDS / 2, self._reactor)
        pong.addErrback(lambda failed: connection.abort() if failed.check(defer.TimeoutError) else None)


def _after(deferred: Deferred[None]) -> Deferred[None]:
    """A Deferred of one's own, so that cancelling the wait leaves the original alone."""
    follower: Deferred[None] = Deferred()
    deferred.addCallback(follower.callback)
    return follower
