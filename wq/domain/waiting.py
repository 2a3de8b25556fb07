"""Waiting for an opponent. It is a game of sorts, so that it ends as games do when something else starts."""

from collections.abc import Callable

from wq.domain.game import Game, Mail
from wq.domain.refusal import Refusal
from wq.domain.replies import Reply
from wq.domain.table import Move


class Waiting(Game):
    name = "quick"

    def __init__(self, nick: str, until: float, on_tired: Callable[[], object]) -> None:
        self.players, self.deadline, self._on_tired = (nick,), until, on_tired

    def holds(self, nick: str) -> bool:
        return False

    def is_gathering(self) -> bool:
        return True

    def play(self, nick: str, move: Move[Reply], now: float) -> tuple[Reply, Mail]:
        raise Refusal("not_playing")

    def expire(self, now: float) -> Mail:
        self._on_tired()
        return ()

    def announce(self, now: float) -> Mail:
        return ()

    def leave(self, nick: str, now: float) -> Mail:
        self.players = ()
        return ()

    def disconnect(self, nick: str, now: float) -> Mail:
        return self.leave(nick, now)

    def reconnect(self, nick: str, now: float) -> Mail:
        return ()
