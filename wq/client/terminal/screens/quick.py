"""Waiting for whoever else wants a duel."""

from typing import TYPE_CHECKING

from wq.client.terminal.screens.screen import Action, Screen, next_tick
from wq.domain.commands import Cancel

if TYPE_CHECKING:
    from wq.client.terminal.app import App


class QuickScreen(Screen):
    game = "quick"

    def __init__(self, app: "App", seconds: float) -> None:
        super().__init__(app)
        self.ends = app.now() + seconds

    def actions(self) -> list[Action]:
        return [Action("escape", "cancel", self._cancel)]

    def next_change(self) -> float | None:
        return next_tick(self.ends, self.app.now())

    def _cancel(self) -> None:
        """Not with `leave`, which would give up a duel that has only just begun."""
        self.app.fetch(Cancel())
        self.app.go_home()
