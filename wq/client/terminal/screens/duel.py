"""A duel, and its review."""

from typing import TYPE_CHECKING

from wq.client.terminal.fields import Scroll, TextField
from wq.client.terminal.screens.dialogs import confirm
from wq.client.terminal.screens.screen import Action, Screen, next_tick
from wq.domain.commands import Answer, Leave, Rematch
from wq.domain.events import DuelEnded, DuelStarted, Progress
from wq.domain.replies import Verdict
from wq.domain.terms import Outcome

if TYPE_CHECKING:
    from wq.client.terminal.app import App


class DuelScreen(Screen):
    game = "duel"

    def __init__(self, app: "App", start: DuelStarted) -> None:
        super().__init__(app)
        self.start, self.ends = start, app.now() + start.seconds
        self.word: str | None
        self._move_on(start)
        self.opponent = Progress(start.opponent, 0, 0)
        self.field = TextField()
        self.last: tuple[str, Verdict] | None = None

    def actions(self) -> list[Action]:
        app = self.app
        if self.word is None:
            return [Action("escape", "home", app.leave_for_home), Action("/", "command", app.open_command_line)]
        return [
            Action("enter", "answer", lambda: self._answer(self.field.text) if self.field.text.strip() else None),
            Action("tab", "pass", lambda: self._answer("")),
            Action("escape", "give_up", lambda: confirm(app, app.say("give_up"), lambda: app.run(Leave()))),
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
                self._move_on(message)
            case DuelStarted() if self.word is not None:  # Back after a lost connection.
                self._move_on(message)
            case Progress():
                self.opponent = message
            case DuelEnded():
                self.app.show(ReviewScreen(self.app, message))
            case _:
                return False
        return True

    def left(self) -> None:
        self.word = None

    def takes_words(self) -> bool:
        return self.word is not None

    def next_change(self) -> float | None:
        return next_tick(self.ends, self.app.now())

    def _move_on(self, position: DuelStarted | Verdict) -> None:
        self.word, self.index, self.score = position.word, position.index, position.score
        self.answered = position.words if position.index is None else position.index - 1

    def _answer(self, text: str) -> None:
        if self.app.is_connected:
            self.field.set("")
        self.app.run(Answer(text, self.index))


class ReviewScreen(Screen):
    def __init__(self, app: "App", ended: DuelEnded) -> None:
        super().__init__(app)
        self.ended, self.scroll = ended, Scroll()

    def actions(self) -> list[Action]:
        app = self.app
        return [
            Action("r", "rematch", lambda: app.run(Rematch())),
            Action("escape", "home", app.go_home),
            Action("↑↓", "scroll"),
            Action("/", "command", app.open_command_line),
        ]

    def other_key(self, key: str) -> None:
        self.scroll.key(key)


def outcome_of(ended: DuelEnded, nick: str | None) -> Outcome:
    return "drawn" if ended.winner is None else "won" if ended.winner == nick else "lost"
