"""When a line with no slash is a move and not a command.

This follows what the player was shown, not the server's state, because that is what they typed against.
"""

from wq.domain.commands import Answer, Leave
from wq.domain.dungeon.messages import Again, DungeonResumed, Scene
from wq.domain.events import DuelEnded, DuelStarted, MatchAborted
from wq.domain.practice.messages import PracticeEnded, PracticeStarted
from wq.domain.refusal import Refusal
from wq.domain.replies import Queued, Verdict
from wq.domain.table import Row
from wq.domain.typechallenge.messages import InRoom, Type, TypingEnded, TypingMissed, TypingStarted
from wq.text.parsing import Draft

LATE_SECONDS = 3.0
"""How long after a game was cut short a bare line is still taken as meant for it."""

_PLAY_AGAIN = dict.fromkeys(("y", "yes", "s", "si", "sì"), Again.row) | dict.fromkeys(("n", "no"), Leave.row)


class BareLines:
    def __init__(self) -> None:
        self._move: Row | None = None
        self._has_word = self._was_asked_again = False
        self._late_until = 0.0

    def saw(self, message: object, now: float) -> None:
        match message:
            case DuelStarted() | PracticeStarted() | Verdict():
                self._move, self._has_word, self._was_asked_again = Answer.row, message.word is not None, False
            case InRoom() | Queued():
                self._was_asked_again = False
            case TypingStarted():
                self._move, self._has_word = Type.row, True
            case DuelEnded() | PracticeEnded() | MatchAborted() | TypingEnded() | TypingMissed(lives=0) if self._move:
                self._late_until = now + LATE_SECONDS if self._has_word else 0.0
                self._move = None
            case Scene(outcome=outcome) | DungeonResumed(scene=Scene(outcome=outcome)):
                self._was_asked_again, self._late_until = outcome in ("won", "drawn"), 0.0

    def move(self, line: str, now: float) -> Draft | None:
        if self._move is not None:
            return Draft(self._move, {"text": line})
        if line and now < self._late_until:
            raise Refusal("not_playing", "late")
        if self._was_asked_again and line.casefold() in _PLAY_AGAIN:
            return Draft(_PLAY_AGAIN[line.casefold()])
        return None
