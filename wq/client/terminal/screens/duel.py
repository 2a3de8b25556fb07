"""A duel, and its review."""

from typing import TYPE_CHECKING

from wq.client.terminal.fields import TextField, moved
from wq.client.terminal.screens.dialogs import confirm
from wq.client.terminal.screens.screen import DEAF_SECONDS, Action, Screen
from wq.domain.commands import Answer, Leave, Rematch
from wq.domain.events import DuelEnded, DuelStarted, Progress
from wq.domain.replies import Verdict

if TYPE_CHECKING:
    from wq.client.terminal.app import App


class DuelScreen(Screen):
    def __init__(self, app: "App", start: DuelStarted) -> None:
        super().__init__(app)
        self.start, self.ends = start, app.now() + start.seconds
        self.word, self.index, self.score = start.word, start.index, start.score
        self.opponent = Progress(start.opponent, 0, 0)
        self.field = TextField()
        self.last: tuple[str, Verdict] | None = None

    @property
    def answered(self) -> int:
        return self.start.words if self.index is None else self.index - 1

    def actions(self) -> list[Action]:
        if self.word is None:
            return [Action("/", "command", self.app.open_command_line)]
        return [
            Action("enter", "answer", lambda: self._answer(self.field.text) if self.field.text.strip() else None),
            Action("tab", "pass", lambda: self._answer("")),
            Action("escape", "give_up", lambda: confirm(self.app, self.app.say("give_up"), self._give_up)),
        ]

    def other_key(self, key: str) -> None:
        if key == "/" and not self.field.text:
            self.app.open_command_line()
        elif self.word is not None:
            self.field.key(key)

    def saw(self, message: object) -> bool:
        match message:
            case Verdict():
                self.last = self.word or "", message
                self.word, self.index, self.score = message.word, message.index, message.score
            case Progress():
                self.opponent = message
            case DuelEnded():
                self.app.show(ReviewScreen(self.app, message, was_typing=self.word is not None))
            case _:
                return False
        return True

    def is_moving(self) -> bool:
        return True

    def _answer(self, text: str) -> None:
        self.field.set("")
        self.app.run(Answer(text, self.index))

    def _give_up(self) -> None:
        self.word = None
        self.app.run(Leave())


class ReviewScreen(Screen):
    def __init__(self, app: "App", ended: DuelEnded, was_typing: bool) -> None:
        super().__init__(app)
        self.ended, self.first = ended, 0
        self._deaf_until = app.now() + DEAF_SECONDS * was_typing

    def actions(self) -> list[Action]:
        app = self.app
        return [
            Action("r", "rematch", lambda: app.run(Rematch())),
            Action("escape", "home", app.go_home),
            Action("↑↓", "scroll"),
            Action("/", "command", app.open_command_line),
        ]

    def key(self, key: str) -> None:
        if self.app.now() >= self._deaf_until:
            super().key(key)

    def other_key(self, key: str) -> None:
        self.first = moved(self.first, key, len(self.ended.review))
