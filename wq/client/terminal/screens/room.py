"""A typing room: its lobby, playing a round, and watching one."""

from functools import partial
from typing import TYPE_CHECKING

from wq.client.terminal.fields import moved
from wq.client.terminal.screens.dialogs import ask_and_run, confirm
from wq.client.terminal.screens.field_of_words import FieldOfWords
from wq.client.terminal.screens.screen import DEAF_SECONDS, Action, Screen
from wq.domain.commands import Leave
from wq.domain.typechallenge import messages
from wq.domain.typechallenge.messages import Standing, TypingEnded, TypingRoom

if TYPE_CHECKING:
    from wq.client.terminal.app import App


class RoomScreen(Screen):
    """`field` is there while the player is typing."""

    def __init__(self, app: "App", room: TypingRoom) -> None:
        super().__init__(app)
        self.field: FieldOfWords | None = None
        self.lives = self.score = self.position = 0
        self.standings: dict[str, Standing] = {}
        self.ended: TypingEnded | None = None
        self._deaf_until = 0.0
        self._take_room(room)

    def actions(self) -> list[Action]:
        app = self.app
        if self.field is not None:
            return [Action("escape", "give_up", lambda: confirm(app, app.say("give_up"), partial(app.run, Leave())))]
        is_unready = any(each.nick == app.client.nick and each.state == "settings" for each in self.room.members)
        invite = Action("i", "invite", partial(ask_and_run, app, messages.Invite.row))
        return [
            *([Action("enter", "ready", partial(app.run, messages.Ready()))] if is_unready else []),
            *(self._host_actions() if self.room.host == app.client.nick and not self.room.running else []),
            *([invite] if self.room.settings.mode != "solo" else []),
            Action("escape", "leave", partial(app.run, Leave())),
            Action("/", "command", app.open_command_line),
        ]

    def key(self, key: str) -> None:
        if self.app.now() >= self._deaf_until:
            super().key(key)

    def other_key(self, key: str) -> None:
        if self.field is None:
            self.position = moved(self.position, key, len(self.room.members))
        elif command := self.field.key(key, self.app.now()):
            self.app.run(command)

    def saw(self, message: object) -> bool:
        match message:
            case TypingRoom():
                self._take_room(message)
            case messages.TypingStarted():
                self.field, self.ended, self._deaf_until = FieldOfWords(), None, 0.0
                self.lives, self.score = message.lives, message.score
                self.app.close_dialog()
            case messages.TypingWord() if self.field:
                self.field.add(message, self.app.now())
            case messages.TypingTaken() if self.field:
                self.field.remove(message.word_id)
            case messages.TypingMissed() if self.field:
                self.field.remove(message.word_id)
                self.lives = message.lives
                if not message.lives:
                    self._stop_typing()
            case messages.Typed():
                self.score = message.score
            case messages.TypingStandings():
                self.standings |= {standing.nick: standing for standing in message.players}
            case TypingEnded():
                self.ended, self.standings = message, {}
                self._stop_typing()
            case messages.TypingLeft():
                self.app.go_home()
                return False
            case _:
                return False
        return True

    def is_moving(self) -> bool:
        return self.field is not None or self.starts is not None

    def _host_actions(self) -> list[Action]:
        app, mode, nick = self.app, self.room.settings.mode, self.room.members[self.position].nick
        rows = {"teams": [messages.Team.row, messages.Handicap.row], "battle": [messages.Handicap.row]}.get(mode, [])
        return [
            Action("s", "setup", partial(ask_and_run, app, messages.Setup.row)),
            *(Action(row.name[0], row.name, partial(ask_and_run, app, row, nick=nick)) for row in rows),
            *([Action("↑↓", "move")] if rows else []),
        ]

    def _take_room(self, room: TypingRoom) -> None:
        self.room = room
        self.starts = None if room.seconds is None else self.app.now() + room.seconds
        self.position = min(self.position, len(room.members) - 1)

    def _stop_typing(self) -> None:
        if self.field is not None:
            self.field, self._deaf_until = None, self.app.now() + DEAF_SECONDS
