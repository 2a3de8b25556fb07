"""Boxes that open over a screen."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from wq.catalogue import say
from wq.client.terminal.fields import Choice, TextField, moved
from wq.client.terminal.screens.screen import Action, Screen
from wq.domain.table import Argument, Row
from wq.domain.vocabulary import TABLE
from wq.text.parsing import Draft, fill

if TYPE_CHECKING:
    from wq.client.terminal.app import App


class Pager(Screen):
    def __init__(self, app: "App", lines: Sequence[str]) -> None:
        super().__init__(app)
        self.lines, self.first = lines, 0

    def actions(self) -> list[Action]:
        return [Action("↑↓", "scroll"), Action("escape", "close", self.app.close_dialog)]

    def other_key(self, key: str) -> None:
        self.first = moved(self.first, key, len(self.lines))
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
        return [Action("enter", "confirm", self._enter), Action("↑↓", "move"), *change, *self.exits()]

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


class CommandForm(Form):
    """Asks for the arguments that a draft lacks, so that every command in the table has a form."""

    def __init__(self, app: "App", draft: Draft, arguments: Sequence[Argument]) -> None:
        self._draft, self._arguments = draft, arguments
        title = say(app.language, f"help.{draft.row.name}")
        title += "".join(f" · {value}" for name, value in draft.values.items() if name == "nick")
        super().__init__(app, title, {argument.name: _field(app, argument) for argument in arguments})

    def submit(self) -> None:
        draft = Draft(self._draft.row, dict(self._draft.values))
        for argument in self._arguments:
            field = self.fields[argument.name]
            text = field.text if isinstance(field, TextField) else field.value
            if text and not fill(draft, argument, text if argument.secret else text.strip()):
                self.fail(self.app.say("bad_value", name=field.label))
                return
        self.app.run(draft.command(), on_reply=lambda _: self.app.close_dialog(self), on_error=self.fail)


def _field(app: "App", argument: Argument) -> TextField | Choice:
    label = say(app.language, f"argument.{argument.name}")
    values = app.suggestions(argument) if argument.name != "nick" else ()
    if not values:
        return TextField(label, secret=argument.secret, required=argument.required)
    unset = [] if argument.required else [(None, "-")]
    return Choice(label, [*unset, *((value, app.voice.term(value)) for value in values)])


def ask_and_run(app: "App", row: Row, **values: Any) -> None:
    """Run a command, first asking for whatever `values` leave open. None leaves an argument out."""
    draft = Draft(row, {name: value for name, value in values.items() if value is not None})
    if unasked := [each for each in row.arguments if each.listed and each.name not in values]:
        app.dialog = CommandForm(app, draft, unasked)
    else:
        app.run(draft.command())


def confirm(app: "App", question: str, act: Callable[[], object]) -> None:
    app.dialog = Menu(app, question, [(app.say("no"), lambda: None), (app.say("yes"), act)])


def show_all_commands(app: "App") -> None:
    def show_group(group: str) -> None:
        items = [
            (say(app.language, f"help.{row.name}"), partial(ask_and_run, app, row))
            for row in rows
            if row.group == group
        ]
        app.dialog = Menu(app, say(app.language, f"group.{group}"), items)

    rows = [row for row in TABLE if row.listed]
    groups = dict.fromkeys(row.group for row in rows)
    app.dialog = Menu(
        app, app.say("menu"), [(say(app.language, f"group.{each}"), partial(show_group, each)) for each in groups]
    )
