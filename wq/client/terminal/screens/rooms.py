"""The list of typing rooms."""

from functools import partial
from typing import TYPE_CHECKING

from wq.client.terminal.fields import moved
from wq.client.terminal.screens.command_forms import ask_and_run
from wq.client.terminal.screens.screen import REFRESH_SECONDS, Action, Screen
from wq.domain.table import Row
from wq.domain.typechallenge.messages import RoomList, Rooms, RoomSummary, Typing

if TYPE_CHECKING:
    from wq.client.terminal.app import App


class RoomsScreen(Screen):
    def __init__(self, app: "App") -> None:
        super().__init__(app)
        self.rooms: list[RoomSummary] = []
        self.position = 0
        self.refresh()

    def actions(self) -> list[Action]:
        app = self.app
        join = Action("enter", "join", lambda: app.run(Typing(room=self.rooms[self.position].room)))
        return [
            *([Action("↑↓", "move"), join] if self.rooms else []),
            Action("s", "solo", partial(app.run, Typing("solo"))),
            Action("n", "new_room", partial(ask_and_run, app, Typing.row, room=None)),
            Action("escape", "home", app.go_home),
            Action("/", "command", app.open_command_line),
        ]

    def other_key(self, key: str) -> None:
        self.position = moved(self.position, key, len(self.rooms))

    def presets(self, row: Row) -> dict[str, object]:
        return {"mode": "battle", "language": "it"} if row is Typing.row else {}

    def stale_after(self) -> float | None:
        return REFRESH_SECONDS

    def refresh(self) -> None:
        self.app.fetch(Rooms(), self._take)

    def _take(self, reply: RoomList) -> None:
        selected = self.rooms[self.position].room if self.rooms else None
        self.rooms = reply.rooms
        self.position = next((at for at, each in enumerate(self.rooms) if each.room == selected), 0)
