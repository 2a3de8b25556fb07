"""The same commands as over telnet, with completion and history."""

import os.path
from typing import TYPE_CHECKING

from wq.catalogue import explain
from wq.client.terminal.fields import TextField, moved
from wq.client.terminal.screens.command_forms import CommandForm
from wq.client.terminal.screens.screen import Action, Screen
from wq.domain.refusal import Refusal
from wq.domain.vocabulary import BY_NAME
from wq.text.parsing import parse

if TYPE_CHECKING:
    from wq.client.terminal.app import App


class CommandLine(Screen):
    def __init__(self, app: "App") -> None:
        super().__init__(app)
        self.field = TextField()
        self._recalled = len(app.history)

    def actions(self) -> list[Action]:
        return [
            Action("enter", "run", self._run),
            Action("tab", "complete", self._complete),
            Action("↑↓", "earlier"),
            Action("escape", "close", self.app.close_dialog),
        ]

    def other_key(self, key: str) -> None:
        if key in ("up", "down"):
            lines = [*self.app.history, ""]
            self._recalled = moved(self._recalled, key, len(lines))
            self.field.set(lines[self._recalled])
        elif key == "backspace" and not self.field.text:
            self.app.close_dialog()
        else:
            self.field.key(key)
            self.field.text = self.field.text.lstrip("/ ")  # Or the command, and its password, would go unrecognised.
            self.field.after_cursor = min(self.field.after_cursor, len(self.field.text))

    def completions(self) -> list[str]:
        """What the last word could become."""
        *before, last = self.field.text.split(" ")
        if not before or before[0] == "help":
            names = [row.name for row in self.app.commands()]
            return _starting(last, names) or _starting(last, list(BY_NAME))
        row = BY_NAME.get(before[0].casefold())
        arguments = [each for each in row.arguments if each.listed][len(before) - 1 :] if row else []
        open_ones = arguments[:1] if arguments and arguments[0].required else arguments
        return _starting(last, [value for argument in open_ones for value in self.app.suggestions(argument)])

    def shown(self) -> str:
        """With a password in it hidden."""
        name, *words = self.field.text.split(" ")
        row = BY_NAME.get(name.casefold())
        first = next((at for at, each in enumerate(row.arguments) if each.secret), len(words)) if row else len(words)
        return " ".join([name, *words[:first], *("*" * len(word) for word in words[first:])])

    def _complete(self) -> None:
        if found := self.completions():
            head = self.field.text[: self.field.text.rfind(" ") + 1]
            completed = head + (found[0] + " " if len(found) == 1 else os.path.commonprefix(found))  # noqa: RUF071
            self.field.set(max(completed, self.field.text, key=len))

    def _run(self) -> None:
        app, line = self.app, self.field.text.strip()
        app.close_dialog()
        if line and self.shown() == self.field.text and app.history[-1:] != [line]:
            app.history.append(line)
        try:
            draft = parse(line)
        except Refusal as refusal:
            app.complain(explain(app.language, refusal))
            return
        if draft.missing():
            secrets = [each for each in draft.row.arguments if each.secret and each.name not in draft.values]
            app.dialog = CommandForm(app, draft, secrets)
        else:
            app.run(draft.command())


def _starting(prefix: str, words: list[str]) -> list[str]:
    return [word for word in dict.fromkeys(words) if word.casefold().startswith(prefix.casefold())]
