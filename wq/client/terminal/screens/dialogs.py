"""Boxes that open over a screen."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from wq.client.terminal.fields import Choice, Scroll, TextField, moved
from wq.client.terminal.screens.screen import Action, Screen

if TYPE_CHECKING:
    from wq.client.terminal.app import App


class Pager(Screen):
    def __init__(self, app: "App", lines: Sequence[str]) -> None:
        super().__init__(app)
        self.lines, self.scroll = lines, Scroll()

    def actions(self) -> list[Action]:
        return [Action("↑↓", "scroll"), Action("escape", "close", self.app.close_dialog)]

    def other_key(self, key: str) -> None:
        self.scroll.key(key)
        if key in ("enter", "q"):
            self.app.close_dialog()


class Menu(Screen):
    def __init__(self, app: "App", title: str, items: Sequence[tuple[str, Callable[[], object]]]) -> None:
        super().__init__(app)
        self.title, self.items, self.position = title, items, 0

    def actions(self) -> list[Action]:
        return [
            Action("↑↓", "move"),
            Action("enter", "choose", self._choose),
            Action("escape", "close", self.app.close_dialog),
        ]

    def other_key(self, key: str) -> None:
        self.position = moved(self.position, key, len(self.items))

    def _choose(self) -> None:
        self.app.close_dialog()
        self.items[self.position][1]()


class Form(Screen):
    """Enter goes to the first required field that is empty, and submits when there is none."""

    def __init__(self, app: "App", title: str, fields: dict[str, TextField | Choice]) -> None:
        super().__init__(app)
        self.title, self.fields = title, fields
        self.focus = self._first_empty() or 0
        self.problem = ""

    def actions(self) -> list[Action]:
        change = [Action("←→", "change")] if isinstance(self._focused(), Choice) else []
        move = [Action("↑↓", "move")] if len(self.fields) > 1 else []
        return [Action("enter", "confirm", self._enter), *move, *change, *self.exits()]

    def hint(self) -> str:
        """Shown under the fields while there is no problem."""
        return ""

    def exits(self) -> list[Action]:
        return [Action("escape", "close", self.app.close_dialog)]

    def other_key(self, key: str) -> None:
        step = {"tab": 1, "down": 1, "back-tab": -1, "up": -1}.get(key, 0)
        self.focus = (self.focus + step) % len(self.fields)
        self._focused().key(key)

    def submit(self) -> None:
        raise NotImplementedError

    def fail(self, problem: str) -> None:
        self.problem = problem

    def _focused(self) -> TextField | Choice:
        return list(self.fields.values())[self.focus]

    def _first_empty(self) -> int | None:
        fields = enumerate(self.fields.values())
        return next(
            (at for at, each in fields if isinstance(each, TextField) and each.required and not each.text), None
        )

    def _enter(self) -> None:
        empty = self._first_empty()
        if empty is None:
            self.problem = ""
            self.submit()
        else:
            self.focus = empty


def confirm(app: "App", question: str, act: Callable[[], object]) -> None:
    app.dialog = Menu(app, question, [(app.say("no"), lambda: None), (app.say("yes"), act)])
