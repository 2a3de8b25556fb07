"""Practice, and its review."""

from typing import TYPE_CHECKING

from wq.client.terminal.screens.command_forms import ask_and_run
from wq.client.terminal.screens.screen import Action
from wq.client.terminal.screens.words import WordsReview, WordsScreen
from wq.domain.practice.messages import Practice, PracticeEnded, PracticePlan, PracticeStarted

if TYPE_CHECKING:
    from wq.client.terminal.app import App


class PracticeScreen(WordsScreen):
    game = "practice"

    def way_out(self) -> Action:
        return Action("escape", "stop", self.app.leave_for_home)

    def saw(self, message: object) -> bool:
        match message:
            case PracticePlan():  # Another session takes this one's place.
                self.word = None
            case PracticeStarted() if self.word is not None:  # Back after a lost connection.
                self.move_on(message)
            case PracticeEnded():
                self.app.show(PracticeReview(self.app, message))
            case _:
                return super().saw(message)
        return True

    def left(self) -> None:
        self.app.go_home()


class PracticeReview(WordsReview):
    def __init__(self, app: "App", ended: PracticeEnded) -> None:
        super().__init__(app, ended.review, Action("p", "practice", lambda: ask_and_run(app, Practice.row)))
