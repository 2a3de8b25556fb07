"""Twisted's epoll reactor, with a shorter way from a readable socket to its protocol."""

import select
import sys
from collections.abc import Callable
from typing import Any

from twisted.internet import main
from twisted.logger import Logger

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

    def doIteration(self: Any, timeout: float | None) -> None:
        if self.before_waiting:
            self._settle()
            timeout = 0 if self._newTimedCalls else timeout
        selectables = self._selectables
        for fd, event in self._poller.poll(-1 if timeout is None else timeout, 1024):
            selectable = selectables.get(fd)
            if selectable is None:
                continue
            if event != select.EPOLLIN:
                self._doReadOrWrite(selectable, fd, event)
                continue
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
