"""What the match runner needs from a game."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from typing import ClassVar

from wq.domain.events import Event
from wq.domain.replies import Reply
from wq.domain.results import Result
from wq.domain.table import Move

Mail = Sequence[tuple[str, Event]]
"""Events, each with the nick of its recipient."""


class Game(ABC):
    """Each method takes an input and the time, changes the game in place and returns the mail to send.

    After each call the runner reads the three attributes. It frees whoever is no longer among `players`,
    calls `expire` at `deadline`, and takes a `result` away to save it, after which it calls `announce`.
    A method that raises a `Refusal` has changed nothing.
    """

    name: str
    gives_way: ClassVar[bool] = True
    """Whether a teacher's round may end it."""
    is_here: ClassVar[bool] = True
    """False for a stand-in for a game that is played on another node."""

    players: Collection[str]
    deadline: float | None = None
    result: Result | None = None

    def holds(self, nick: str) -> bool:
        """A player who is not held, such as one in a lobby, leaves by starting something else."""
        return True

    def is_gathering(self) -> bool:
        """Whether it only waits for players, so that calling it off loses nothing."""
        return False

    @abstractmethod
    def play(self, nick: str, move: Move[Reply], now: float) -> tuple[Reply, Mail]: ...

    @abstractmethod
    def expire(self, now: float) -> Mail: ...

    @abstractmethod
    def announce(self, now: float) -> Mail:
        """The last result is on disk."""

    @abstractmethod
    def leave(self, nick: str, now: float) -> Mail:
        """The player chose to go."""

    @abstractmethod
    def disconnect(self, nick: str, now: float) -> Mail:
        """The player's connection was lost."""

    @abstractmethod
    def reconnect(self, nick: str, now: float) -> Mail:
        """The player is on a new connection, with or without a `disconnect` before, and knows nothing."""
