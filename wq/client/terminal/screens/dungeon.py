"""The dungeon."""

from collections import deque
from functools import partial
from typing import TYPE_CHECKING

from wq.client.terminal.screens.screen import Action, Screen
from wq.domain.commands import Leave
from wq.domain.dungeon.messages import Again, Drink, Fight, Flee, Scene

if TYPE_CHECKING:
    from wq.client.terminal.app import App


class DungeonScreen(Screen):
    def __init__(self, app: "App", scene: Scene) -> None:
        super().__init__(app)
        self.scenes = deque([scene], maxlen=50)

    def actions(self) -> list[Action]:
        app = self.app
        command = Action("/", "command", app.open_command_line)
        match self.scenes[-1].outcome:
            case None:
                moves = {"1": Fight(), "2": Drink(), "3": Flee()}
                return [*(Action(key, move.row.name, partial(app.run, move)) for key, move in moves.items()), command]
            case "lost":
                return [Action("escape", "home", app.go_home), command]
        return [Action("enter", "again", partial(app.run, Again())), Action("escape", "home", self._leave), command]

    def saw(self, message: object) -> bool:
        if not isinstance(message, Scene):
            return False
        if message.round == 0:
            self.scenes.clear()
        self.scenes.append(message)
        return True

    def _leave(self) -> None:
        self.app.fetch(Leave(), lambda _: self.app.go_home())
