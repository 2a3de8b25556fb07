"""Friends, the ranking and recent games."""

from functools import partial
from typing import TYPE_CHECKING, Literal

from wq.client.terminal.fields import moved
from wq.client.terminal.screens.command_forms import ask_and_run, show_all_commands, show_commands
from wq.client.terminal.screens.rooms import RoomsScreen
from wq.client.terminal.screens.screen import Action, Screen
from wq.domain import commands
from wq.domain.dungeon.messages import EnterDungeon
from wq.domain.events import FriendAdded, FriendRemoved, Presence
from wq.domain.replies import About, Friend, PastGames, Place, Standings
from wq.domain.results import Recap

if TYPE_CHECKING:
    from wq.client.terminal.app import App

Board = Literal["duel", "typing", "dungeon"]
_NEXT_BOARD: dict[Board, Board] = {"duel": "typing", "typing": "dungeon", "dungeon": "duel"}


class HomeScreen(Screen):
    def __init__(self, app: "App") -> None:
        super().__init__(app)
        self.friends: list[Friend] = []
        self.ranking: list[Place] = []
        self.games: list[Recap] = []
        self.board: Board = "duel"
        self.position = 0

    def refresh(self) -> None:
        self.app.fetch(commands.Friends(), lambda reply: self._sort(reply.friends))
        self.app.fetch(commands.Ranking(self.board), self._take_ranking)
        self.app.fetch(commands.History(20), self._take_games)

    def actions(self) -> list[Action]:
        app = self.app
        with_friend = [
            Action("↑↓", "move"),
            Action("enter", "challenge", self._challenge),
            Action("f", "friend_menu", self._friend_menu),
        ]
        return [
            *(with_friend if self.friends else []),
            Action("a", "add_friend", partial(ask_and_run, app, commands.AddFriend.row)),
            Action("t", "typing", lambda: app.show(RoomsScreen(app))),
            Action("d", "dungeon", lambda: app.run(EnterDungeon())),
            Action("r", "ranking", self._next_board),
            Action("m", "menu", partial(show_all_commands, app)),
            Action("/", "command", app.open_command_line),
            Action("l", "language", app.switch_language),
            Action("o", "log_out", lambda: app.run(commands.Logout())),
            Action("q", "quit", app.quit),
        ]

    def other_key(self, key: str) -> None:
        self.position = moved(self.position, key, len(self.friends))

    def saw(self, message: object) -> bool:
        if isinstance(message, Presence):
            for friend in self.friends:
                if friend.nick == message.nick:
                    friend.online, friend.busy = message.online, False
            self._sort(self.friends)
            return True
        if isinstance(message, FriendAdded | FriendRemoved | About):
            self.refresh()
        return False

    def goes_stale(self) -> bool:
        return any(friend.busy for friend in self.friends)

    def _challenge(self) -> None:
        ask_and_run(self.app, commands.Challenge.row, nick=self.friends[self.position].nick)

    def _friend_menu(self) -> None:
        nick = self.friends[self.position].nick
        rows = [commands.Challenge.row, commands.RemoveFriend.row, commands.Block.row]
        show_commands(self.app, nick, rows, nick=nick)

    def _next_board(self) -> None:
        self.board = _NEXT_BOARD[self.board]
        self.refresh()

    def _sort(self, friends: list[Friend]) -> None:
        """Those online come first, and the selection stays with its friend."""
        selected = self.friends[self.position].nick if self.friends else None
        self.friends = sorted(friends, key=lambda friend: (not friend.online, friend.nick.casefold()))
        self.position = next((at for at, friend in enumerate(self.friends) if friend.nick == selected), 0)

    def _take_ranking(self, reply: Standings) -> None:
        self.ranking = reply.ranking

    def _take_games(self, reply: PastGames) -> None:
        self.games = reply.games
