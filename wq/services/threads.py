"""Keeping blocking work off the reactor."""

import os
import sys
from collections.abc import Callable
from typing import Any, ParamSpec, Protocol, TypeVar

from twisted.application.service import Service
from twisted.internet.defer import Deferred
from twisted.internet.threads import deferToThreadPool
from twisted.python.threadpool import ThreadPool

P = ParamSpec("P")
T = TypeVar("T")

_BACKGROUND_NICENESS = 10


class Offload(Protocol):
    def __call__(self, work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Deferred[T]: ...


class Workers(Service):
    """An `Offload` with threads of its own, so that one kind of work cannot starve another."""

    def __init__(self, reactor: Any, name: str, threads: int) -> None:
        self._reactor = reactor
        self._pool = ThreadPool(0, threads, name)

    def __call__(self, work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Deferred[T]:
        return deferToThreadPool(self._reactor, self._pool, work, *args, **kwargs)

    def startService(self) -> None:
        super().startService()
        self._pool.start()

    def stopService(self) -> None:
        super().stopService()
        self._pool.stop()


class BackgroundWorkers(Workers):
    """For work that would otherwise take half of a shared core from the players. Child processes give way too."""

    def __call__(self, work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Deferred[T]:
        def giving_way() -> T:
            if sys.platform == "linux":  # Elsewhere a thread has no priority of its own.
                server = os.getpriority(os.PRIO_PROCESS, os.getpid())
                os.setpriority(os.PRIO_PROCESS, 0, max(server + _BACKGROUND_NICENESS, os.nice(0)))
            return work(*args, **kwargs)

        return super().__call__(giving_way)
