"""A typing room: its lobby, playing a round, and watching one."""

from functools import partial
from typing import TYPE_CHECKING

from attrs import asdict

from wq.client.terminal.fields import moved
from wq.client.terminal.screens.command_forms import ask_and_run
from wq.client.terminal.screens.dialogs import confirm
from wq.client.terminal.screens.field_of_words import FieldOfWords
from wq.client.terminal.screens.screen import Action, Screen, next_tick
from wq.domain.table import Row
from wq.domain.typechallenge import messages
from wq.domain.typechallenge.messages import Standing, State, TypingEnded, TypingRoom

if TYPE_CHECKING:
    from wq.client.terminal.app import App

_FRAME_SECONDS = 1 / 30


class RoomScreen(Screen):
    """`field` is there while the player is typing."""

    game = "typing"

    def __init__(self, app: "App", room: TypingRoom) -> None:
        super().__init__(app)
        self.field: FieldOfWords | None = None
        self.lives = self.score = self.position = 0
        self.standings: dict[str, Standing] = {}
        self.ended: TypingEnded | None = None
        self._nick = app.client.nick
        self._take_room(room)

    def actions(self) -> list[Action]:
        app = self.app
        if self.field is not None:
            give_up = Action("escape", "give_up", lambda: confirm(app, app.say("give_up"), app.leave_for_home))
            return [give_up, Action("enter", "take_word")] if self.field.whole() else [give_up]
        invite = Action("i", "invite", partial(ask_and_run, app, messages.Invite.row))
        return [
            *(
                [Action("enter", "ready", partial(app.run, messages.Ready()))]
                if self._own_state() == "settings"
                else []
            ),
            *(self._host_actions() if self.room.host == app.client.nick and not self.room.running else []),
            *([invite] if self.room.settings.mode != "solo" else []),
            Action("escape", "leave", app.leave_for_home),
            Action("/", "command", app.open_command_line),
        ]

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
                self.field, self.ended = FieldOfWords(), None
                self.lives, self.score = message.lives, message.score
                self.app.show(self)  # With no dialog or notice left over.
            case messages.TypingWord() if self.field:
                self.field.add(message, self.app.now())
            case messages.TypingTaken() if self.field:
                self.field.remove(message.word_id)
            case messages.TypingMissed() if self.field:
                self.field.remove(message.word_id)
                self.lives = message.lives
                self.app.complain(self.app.say("missed", word=message.word))
            case messages.Typed():
                self.score = message.score
            case messages.TypingStandings():
                self.standings |= {standing.nick: standing for standing in message.players}
                # A teammate who was quicker can take a word back.
                self.score = next((each.score for each in message.players if each.nick == self._nick), self.score)
            case TypingEnded():
                self.ended, self.standings, self.field = message, {}, None
            case messages.TypingLeft():
                self.app.go_home()
                return False
            case _:
                return False
        return True

    def member_commands(self) -> list[Row]:
        """What the player can do to the selected member."""
        by_mode = {"teams": [messages.Team.row, messages.Handicap.row], "battle": [messages.Handicap.row]}
        return by_mode.get(self.room.settings.mode, []) if self.room.host == self._nick else []

    def presets(self, row: Row) -> dict[str, object]:
        settings = self.room.settings
        return asdict(settings) | asdict(settings.selection) if row is messages.Setup.row else {}

    def takes_words(self) -> bool:
        return self.field is not None

    def next_change(self) -> float | None:
        if self.field is not None:
            return _FRAME_SECONDS
        return None if self.starts is None else next_tick(self.starts, self.app.now())

    def _own_state(self) -> State | None:
        return next((each.state for each in self.room.members if each.nick == self._nick), None)

    def _host_actions(self) -> list[Action]:
        app, rows, nick = self.app, self.member_commands(), self.room.members[self.position].nick
        return [
            Action("s", "setup", partial(ask_and_run, app, messages.Setup.row)),
            *(Action(row.name[0], row.name, partial(ask_and_run, app, row, nick=nick)) for row in rows),
            *([Action("↑↓", "move")] if rows else []),
        ]

    def _take_room(self, room: TypingRoom) -> None:
        self.room = room
        self.starts = None if room.seconds is None else self.app.now() + room.seconds
        self.position = min(self.position, len(room.members) - 1)
        if self._own_state() != "running":
            self.field = None
