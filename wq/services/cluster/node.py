"""A node's membership: joining, the heartbeat, and starting over under a new name when the lease is in doubt."""

import secrets
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from typing import Any, Protocol

from twisted.internet import defer
from twisted.internet.defer import Deferred, DeferredList
from twisted.internet.task import deferLater
from twisted.logger import Logger

from wq.domain.refusal import Refusal
from wq.services.cluster.bus import Bus
from wq.services.cluster.leases import LEASE_SECONDS, Leases, slot_of, unique_of
from wq.services.cluster.redis import Redis

HEARTBEAT_SECONDS = 1.0
RETRY_SECONDS = 0.5
_STOPPING_SECONDS = 3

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
        self._starting: list[Deferred[None]] | None = []
        self._errands: set[Deferred[None]] = set()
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

    async def started(self) -> None:
        """Wait for the first attempt to join, which the ports do not."""
        if self._starting is not None:
            self._starting.append(Deferred())
            await self._starting[-1]

    def run_errand(self, work: Coroutine[Any, Any, None]) -> None:
        """For work that nobody waits for, except `stop`. It may be refused."""
        errand = Deferred.fromCoroutine(work)
        self._errands.add(errand)
        errand.addErrback(lambda failure: failure.trap(Refusal, defer.CancelledError))
        errand.addErrback(lambda failure: _log.failure("An errand failed", failure))
        errand.addCallback(lambda _: self._errands.remove(errand))

    async def stop(self) -> None:
        with suppress(Refusal, defer.TimeoutError):
            await self._within(_STOPPING_SECONDS, self._resign())
        self._is_stopping = True
        if self._living is not None:
            self._living.cancel()

    async def look_around(self) -> set[str]:
        """Renew the lease, and return the other nodes as they are now."""
        leases, known = self.leases, self.others | self.bus.peers
        living = set(await leases.renew()) - {leases.me}
        gone = (known & (self.others | self.bus.peers)) - living  # Less those that an overlapping look has buried.
        self.others = living
        for node in gone:
            self.bus.bury(node)
            Deferred.fromCoroutine(self._mourn(node))
        return living

    async def _resign(self) -> None:
        """It spares the others the wait for the lease to end."""
        await DeferredList(list(self._errands))
        await deferLater(self._reactor, 0)  # For the last messages to go out.
        self._is_stopping = True
        await self.leases.resign()

    async def _live(self) -> None:
        with suppress(defer.CancelledError):
            while not self._is_stopping:
                redis = Redis(self._reactor, self._url)
                try:
                    await self._within(LEASE_SECONDS, self._join(redis))
                    self._end_start()
                    await self._beat(redis)
                except Exception as error:
                    self._report(error)
                finally:
                    self._leave(redis)
                    self._end_start()
                if not self._is_stopping:
                    await deferLater(self._reactor, RETRY_SECONDS)

    async def _join(self, redis: Redis) -> None:
        """Others call a node as soon as it has a lease, so that comes last."""
        unique = secrets.token_hex(6)
        await redis.open()
        await redis.subscribe(unique, self.bus.receive)
        await self._fencing.enlist(unique)
        leases = await Leases.join(redis, unique, previous=self.bus.me)
        self._leases, self._was_reported = leases, False
        self.bus.connect(leases.me, lambda node, message: redis.publish(unique_of(node), message))
        await self.look_around()
        for observer in self.on_joined:
            await observer()
        _log.info("Joined the cluster as node {node}", node=leases.me)

    def _end_start(self) -> None:
        starting, self._starting = self._starting, None
        for waiting in starting or ():
            waiting.callback(None)

    async def _beat(self, redis: Redis) -> None:
        """Ends with the first renewal that fails or is too slow."""

        async def beat() -> None:
            await self.look_around()
            await redis.check_subscription()

        while True:
            await deferLater(self._reactor, HEARTBEAT_SECONDS)
            await self._within(LEASE_SECONDS - 2 * HEARTBEAT_SECONDS, beat())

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
        is_fenced = await self._fence(node)
        for observer in self.on_death:
            observer(node)
        while not (is_fenced or self._is_stopping):  # The database is away, for that node too.
            await deferLater(self._reactor, RETRY_SECONDS)
            is_fenced = await self._fence(node)

    async def _fence(self, node: str) -> bool:
        try:
            await self._fencing.fence(unique_of(node))
        except Refusal:
            return False
        return True

    def _report(self, error: Exception) -> None:
        if not (self._was_reported or self._is_stopping):
            self._was_reported = True
            _log.error("Not in the cluster ({problem!r}); trying again", problem=error.__cause__ or error)

    def _within(self, seconds: float, work: Any) -> Deferred[Any]:
        return Deferred.fromCoroutine(work).addTimeout(seconds, self._reactor)
