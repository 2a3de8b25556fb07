"""A node's membership: joining, the heartbeat, and starting over under a new name when the lease is in doubt."""

import secrets
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any, Protocol

from twisted.internet import defer
from twisted.internet.defer import Deferred
from twisted.internet.task import deferLater
from twisted.logger import Logger

from wq.domain.refusal import Refusal
from wq.services.cluster.bus import Bus
from wq.services.cluster.leases import LEASE_SECONDS, Leases, slot_of
from wq.services.cluster.redis import Redis

HEARTBEAT_SECONDS = 1.0
RETRY_SECONDS = 0.5

_log = Logger()


class Fencing(Protocol):
    """What keeps a node that was given up for dead from recording results."""

    async def enlist(self, node: str) -> None: ...

    async def fence(self, node: str) -> None: ...


class Node:
    """`others` are the nodes that were alive at the last heartbeat."""

    def __init__(self, reactor: Any, url: str, fencing: Fencing) -> None:
        self.bus = Bus(reactor)
        self.others: set[str] = set()
        self.on_joined: list[Callable[[], Awaitable[None]]] = []
        self.on_cut_off: list[Callable[[], object]] = []
        self.on_death: list[Callable[[str], object]] = []
        self._reactor, self._url, self._fencing = reactor, url, fencing
        self._leases: Leases | None = None
        self._living: Deferred[None] | None = None
        self._is_stopping = self._was_reported = False

    @property
    def is_joined(self) -> bool:
        return self._leases is not None

    @property
    def leases(self) -> Leases:
        if self._leases is None:
            raise Refusal("cluster_unavailable")
        return self._leases

    @property
    def slot(self) -> int:
        return slot_of(self.leases.me)

    def start(self) -> None:
        self._living = Deferred.fromCoroutine(self._live())

    async def stop(self) -> None:
        """Resigning spares the others the wait for the lease to end."""
        self._is_stopping = True
        await deferLater(self._reactor, 0)  # For the last messages to go out.
        with suppress(Refusal, defer.TimeoutError):
            await self._within(1, self.leases.resign())
        if self._living is not None:
            self._living.cancel()

    async def look_around(self) -> set[str]:
        """Renew the lease, and return the other nodes as they are now."""
        leases, known = self.leases, self.others | self.bus.peers
        self.others = set(await leases.renew()) - {leases.me}
        for node in known - self.others:
            self.bus.bury(node)
            Deferred.fromCoroutine(self._mourn(node))
        return self.others

    async def _live(self) -> None:
        with suppress(defer.CancelledError):
            while not self._is_stopping:
                redis = Redis(self._reactor, self._url)
                try:
                    await self._within(LEASE_SECONDS, self._join(redis))
                    await self._beat()
                except Exception as error:
                    self._report(error)
                finally:
                    self._leave(redis)
                if not self._is_stopping:
                    await deferLater(self._reactor, RETRY_SECONDS)

    async def _join(self, redis: Redis) -> None:
        await redis.open()
        leases = await Leases.join(redis, secrets.token_hex(6), previous=self.bus.me)
        self.bus.me = leases.me
        await self._fencing.enlist(leases.me)
        self.bus.connect(leases.me, redis.publish)
        await redis.subscribe(leases.me, self.bus.receive)
        self._leases, self._was_reported = leases, False
        for observer in self.on_joined:
            await observer()
        _log.info("Joined the cluster as node {node}", node=leases.me)

    async def _beat(self) -> None:
        """Ends with the first renewal that fails or is too slow."""
        while not self._is_stopping:
            await self._within(LEASE_SECONDS - 2 * HEARTBEAT_SECONDS, self.look_around())
            await deferLater(self._reactor, HEARTBEAT_SECONDS)

    def _leave(self, redis: Redis) -> None:
        redis.close()
        was_joined, self._leases = self.is_joined, None
        self.bus.disconnect()
        self.others, self.bus.peers = set(), set()
        for observer in self.on_cut_off if was_joined else ():
            observer()

    async def _mourn(self, node: str) -> None:
        """Fence first: once players hear that its games do not count, it must be unable to record them."""
        _log.warn("Node {node} has left the cluster", node=node)
        with suppress(Refusal):
            await self._fencing.fence(node)
        for observer in self.on_death:
            observer(node)

    def _report(self, error: Exception) -> None:
        if not (self._was_reported or self._is_stopping):
            self._was_reported = True
            _log.error("Not in the cluster ({problem!r}); trying again", problem=error.__cause__ or error)

    def _within(self, seconds: float, work: Any) -> Deferred[Any]:
        return Deferred.fromCoroutine(work).addTimeout(seconds, self._reactor)
