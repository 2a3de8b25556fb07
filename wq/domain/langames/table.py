"""One table: who signed up, who is still there, and whose turn it is."""

from random import Random

from wq.domain.langames import messages
from wq.domain.langames.messages import MOST_PLAYERS, Refused, numbered
from wq.domain.langames.options import Options

News = list[bytes]
"""Messages for everyone who is at the table afterwards."""


class Table:
    """A withdrawal frees a place but never a number: no message could tell the others that a number is back in use.

    `nicks` are by number, and include those who withdrew. `present` holds numbers, in order of joining.
    """

    def __init__(self, options: Options, random: Random) -> None:
        self.options = options
        self.nicks: list[bytes] = []
        self.present: list[int] = []
        self.is_closed = False
        self.round = 0
        self.turn: int | None = None
        self._random = random
        self._had_turn: set[int] = set()

    @property
    def is_started(self) -> bool:
        return self.round > 0

    @property
    def withdrawn(self) -> list[int]:
        return [number for number in range(len(self.nicks)) if number not in self.present]

    def join(self, nick: bytes) -> tuple[int, News]:
        """For a table whose sign-up is open."""
        number = len(self.nicks)
        self.nicks.append(messages.checked_nick(nick))
        self.present.append(number)
        is_full = len(self.present) == self.options.max_players or len(self.nicks) == MOST_PLAYERS
        return number, self.close_sign_up() if is_full else []

    def close_sign_up(self) -> News:
        """Closing twice is no error, since nobody is told when a full table closes by itself."""
        if not self.present:
            raise Refused("no_players")
        self.is_closed = True
        return self.start() if self.options.auto_start and not self.is_started else []

    def start(self) -> News:
        if not self.present:
            raise Refused("no_players")
        if self.is_started:
            raise Refused("already_started")
        self.is_closed = True
        self.round = 1
        return self._give_turn(self._random.choice(self.present) if self.options.draw else self.present[0])

    def end_turn(self, number: int, following: int) -> News:
        """Naming someone who withdrew is no error: the news of it may still have been on its way."""
        if number != self.turn:
            raise Refused("not_your_turn")
        if following >= len(self.nicks):
            raise Refused("no_such_player")
        return self._pass_turn(following if following in self.present else self._next_after(following))

    def withdraw(self, number: int) -> News:
        self.present.remove(number)
        news = [numbered(messages.WITHDRAWN, number)]
        if not self.present:
            self.is_closed, self.turn = True, None
        elif number == self.turn:
            news += self._pass_turn(self._next_after(number))
        return news

    def _next_after(self, number: int) -> int:
        """Round the table. The turn stays where it is only if nobody else is left."""
        return min(self.present, key=lambda other: (other == self.turn, other < number, other))

    def _pass_turn(self, following: int) -> News:
        is_extra_turn = following == self.turn and len(self.present) > 1
        if not is_extra_turn and self._had_turn.issuperset(self.present):
            if self.round == self.options.total_rounds:
                self.turn = None
                return [messages.GAME_OVER]
            self.round += 1
            self._had_turn.clear()
        return self._give_turn(following)

    def _give_turn(self, number: int) -> News:
        self.turn = number
        self._had_turn.add(number)
        return [numbered(messages.TURN, number)]
