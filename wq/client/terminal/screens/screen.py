"""What all screens and dialogs share."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from wq.domain.table import Row

if TYPE_CHECKING:
    from wq.client.terminal.app import App

REFRESH_SECONDS = 4.0


class Action(NamedTuple):
    """`label` is a catalogue key under `key.`. With no `run` it only tells of a key that is handled elsewhere."""

    key: str
    label: str
    run: Callable[[], object] | None = None


class Screen:
    game: str | None = None
    """The server's name for the game that the player must be in for this screen to make sense."""

    def __init__(self, app: "App") -> None:
        self.app = app

    def fits(self, playing: str | None) -> bool:
        """Whether it can stay up for a player who comes back to the game `playing`."""
        return self.game in (None, playing)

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

    def left(self) -> None:
        """The player has left the game."""

    def presets(self, row: Row) -> dict[str, object]:
        """What a command's form starts with when it opens over this screen."""
        return {}

    def takes_words(self) -> bool:
        """Whether the player is typing against the clock."""
        return False

    def next_change(self) -> float | None:
        """In how many seconds it looks different through time alone, if ever."""
        return None

    def stale_after(self) -> float | None:
        """How often `refresh` is needed, if it shows something whose change no event tells of."""
        return None

    def refresh(self) -> None:
        """Ask the server again for what is on show."""


def next_tick(ends: float, now: float) -> float | None:
    """In how many seconds a countdown shows its next whole second."""
    return (ends - now) % 1 + 0.001 if now < ends else None
