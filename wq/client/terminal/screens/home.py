"""Friends and classmates, the ranking and recent games."""

from functools import partial
from typing import TYPE_CHECKING, Literal

from wq.client.terminal.fields import moved
from wq.client.terminal.screens.command_forms import ask_and_run, show_all_commands, show_commands
from wq.client.terminal.screens.rooms import RoomsScreen
from wq.client.terminal.screens.screen import REFRESH_SECONDS, Action, Screen
from wq.domain import commands
from wq.domain.dungeon.messages import EnterDungeon
from wq.domain.events import FriendAdded, FriendRemoved, Presence
from wq.domain.nicks import BOT
from wq.domain.practice.messages import Practice, Stats
from wq.domain.replies import About, Friend, FriendList, PastGames, Place, Standings
from wq.domain.results import Recap
from wq.domain.school.messages import ClassDetails, Classes, ListOfClasses, ListOfLists, Lists, Named

if TYPE_CHECKING:
    from wq.client.terminal.app import App

Board = Literal["duel", "typing", "dungeon"]
_NEXT_BOARD: dict[Board, Board] = {"duel": "typing", "typing": "dungeon", "dungeon": "duel"}
_CLASS_SECONDS = 15.0
"""No event tells of a classmate's coming. A whole class asks, so it asks seldom."""


class HomeScreen(Screen):
    """`people` are the friends and classmates together, as listed. `taught` are the classes of a teacher."""

    def __init__(self, app: "App") -> None:
        super().__init__(app)
        self.friends: list[Friend] = []
        self.classmates: list[Friend] = []
        self.people: list[Friend] = []
        self.lists: list[str] = []
        self.taught: list[str] = []
        self.ranking: list[Place] = []
        self.games: list[Recap] = []
        self.board: Board = "duel"
        self.position = 0
        self._is_in_class = False

    def refresh(self) -> None:
        self.app.fetch(commands.Friends(), self._take_friends)
        self.app.fetch(Classes(), self._take_classes)
        self.app.fetch(Lists(), self._take_lists)
        self.app.fetch(commands.Ranking(self.board), self._take_ranking)
        self.app.fetch(commands.History(20), self._take_games)

    def actions(self) -> list[Action]:
        app = self.app
        with_friend = [
            Action("↑↓", "move"),
            Action("enter", "challenge", self._challenge),
            Action("f", "friend_menu", self._friend_menu),
        ]
        with_others = [
            Action("u", "quick", lambda: app.run(commands.Quick())),
            Action("a", "add_friend", partial(ask_and_run, app, commands.AddFriend.row)),
        ]
        return [
            *(with_friend if self.people else []),
            Action("b", "bot", partial(ask_and_run, app, commands.Challenge.row, nick=BOT)),
            Action("p", "practice", partial(ask_and_run, app, Practice.row)),
            Action("s", "stats", lambda: app.run(Stats())),
            *([] if app.account else with_others),
            Action("t", "typing", lambda: app.show(RoomsScreen(app))),
            Action("d", "dungeon", lambda: app.run(EnterDungeon())),
            Action("r", "ranking", self._next_board),
            Action("m", "menu", partial(show_all_commands, app)),
            Action("/", "command", app.open_command_line),
            Action("l", "language", app.switch_language),
            *([] if app.account else [Action("o", "log_out", lambda: app.run(commands.Logout()))]),
            Action("q", "quit", app.quit),
        ]

    def other_key(self, key: str) -> None:
        self.position = moved(self.position, key, len(self.people))

    def saw(self, message: object) -> bool:
        if isinstance(message, Presence):
            for friend in self.friends:
                if friend.nick == message.nick:
                    friend.online, friend.busy = message.online, False
            self._sort()
            return True
        if isinstance(message, FriendAdded | FriendRemoved | About | Named | ClassDetails):
            self.refresh()
        return False

    def stale_after(self) -> float | None:
        if any(friend.busy for friend in self.friends):
            return REFRESH_SECONDS
        return _CLASS_SECONDS if self._is_in_class else None

    def _challenge(self) -> None:
        ask_and_run(self.app, commands.Challenge.row, nick=self.people[self.position].nick)

    def _friend_menu(self) -> None:
        person = self.people[self.position]
        friendship = commands.RemoveFriend if person in self.friends else commands.AddFriend
        rows = [commands.Challenge.row, friendship.row, commands.Block.row]
        show_commands(self.app, person.nick, rows, nick=person.nick)

    def _next_board(self) -> None:
        self.board = _NEXT_BOARD[self.board]
        self.refresh()

    def _sort(self) -> None:
        """Those online come first, friends before classmates, and the selection stays with its person."""
        selected = self.people[self.position].nick if self.people else None
        friends = {friend.nick for friend in self.friends}
        people = [*self.friends, *(each for each in self.classmates if each.nick not in friends)]
        self.people = sorted(people, key=lambda each: (not each.online, each.nick not in friends, each.nick.casefold()))
        self.position = next((at for at, each in enumerate(self.people) if each.nick == selected), 0)

    def _take_friends(self, reply: FriendList) -> None:
        self.friends = reply.friends
        self._sort()

    def _take_classes(self, reply: ListOfClasses) -> None:
        own = self.app.client.nick
        online = {pupil.nick: pupil.online for each in reply.classes if each.teacher != own for pupil in each.pupils}
        self.classmates = [Friend(nick, is_online, False) for nick, is_online in online.items() if nick != own]
        self.taught = [each.name for each in reply.classes if each.teacher == own]
        self._is_in_class = bool(reply.classes)
        self._sort()

    def _take_lists(self, reply: ListOfLists) -> None:
        """By name, unless two teachers have used the same."""
        names = [each.name.casefold() for each in reply.lists]
        self.lists = [each.name if names.count(each.name.casefold()) == 1 else each.id for each in reply.lists]

    def _take_ranking(self, reply: Standings) -> None:
        self.ranking = reply.ranking

    def _take_games(self, reply: PastGames) -> None:
        self.games = reply.games
