"""Twisted's epoll reactor, with a shorter way from a readable socket to its protocol."""

import select
import sys
from collections.abc import Callable
from time import monotonic, sleep
from typing import Any

from twisted.internet import main
from twisted.logger import Logger

from wq.protocols.pacing import Pacing

_log = Logger()


def the_reactor() -> Any:
    """Installs the lean one, unless this system has no epoll or another reactor was chosen."""
    if hasattr(select, "epoll") and "twisted.internet.reactor" not in sys.modules:
        from twisted.internet.epollreactor import EPollReactor

        main.installReactor(type("LeanReactor", (LeanTurns, EPollReactor), {})())
    from twisted.internet import reactor

    return reactor


class LeanTurns:
    """The stock reactor wraps each event in a logging context, which costs a seventh of an answer."""

    def __init__(self) -> None:
        super().__init__()
        self.before_waiting: list[Callable[[], None]] = []
        """Each is called once, just before the reactor next waits. That spares a timer a turn."""
        self._pacing = Pacing()

    def doIteration(self: Any, timeout: float | None) -> None:
        if self.before_waiting:
            self._settle()
            timeout = 0 if self._newTimedCalls else timeout
        if (pause := self._pacing.pause(monotonic())) and timeout != 0:
            sleep(pause)
            timeout = timeout and max(0, timeout - pause)
        selectables, heard = self._selectables, self._pacing.heard
        for fd, event in self._poller.poll(-1 if timeout is None else timeout, 1024):
            selectable = selectables.get(fd)
            if selectable is None:
                continue
            if event != select.EPOLLIN:
                self._doReadOrWrite(selectable, fd, event)
                continue
            heard.append(fd)
            try:
                problem = selectable.doRead()
            except Exception as error:
                _log.failure("A connection failed")
                problem = error
            if problem:
                self._disconnectSelectable(selectable, problem, True)
        self._settle()

    def _settle(self) -> None:
        while self.before_waiting:
            self.before_waiting.pop()()
