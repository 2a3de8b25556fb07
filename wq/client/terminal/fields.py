"""Things to type in and choose from. A key is one character, or a name such as "enter"."""

import unicodedata
from collections.abc import Sequence
from typing import Any

from attrs import define

LONGEST_TEXT = 1000
"""Room for the names of a class."""


@define
class TextField:
    label: str = ""
    text: str = ""
    secret: bool = False
    required: bool = True
    after_cursor: int = 0

    @property
    def cursor(self) -> int:
        return len(self.text) - self.after_cursor

    def set(self, text: str) -> None:
        self.text, self.after_cursor = text, 0

    def key(self, key: str) -> None:
        before, after = self.text[: self.cursor], self.text[self.cursor :]
        match key:
            case "backspace":
                before = before[:-1]
            case "delete":
                after = after[1:]
            case "left":
                before, after = before[:-1], before[-1:] + after
            case "right":
                before, after = before + after[:1], after[1:]
            case "home" | "ctrl-a":
                before, after = "", self.text
            case "end" | "ctrl-e":
                before, after = self.text, ""
            case "ctrl-u":
                before = ""
            case "ctrl-w":
                before = before.rstrip()[: before.rstrip().rfind(" ") + 1]
            case _ if len(key) == 1:
                before = unicodedata.normalize("NFC", before + key)[:LONGEST_TEXT]
        self.text, self.after_cursor = before + after, len(after)


@define
class Choice:
    """`options` are pairs of a value and its name for people."""

    label: str
    options: Sequence[tuple[Any, str]]
    position: int = 0

    @property
    def value(self) -> Any:
        return self.options[self.position][0]

    def key(self, key: str) -> None:
        """A letter goes to the next option that begins with it."""
        step = {"right": 1, " ": 1, "left": -1}.get(key, 0)
        ahead = [(self.position + at + 1) % len(self.options) for at in range(len(self.options))]
        begun = (at for at in ahead if self.options[at][1][:1].casefold() == key.casefold())
        self.position = next(begun, (self.position + step) % len(self.options))


@define
class Scroll:
    """How far down a text is. Only its view knows how much fits, and says so through `window`."""

    first: int = 0
    last_first: int = 0

    def key(self, key: str) -> None:
        self.first = moved(self.first, key, self.last_first + 1)

    def window(self, count: int, rows: int) -> range:
        self.last_first = max(0, count - rows)
        self.first = min(self.first, self.last_first)
        return range(self.first, min(count, self.first + rows))


def moved(position: int, key: str, count: int) -> int:
    """A position among `count` rows after a key."""
    step = {"up": -1, "down": 1, "page-up": -10, "page-down": 10, "home": -count, "end": count}.get(key, 0)
    return max(0, min(position + step, count - 1))
