"""A table as the hosting program sees it."""

from abc import ABC, abstractmethod

from attrs import frozen

from wq.domain.langames.messages import Refused, checked_message
from wq.domain.langames.table import News
from wq.domain.langames.table import Table as TableState
from wq.protocols.langames import Relay


class Table(ABC):
    """A live view of one table, and the host's commands for it. Lists are by player number."""

    _relay: Relay

    @property
    @abstractmethod
    def _state(self) -> TableState: ...

    @property
    def nicks(self) -> list[str]:
        """Everyone who signed up, whether or not they withdrew since."""
        return [nick.decode(errors="replace") for nick in self._state.nicks]

    @property
    def player_count(self) -> int:
        """How many signed up, including those who withdrew."""
        return len(self._state.nicks)

    @property
    def withdrawn(self) -> list[bool]:
        """Whether each player withdrew or lost the connection."""
        return [number not in self._state.present for number in range(self.player_count)]

    @property
    def withdrawn_count(self) -> int:
        """How many withdrew or lost the connection."""
        return len(self._state.withdrawn)

    @property
    def sign_up_closed(self) -> bool:
        """Whether newcomers now get another table."""
        return self._state.is_closed

    @property
    def started(self) -> bool:
        """Whether the first turn has been given."""
        return self._state.is_started

    @property
    def round(self) -> int:
        """The current round, from 1. It is 0 before the start."""
        return self._state.round

    @property
    def turn(self) -> int | None:
        """Whose turn it is: nobody's before the start and after the last round."""
        return self._state.turn

    def close_sign_up(self) -> None:
        """As `f$`, which with `auto_start` also starts the game. Raises `Refused` if the table is empty."""
        self._announce(self._state.close_sign_up())

    def start_game(self) -> None:
        """As `p$`. Raises `Refused` if the table is empty or has started."""
        self._announce(self._state.start())

    def send(self, message: bytes, number: int) -> None:
        """Send one line, as it is, to one player. Raises `Refused` if they are not at the table."""
        client = self._relay.hall.tables.get(self._state, {}).get(number)
        if client is None:
            raise Refused("no_such_player")
        self._relay.deliver([([client], checked_message(message))])

    def send_to_all(self, message: bytes) -> None:
        """Send one line, as it is, to every player at the table."""
        self._announce([checked_message(message)])

    def _announce(self, news: News) -> None:
        self._relay.deliver(self._relay.hall.announce(self._state, news))


@frozen
class OneTable(Table):
    """Stays with its table, also after the last player has left."""

    _relay: Relay
    _state: TableState
