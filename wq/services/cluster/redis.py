"""One pair of Redis connections. They never reconnect: a node that loses them starts over."""

import hashlib
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import SplitResult, unquote, urlsplit

import hiredis
import txredisapi
from twisted.internet.defer import Deferred
from twisted.internet.endpoints import HostnameEndpoint
from twisted.internet.protocol import Factory

from wq.domain.refusal import Refusal
from wq.settings import BadSetting

DEFAULT_PORT = 6379


class Redis:
    """Every failure of a command is the refusal `cluster_unavailable`."""

    def __init__(self, reactor: Any, url: str) -> None:
        self._is_closed = False
        self._reactor, self._url = reactor, urlsplit(url)
        self._connections: list[Any] = []
        self.prefix = f"wq:{self._url.path.strip('/') or 0}:"
        """Channels, unlike keys, are shared by all of a server's databases."""

    async def open(self) -> None:
        await self._connect(txredisapi.RedisProtocol)

    async def subscribe(self, channel: str, on_message: Callable[[bytes], None]) -> None:
        subscriber = await self._connect(txredisapi.SubscriberProtocol)
        subscriber.messageReceived = lambda _pattern, _channel, message: on_message(message)
        await subscriber.subscribe([(self.prefix + channel).encode()])

    def publish(self, channel: str, message: bytes) -> None:
        self.send("PUBLISH", self.prefix + channel, message)

    def send(self, *command: str | bytes | int) -> None:
        """Without waiting for the reply. If it fails, so does the heartbeat."""
        if not self._is_closed:
            self._execute(command).addErrback(lambda _: self.close())

    async def run(self, *command: str | bytes | int) -> Any:
        with _refusing_on_failure():
            return await self._execute(command)

    async def check_subscription(self) -> None:
        """A connection that only listens would never notice that it is dead."""
        with _refusing_on_failure():
            await self._connections[1].execute_command(b"PING")

    async def load(self, script: str) -> None:
        await self.run("SCRIPT", "LOAD", script)

    def close(self) -> None:
        self._is_closed = True
        for connection in self._connections:
            connection.transport.abortConnection()

    def _execute(self, command: tuple[str | bytes | int, ...]) -> Deferred[Any]:
        parts = (part if isinstance(part, bytes) else str(part).encode() for part in command)
        return self._connections[0].execute_command(*parts)  # type: ignore[no-any-return]

    async def _connect(self, protocol: Any) -> Any:
        connection = protocol(charset=None, convertNumbers=False)
        endpoint = HostnameEndpoint(self._reactor, self._url.hostname or "", self._url.port or DEFAULT_PORT)
        factory = Factory.forProtocol(lambda: connection)
        factory.noisy = False
        await endpoint.connect(factory)
        self._connections.append(connection)
        connection.transport.setTcpNoDelay(True)
        connection.whenDisconnected().addCallback(lambda _: self.close())
        for command in _opening_commands(self._url):
            await connection.execute_command(*command)
        return connection


@contextmanager
def _refusing_on_failure() -> Iterator[None]:
    try:
        yield
    except txredisapi.RedisError as error:
        raise Refusal("cluster_unavailable") from error


def digest(script: str) -> str:
    return hashlib.sha1(script.encode()).hexdigest()


def _opening_commands(url: SplitResult) -> list[Any]:
    credentials = [unquote(each).encode() for each in (url.username, url.password) if each]
    select = (b"SELECT", (url.path.strip("/") or "0").encode())
    return [(b"AUTH", *credentials), select] if url.password else [select]


def require_reachable(url: str) -> None:
    """Blocks. A wrong address or password should stop the start, and not be tried again for ever."""
    try:
        parts = urlsplit(url)
        address = parts.hostname, parts.port or DEFAULT_PORT
        with socket.create_connection(address, timeout=5) as connection, connection.makefile("rb") as replies:
            for command in _opening_commands(parts):
                connection.sendall(hiredis.pack_command(command))
                if (reply := replies.readline(200)) != b"+OK\r\n":
                    said = reply.decode(errors="replace").strip("-\r\n")
                    raise BadSetting("WQ_REDIS_URL", f"{command[0].decode()} was refused: {said!r}")
    except (OSError, ValueError) as error:
        raise BadSetting(
            "WQ_REDIS_URL", f"cannot connect: {getattr(error, 'strerror', None) or 'check the address'}"
        ) from error
