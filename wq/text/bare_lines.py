"""When a line with no slash is a move and not a command.

This follows what the player was shown, not the server's state, because that is what they typed against.
"""

from wq.domain.commands import Answer
from wq.domain.events import DuelEnded, DuelStarted, MatchAborted
from wq.domain.refusal import Refusal
from wq.domain.replies import Verdict
from wq.domain.table import Row
from wq.text.parsing import Draft

LATE_SECONDS = 3.0
"""How long after a game was cut short a bare line is still taken as meant for it."""


class BareLines:
    def __init__(self) -> None:
        self._move: Row | None = None
        self._has_word = False
        self._late_until = 0.0

    def saw(self, message: object, now: float) -> None:
        match message:
            case DuelStarted() | Verdict():
                self._move, self._has_word = Answer.row, message.word is not None
            case DuelEnded() | MatchAborted():
                self._late_until = now + LATE_SECONDS if self._has_word else 0.0
                self._move, self._has_word = None, False

    def move(self, line: str, now: float) -> Draft | None:
        if self._move is not None:
            return Draft(self._move, {"text": line})
        if line and now < self._late_until:
            raise Refusal("not_playing", "late")
        return None
