"""One player in a room: their clock, and their figures in a round."""

import math

from attrs import define

from wq.domain.typechallenge import pace
from wq.domain.typechallenge.messages import Standing, TypingTally

LARGEST_ALLOWANCE_SECONDS = 0.1

_MOST_ERRORS_A_WORD = 100
_HIGHEST_WPM = 999


@define
class ClientClock:
    """Until the client has answered a probe, its timestamps count for nothing."""

    probed_at: float | None = None
    offset: float = 0.0
    allowance: float = 0.0

    def answered(self, client_ms: float, now: float) -> None:
        if self.probed_at is not None:
            round_trip = now - self.probed_at
            self.offset = client_ms / 1000 - (now - round_trip / 2)
            self.allowance = min(round_trip, LARGEST_ALLOWANCE_SECONDS)
            self.probed_at = None

    def when(self, client_ms: float | None, now: float) -> float:
        """The server time of a client's timestamp, as far as it can be believed."""
        if client_ms is None or not math.isfinite(client_ms - self.offset):
            return now
        return min(now, max(client_ms / 1000 - self.offset, now - self.allowance))


@define(eq=False)
class Typist:
    """The score is the letters typed. `effort` is the time spent on them, without waiting for words."""

    nick: str
    team: int
    handicap: int | None
    clock: ClientClock
    score: int = 0
    hits: int = 0
    errors: int = 0
    effort: float = 0.0
    last_hit: float = 0.0
    has_left: bool = False

    def credit(self, word: str, effort: float, count: int = 1) -> None:
        """A `count` of -1 takes a word back."""
        self.score += count * len(word)
        self.hits += count
        self.effort += count * effort

    def add_errors(self, count: int) -> None:
        self.errors += min(max(count, 0), _MOST_ERRORS_A_WORD)

    def standing(self, lives: int) -> Standing:
        return Standing(self.nick, self.score, 0 if self.has_left else lives, self._wpm(), self._accuracy())

    def tally(self) -> TypingTally:
        return TypingTally(self.nick, self.score, self._wpm(), self._accuracy(), self._wpm() <= pace.HUMAN_LIMIT_WPM)

    def _wpm(self) -> int:
        return min(round(pace.speed(self.score + self.hits, self.effort)), _HIGHEST_WPM)

    def _accuracy(self) -> float:
        return round(self.score / (self.score + self.errors), 2) if self.score else 0.0
