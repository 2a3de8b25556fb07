"""The dungeon."""

from collections import deque
from functools import partial
from typing import TYPE_CHECKING

from wq.client.terminal.screens.dialogs import confirm
from wq.client.terminal.screens.screen import Action, Screen
from wq.domain.dungeon.messages import Again, Drink, Fight, Flee, Scene

if TYPE_CHECKING:
    from wq.client.terminal.app import App


class DungeonScreen(Screen):
    def __init__(self, app: "App", scene: Scene) -> None:
        super().__init__(app)
        self.scenes: deque[Scene] = deque(maxlen=50)
        self.saw(scene)

    def actions(self) -> list[Action]:
        app = self.app
        command, outcome = Action("/", "command", app.open_command_line), self.scenes[-1].outcome
        if outcome is None:
            moves = {"1": Fight(), "2": Drink(), "3": Flee()}
            return [
                *(Action(key, move.row.name, partial(app.run, move)) for key, move in moves.items()),
                Action("escape", "give_up", lambda: confirm(app, app.say("give_up"), app.leave_for_home)),
                command,
            ]
        home = Action("escape", "home", app.leave_for_home)
        if outcome == "lost":
            return [Action("enter", "home", app.go_home), home, command]
        return [Action("enter", "again", partial(app.run, Again())), home, command]

    def saw(self, message: object) -> bool:
        if not isinstance(message, Scene):
            return False
        if message.round == 0:
            self.scenes.clear()
        self.scenes.append(message)
        self.game = None if message.outcome == "lost" else "dungeon"
        return True

    def left(self) -> None:
        self.app.go_home()
