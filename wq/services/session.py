"""The one entrance: every front end hands a connection's commands to a `Session`."""

from collections import Counter
from collections.abc import Awaitable, Callable, Iterable, Mapping
from typing import Any, Protocol, TypeVar

from attrs import Factory, frozen
from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorTime
from twisted.internet.task import deferLater
from twisted.logger import Logger

from wq.catalogue import say
from wq.domain.events import Closing, Event
from wq.domain.refusal import Refusal
from wq.domain.replies import Reply
from wq.domain.table import Command
from wq.domain.terms import Language

BURST_SECONDS = 2
"""A connection may send this many seconds' worth of commands at once."""

_REFUSALS_PER_REST, _REST_SECONDS = 100, 0.02

_log = Logger()

Handler = Callable[["Session", Any], Reply | Awaitable[Reply]]
F = TypeVar("F")


def handles(*commands: type[Command[Reply]]) -> Callable[[F], F]:
    """Mark a service's method as what runs `commands`. It is a coroutine only if it has to wait."""

    def mark(method: F) -> F:
        vars(method)["handles"] = commands
        return method

    return mark


def handlers_of(services: Iterable[object]) -> dict[type, Handler]:
    return {
        command: getattr(service, name)
        for service in services
        for kind in type(service).__mro__
        for name, member in vars(kind).items()
        for command in getattr(member, "handles", ())
    }


class FrontEnd(Protocol):
    """A connection as its session sees it."""

    def reply(self, outcome: Reply | Refusal, tag: Any) -> None: ...

    def tell(self, event: Event) -> None: ...

    def hold(self, held: bool) -> None:
        """While held, hand the session no further command."""

    def close(self) -> None: ...


@frozen
class Entrance:
    """What all sessions share."""

    clock: IReactorTime
    handlers: Mapping[type, Handler]
    commands_per_second: float
    on_lost: Callable[["Session"], None]
    refusals: Counter[str] = Factory(Counter)


class Session:
    """Checks rate and login, runs one command at a time, and puts each reply before the events it causes.

    `nick` is empty before login. A `tag` is the front end's, and comes back with the reply.
    """

    __slots__ = (
        *("address", "is_closing", "language", "nick", "token_digest"),
        *("_entrance", "_front", "_held_events", "_paid_until", "_refusals"),
    )

    def __init__(self, entrance: Entrance, front: FrontEnd, address: str) -> None:
        self.address = address
        self.nick = self.token_digest = ""
        self.language: Language = "en"
        self.is_closing = False
        self._entrance, self._front = entrance, front
        self._held_events: list[Event] | None = None
        self._paid_until = 0.0
        self._refusals = 0

    def handle(self, command: Command[Reply], tag: Any = None) -> None:
        entrance = self._entrance
        if entrance.commands_per_second and self._is_too_fast():
            return self._throttle(tag)
        if not (self.nick or command.row.public):
            return self._front.reply(self._counted(Refusal("not_logged_in")), tag)
        self._held_events = []
        try:
            outcome = entrance.handlers[type(command)](self, command)
        except Exception as error:
            return self._finish(self._counted(as_refusal(error)), tag)
        if isinstance(outcome, Reply):
            return self._finish(outcome, tag)
        return self._wait_for(outcome, tag)

    def refuse(self, refusal: Refusal, tag: Any = None) -> None:
        """Answer input that was no command. It counts toward the rate all the same."""
        if self._entrance.commands_per_second and self._is_too_fast():
            self._throttle(tag)
        else:
            self._front.reply(self._counted(refusal), tag)

    def tell(self, event: Event) -> None:
        if self._held_events is None:
            self._front.tell(event)
        else:
            self._held_events.append(event)

    def close(self) -> None:
        """End the connection, once the running command has had its reply."""
        self.is_closing = True
        if self._held_events is None:
            self._front.close()

    def time_out(self) -> None:
        self.tell(Closing("login_timeout", say(self.language, "notice.login_timeout")))
        self.close()

    def lost(self) -> None:
        """For the front end to call when the connection is gone."""
        self.is_closing = True
        self._entrance.on_lost(self)

    def _finish(self, outcome: Reply | Refusal, tag: Any) -> None:
        events, self._held_events = self._held_events, None
        self._front.reply(outcome, tag)
        if events:
            for event in events:
                self._front.tell(event)
        if self.is_closing:
            self._front.close()

    def _wait_for(self, pending: Awaitable[Reply], tag: Any) -> None:
        self._front.hold(True)
        Deferred.fromCoroutine(self._finish_later(pending, tag))

    async def _finish_later(self, pending: Awaitable[Reply], tag: Any) -> None:
        outcome: Reply | Refusal
        try:
            outcome = await pending
        except Exception as error:
            outcome = self._counted(as_refusal(error))
        self._finish(outcome, tag)
        self._front.hold(False)

    def _counted(self, refusal: Refusal) -> Refusal:
        self._entrance.refusals[refusal.code] += 1
        return refusal

    def _is_too_fast(self) -> bool:
        now = self._entrance.clock.seconds()
        owed = self._paid_until - now
        cost = 1 / self._entrance.commands_per_second
        if owed > BURST_SECONDS + cost:  # The wall clock was set back.
            owed = 0
        if owed >= BURST_SECONDS:
            return True
        self._paid_until = now + cost + (owed if owed > 0 else 0)
        return False

    def _throttle(self, tag: Any) -> None:
        """Refusing costs time too, so a flood is also read more slowly."""
        self._front.reply(self._counted(Refusal("rate_limited")), tag)
        self._refusals += 1
        if self._refusals % _REFUSALS_PER_REST == 0:
            self._front.hold(True)
            deferLater(self._entrance.clock, _REST_SECONDS, self._front.hold, False)


def as_refusal(error: Exception) -> Refusal:
    if isinstance(error, Refusal):
        return error
    _log.failure("A command failed")
    return Refusal("internal_error")
