"""Forms and menus made from the command table, so that every command has one."""

from collections.abc import Sequence
from functools import partial
from inspect import signature
from typing import TYPE_CHECKING, Any

from wq.catalogue import MESSAGES, say
from wq.client.terminal.fields import Choice, TextField
from wq.client.terminal.screens.dialogs import Form, Menu
from wq.domain.nicks import BOT
from wq.domain.table import Argument, Row
from wq.domain.typechallenge.messages import MOST_TEAMS
from wq.text.parsing import Draft, fill

if TYPE_CHECKING:
    from wq.client.terminal.app import App

_BEFORE_LOGIN = ("register", "login", "resume")
_FOR_FRIENDS = ("invite", "remove_friend")


class CommandForm(Form):
    """Asks for the arguments that a draft lacks."""

    def __init__(self, app: "App", draft: Draft, arguments: Sequence[Argument]) -> None:
        self._draft, self._arguments, row = draft, arguments, draft.row
        title = MESSAGES[app.language].get(f"form.{row.name}") or say(app.language, f"help.{row.name}")
        title += "".join(f": {value}" for name, value in draft.values.items() if name == "nick")
        parameters = signature(row.command).parameters.values()
        presets = {each.name: each.default for each in parameters if each.default is not each.empty}
        presets |= app.screen.presets(row)
        super().__init__(app, title, {each.name: _field(app, row, each, presets.get(each.name)) for each in arguments})

    def hint(self) -> str:
        mode = self.fields.get("mode")
        if isinstance(mode, Choice) and mode.value:
            return self.app.say(f"about_{mode.value}")
        return MESSAGES[self.app.language].get(f"hint.{self._draft.row.name}", "")

    def submit(self) -> None:
        draft = Draft(self._draft.row, dict(self._draft.values))
        for argument in self._arguments:
            field = self.fields[argument.name]
            text = field.text if isinstance(field, TextField) else field.value
            if text and not fill(draft, argument, text if argument.secret else text.strip()):
                self.fail(self.app.say("bad_value", name=field.label))
                return
        self.app.run(draft.command(), on_reply=lambda _: self.app.close_dialog(self), on_error=self.fail)


def ask_and_run(app: "App", row: Row, **values: Any) -> None:
    """Run a command, first asking for whatever `values` leave open. None leaves an argument out."""
    draft = Draft(row, {name: value for name, value in values.items() if value is not None})
    if unasked := [each for each in row.arguments if each.name not in values and _is_worth_asking(app, each, values)]:
        app.dialog = CommandForm(app, draft, unasked)
    else:
        app.run(draft.command())


def show_all_commands(app: "App") -> None:
    groups = dict.fromkeys(row.group for row in app.commands())
    items = [(say(app.language, f"group.{group}"), partial(_show_group, app, group)) for group in groups]
    app.dialog = Menu(app, app.say("menu"), items)


def show_commands(app: "App", title: str, rows: Sequence[Row], **values: Any) -> None:
    items = [(say(app.language, f"help.{row.name}"), partial(ask_and_run, app, row, **values)) for row in rows]
    app.dialog = Menu(app, title, items)


def _show_group(app: "App", group: str) -> None:
    rows = [row for row in app.commands() if row.group == group and row.name not in _BEFORE_LOGIN]
    show_commands(app, say(app.language, f"group.{group}"), rows)


def _is_worth_asking(app: "App", argument: Argument, values: dict[str, Any]) -> bool:
    if argument.name == "strength":
        return bool(values.get("nick", BOT) == BOT)
    return argument.listed and (argument.name != "list" or argument.required or bool(app.home.lists))


def _field(app: "App", row: Row, argument: Argument, preset: object) -> TextField | Choice:
    label = say(app.language, f"argument.{argument.name}")
    if options := _options(app, row, argument, preset):
        return Choice(label, options, next((at for at, (value, _) in enumerate(options) if value == preset), 0))
    return TextField(label, "" if preset is None else str(preset), argument.secret, argument.required)


def _options(app: "App", row: Row, argument: Argument, preset: object) -> list[tuple[str | None, str]]:
    """Empty for an argument that is typed."""
    values = [str(at + 1) for at in range(MOST_TEAMS)] if argument.name == "team" else app.suggestions(argument)
    if argument.type is bool:
        return [(None, app.say("no")), ("true", app.say("yes"))]
    if argument.name in ("nick", "list", "classroom"):
        names: list[tuple[str | None, str]] = [(name, name) for name in _names(app, row, argument)]
        return [(None, "-"), *names] if names and not argument.required else names
    options: list[tuple[str | None, str]] = [(value, app.voice.term(value)) for value in values if value != "any"]
    if argument.name == "topic":
        options.sort(key=lambda option: option[1])
    if argument.name in ("level", "topic"):  # To `setup`, no value at all means no change.
        return [("any" if row.name == "setup" else None, app.voice.term("any")), *options]
    return [(None, "-"), *options] if options and preset is None and not argument.required else options


def _names(app: "App", row: Row, argument: Argument) -> Sequence[str]:
    """The people, lists or classes to choose from. There are none where any name will do."""
    if row.name in _FOR_FRIENDS:
        return [friend.nick for friend in app.home.people if friend in app.home.friends]
    if argument.name == "nick":
        return [*app.suggestions(argument), BOT] if row.name == "challenge" else []
    return [] if row.name == "create_class" else app.suggestions(argument)
