"""The list of typing rooms."""

from functools import partial
from typing import TYPE_CHECKING

from wq.client.terminal.fields import moved
from wq.client.terminal.screens.dialogs import ask_and_run
from wq.client.terminal.screens.screen import Action, Screen
from wq.domain.typechallenge.messages import RoomList, Rooms, RoomSummary, Typing

if TYPE_CHECKING:
    from wq.client.terminal.app import App


class RoomsScreen(Screen):
    def __init__(self, app: "App") -> None:
        super().__init__(app)
        self.rooms: list[RoomSummary] = []
        self.position = 0
        self._refresh()

    def actions(self) -> list[Action]:
        app = self.app
        join = Action("enter", "join", lambda: app.run(Typing(room=self.rooms[self.position].room)))
        return [
            *([join] if self.rooms else []),
            Action("s", "solo", partial(app.run, Typing("solo"))),
            Action("n", "new_room", partial(ask_and_run, app, Typing.row, room=None)),
            Action("r", "refresh", self._refresh),
            Action("escape", "home", app.go_home),
            Action("/", "command", app.open_command_line),
        ]

    def other_key(self, key: str) -> None:
        self.position = moved(self.position, key, len(self.rooms))

    def _refresh(self) -> None:
        self.app.fetch(Rooms(), self._take)

    def _take(self, reply: RoomList) -> None:
        self.rooms, self.position = reply.rooms, 0
