"""What duels and practice share: words to translate one at a time, and the review afterwards."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from wq.client.terminal.fields import Scroll, TextField
from wq.client.terminal.screens.screen import Action, Screen
from wq.domain.commands import Answer
from wq.domain.events import DuelStarted
from wq.domain.practice.messages import PracticeStarted
from wq.domain.replies import Verdict
from wq.domain.results import ReviewedWord

if TYPE_CHECKING:
    from wq.client.terminal.app import App


class WordsScreen(Screen):
    def __init__(self, app: "App", start: DuelStarted | PracticeStarted) -> None:
        super().__init__(app)
        self.word: str | None
        self.language = start.language
        self.move_on(start)
        self.field = TextField()
        self.last: tuple[str, Verdict] | None = None

    def is_asking(self) -> bool:
        return self.word is not None

    def way_out(self) -> Action:
        """While words are being asked."""
        raise NotImplementedError

    def actions(self) -> list[Action]:
        app = self.app
        if not self.is_asking():
            return [Action("escape", "home", app.leave_for_home), Action("/", "command", app.open_command_line)]
        return [
            Action("enter", "answer", lambda: self._answer(self.field.text) if self.field.text.strip() else None),
            Action("tab", "pass", lambda: self._answer("")),
            self.way_out(),
        ]

    def other_key(self, key: str) -> None:
        if key == "/" and not self.field.text:
            self.app.open_command_line()
        elif self.is_asking():
            self.field.key(key)

    def saw(self, message: object) -> bool:
        if not isinstance(message, Verdict):
            return False
        self.last = self.word or "", message
        self.move_on(message)
        return True

    def takes_words(self) -> bool:
        return self.word is not None

    def move_on(self, position: DuelStarted | PracticeStarted | Verdict) -> None:
        self.word, self.index, self.score, self.words = position.word, position.index, position.score, position.words
        self._is_awaiting = False
        self.answered = position.words if position.index is None else position.index - 1

    def _answer(self, text: str) -> None:
        """Until the verdict brings the next word, a second answer stays in the field."""
        if self._is_awaiting:
            return
        if self.app.is_connected:
            self.field.set("")
        self._is_awaiting = True
        self.app.run(Answer(text, self.index), on_error=self._refused)

    def _refused(self, problem: str) -> None:
        self._is_awaiting = False
        self.app.complain(problem)


class WordsReview(Screen):
    def __init__(self, app: "App", review: Sequence[ReviewedWord], again: Action) -> None:
        super().__init__(app)
        self.review, self.scroll, self._again = review, Scroll(), again

    def actions(self) -> list[Action]:
        app = self.app
        return [
            self._again,
            Action("escape", "home", app.go_home),
            Action("↑↓", "scroll"),
            Action("/", "command", app.open_command_line),
        ]

    def other_key(self, key: str) -> None:
        self.scroll.key(key)
