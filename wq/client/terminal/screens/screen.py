"""What all screens and dialogs share."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from wq.client.terminal.app import App

DEAF_SECONDS = 1.0
"""How long keys are ignored after a game ends, since they were meant for it."""


class Action(NamedTuple):
    """`label` is a catalogue key under `key.`. With no `run` it only tells of a key that is handled elsewhere."""

    key: str
    label: str
    run: Callable[[], object] | None = None


class Screen:
    def __init__(self, app: "App") -> None:
        self.app = app

    def actions(self) -> list[Action]:
        """The keys that work now. All are shown."""
        return []

    def key(self, key: str) -> None:
        for action in self.actions():
            if action.run and action.key == key.lower():
                action.run()
                return
        self.other_key(key)

    def other_key(self, key: str) -> None:
        """A key that is no action's."""

    def saw(self, message: object) -> bool:
        """Take in a reply or an event. Returns whether the screen shows it; if not, it is put into words."""
        return False

    def is_moving(self) -> bool:
        """Whether it changes with time alone."""
        return False
