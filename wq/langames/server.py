"""A relay inside a program of one's own."""

from random import Random
from typing import Any, Generic, TypeVar, cast

from attrs import evolve
from twisted.internet.defer import Deferred, maybeDeferred

from wq.domain.langames.hall import Hall
from wq.domain.langames.messages import MOST_PLAYERS
from wq.domain.langames.options import Options
from wq.domain.langames.table import Table as TableState
from wq.langames.table import OneTable, Table
from wq.protocols.langames import Relay
from wq.protocols.transport import BatchingPort

T = TypeVar("T")


class _Option(Generic[T]):
    """A property that reads and sets the field of `Options` with the same name."""

    def __init__(self, doc: str) -> None:
        self.__doc__ = doc

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, server: "Server | None", owner: type) -> T:
        return cast(T, self if server is None else getattr(server._relay.hall.options, self._name))

    def __set__(self, server: "Server", value: T) -> None:
        change: dict[str, Any] = {self._name: value}
        server._relay.hall.options = evolve(server._relay.hall.options, **change)


class Server(Table):
    """A relay that listens on `host` and `port` once started. A `port` of 0 takes a free one.

    The members that it inherits from `Table` concern its oldest table that has players, which is all that the host
    of a single game needs; `tables` has every one. The five options can be set at any time, and hold for the tables
    that open afterwards. A bad value raises `ValueError`. `commands_per_second` paces each connection, unless it
    is 0, and `random` makes the draws.
    """

    rules = _Option[str]("The game's options, separated by `|`, for clients that ask.")
    max_players = _Option[int]("From 1 to 10. A table that has so many closes its sign-up.")
    auto_start = _Option[bool]("Whether a game starts as soon as its sign-up closes.")
    draw = _Option[bool]("Whether the first turn is drawn, rather than given to the first player.")
    total_rounds = _Option[int]("The rounds after which a game is over, or 0 for no limit.")

    def __init__(
        self,
        port: int,
        *,
        host: str = "127.0.0.1",
        rules: str = "",
        max_players: int = MOST_PLAYERS,
        auto_start: bool = False,
        draw: bool = False,
        total_rounds: int = 0,
        commands_per_second: float = 50,
        random: Random | None = None,
    ) -> None:
        from twisted.internet import reactor  # Importing it chooses one, which the program may want to do first.

        if not 0 <= port <= 65535:
            raise ValueError("a port is from 0 to 65535")
        if not commands_per_second >= 0:
            raise ValueError("commands_per_second is 0 or more")
        options = Options(
            rules=rules, max_players=max_players, auto_start=auto_start, draw=draw, total_rounds=total_rounds
        )
        self._reactor: Any = reactor
        self._relay = Relay(Hall(options, random or Random()), self._reactor, commands_per_second)
        self._host, self._port = host, port
        self._listening: Any = None

    @property
    def port(self) -> int:
        """The port in use while started, and otherwise the one asked for."""
        return int(self._listening.getHost().port) if self._listening else self._port

    @property
    def tables(self) -> list[Table]:
        """The tables that have players, oldest first."""
        return [OneTable(self._relay, state) for state in self._relay.hall.tables]

    def start(self) -> None:
        """Accept players, if it does not already. Raises Twisted's `CannotListenError`."""
        if not self._listening:
            port = BatchingPort(self._reactor, self._host, self._port, self._relay)
            port.startListening()
            self._listening = port

    def stop(self) -> Deferred[None]:
        """Close the port and every connection. The result fires once the port is free."""
        port, self._listening = self._listening, None
        return maybeDeferred(lambda: port.stopListening() if port else None)

    @property
    def _state(self) -> TableState:
        return next(iter(self._relay.hall.tables), None) or self._relay.hall.open_table()
