"""A duel, and its review. To a pupil, a class's round is a duel that holds the right answers back."""

from typing import TYPE_CHECKING

from wq.client.terminal.screens.dialogs import confirm
from wq.client.terminal.screens.screen import Action, next_tick
from wq.client.terminal.screens.words import WordsReview, WordsScreen
from wq.domain.commands import Leave, Rematch
from wq.domain.events import DuelEnded, DuelStarted, Progress
from wq.domain.terms import Outcome

if TYPE_CHECKING:
    from wq.client.terminal.app import App


class DuelScreen(WordsScreen):
    def __init__(self, app: "App", start: DuelStarted) -> None:
        super().__init__(app, start)
        self.start, self.ends = start, app.now() + start.seconds
        self.opponent = Progress(start.opponent, 0, 0)

    def fits(self, playing: str | None) -> bool:
        return playing in ("duel", "round")

    def is_asking(self) -> bool:
        """In a round, others may have more time."""
        return super().is_asking() and self.app.now() < self.ends

    def way_out(self) -> Action:
        app = self.app
        return Action("escape", "give_up", lambda: confirm(app, app.say("give_up"), lambda: app.run(Leave())))

    def saw(self, message: object) -> bool:
        match message:
            case DuelStarted() if self.word is not None:  # Back after a lost connection.
                self.move_on(message)
            case Progress():
                self.opponent = message
            case DuelEnded():
                self.app.show(ReviewScreen(self.app, message))
            case _:
                return super().saw(message)
        return True

    def left(self) -> None:
        self.word = None

    def next_change(self) -> float | None:
        return next_tick(self.ends, self.app.now())


class ReviewScreen(WordsReview):
    def __init__(self, app: "App", ended: DuelEnded) -> None:
        super().__init__(app, ended.review, Action("r", "rematch", lambda: app.run(Rematch())))
        self.ended = ended


def outcome_of(ended: DuelEnded, nick: str | None) -> Outcome:
    return "drawn" if ended.winner is None else "won" if ended.winner == nick else "lost"
