"""The state of `wq play`: which screen is up, and where keys and messages go."""

from collections.abc import Awaitable, Callable, Sequence
from typing import Any

from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorTime

from wq.catalogue import say
from wq.client import Client, Connected, ConnectionDown, Disconnected, ServerError
from wq.client.terminal.offers import Offers
from wq.client.terminal.screens.command_line import CommandLine
from wq.client.terminal.screens.dialogs import Pager
from wq.client.terminal.screens.duel import DuelScreen
from wq.client.terminal.screens.dungeon import DungeonScreen
from wq.client.terminal.screens.home import HomeScreen
from wq.client.terminal.screens.login import LoginScreen
from wq.client.terminal.screens.room import RoomScreen
from wq.client.terminal.screens.screen import Screen
from wq.domain.commands import Logout, Quit, Topics
from wq.domain.dungeon.messages import DungeonResumed, EnterDungeon, Scene
from wq.domain.events import DuelStarted, Event, MatchAborted
from wq.domain.replies import LoggedIn, NewToken, Reply, TopicList
from wq.domain.table import Argument, Command, R
from wq.domain.terms import Language
from wq.domain.typechallenge.messages import Clock, TypingClock, TypingRoom
from wq.text.parsing import choices
from wq.text.voice import Voice

NOTICE_SECONDS = 6.0
FRAME_SECONDS = 1 / 30


class App:
    """`on_change` asks for a redraw, and `on_quit` for the end. A dialog, when open, takes the keys."""

    def __init__(
        self, clock: IReactorTime, client: Client, on_change: Callable[[], None], on_quit: Callable[[], object]
    ) -> None:
        self.client, self.now, self.quit, self._on_change = client, clock.seconds, on_quit, on_change
        self.remembers = client.token is not None
        self.is_connected = self.has_failed = False
        self.history: list[str] = []
        self.offers = Offers()
        self.notice: tuple[str, bool, float] = "", False, 0.0
        self._voice = Voice()
        self._topics: list[str] = []
        self.home = HomeScreen(self)
        self.screen: Screen = LoginScreen(self)
        self.dialog: Screen | None = None
        client.on_event = self.event

    @property
    def language(self) -> Language:
        return self.client.language

    @property
    def voice(self) -> Voice:
        self._voice.language = self.language
        return self._voice

    def say(self, key: str, /, **details: object) -> str:
        return say(self.language, f"screen.{key}", **details)

    def suggestions(self, argument: Argument) -> Sequence[str]:
        known = {"nick": [friend.nick for friend in self.home.friends], "topic": self._topics}
        return known.get(argument.name) or choices(argument)

    def next_redraw(self) -> float | None:
        """In how many seconds the picture changes by itself, if ever."""
        if self.screen.is_moving():
            return FRAME_SECONDS
        if offer := self.offers.current(self.now()):
            return (offer.expires - self.now()) % 1 + 0.001
        return self.notice[2] - self.now() if self.now() < self.notice[2] else None

    def key(self, key: str) -> None:
        offer = self.offers.current(self.now())
        if key == "ctrl-c":
            self.quit()
        elif offer and (key in ("f3", "ctrl-n") or (key in ("f2", "ctrl-y") and offer.yes)):
            self.offers.dismiss(offer)
            if command := offer.yes if key in ("f2", "ctrl-y") else offer.no:
                self.run(command)
        else:
            (self.dialog or self.screen).key(key)
        self._on_change()

    def event(self, event: Event) -> None:
        match event:
            case Connected():
                self.is_connected, self.has_failed, self.offers = True, False, Offers()
                self._begin(event.login)
            case Disconnected():
                self.is_connected, self.has_failed = False, True
            case TypingClock():
                self.fetch(Clock(self.now() * 1000), lambda _: None)
            case _:
                self._saw(event, lambda: self.voice.event(event))
        self._on_change()

    def run(
        self,
        command: Command[R],
        on_reply: Callable[[R], None] | None = None,
        on_error: Callable[[str], None] | None = None,
    ) -> None:
        """Send a command of the player's, and show what comes of it."""
        if isinstance(command, Quit):
            self.quit()
            return
        if isinstance(command, EnterDungeon):
            command.resumable = True
        self.await_reply(self.client.request(command), command.row.name, on_reply, on_error or self.complain)
        if isinstance(command, Logout):
            self._begin(None)

    def fetch(self, command: Command[R], on_reply: Callable[[R], None]) -> None:
        """Send a command of a screen's own. A failure leaves what is on show as it is."""
        self._follow(self.client.request(command), on_reply, lambda _: None)

    def await_reply(
        self, pending: Awaitable[R], name: str, on_reply: Callable[[R], None] | None, on_error: Callable[[str], None]
    ) -> None:
        def replied(reply: Any) -> None:
            if on_reply:
                on_reply(reply)
            self._saw(reply, lambda: self.voice.reply(name, reply))

        self._follow(pending, replied, on_error)

    def show(self, screen: Screen) -> None:
        self.screen, self.dialog, self.notice = screen, None, ("", False, 0.0)

    def go_home(self) -> None:
        self.show(self.home)
        self.home.refresh()

    def open_command_line(self) -> None:
        self.dialog = CommandLine(self)

    def close_dialog(self, only: Screen | None = None) -> None:
        if only in (None, self.dialog):
            self.dialog = None

    def complain(self, problem: str) -> None:
        self.notice = problem, True, self.now() + NOTICE_SECONDS

    def _begin(self, login: LoggedIn | None) -> None:
        if login is not None:
            self.go_home()
            self.fetch(Topics(), self._take_topics)
        elif not isinstance(self.screen, LoginScreen):
            self.home, self.history, self.offers = HomeScreen(self), [], Offers()
            self.screen, self.dialog = LoginScreen(self), None

    def _take_topics(self, reply: TopicList) -> None:
        self._topics = [topic.name for topic in reply.topics]

    def _follow(
        self, pending: Awaitable[Any], on_reply: Callable[[Any], None], on_error: Callable[[str], None]
    ) -> None:
        async def follow() -> None:
            try:
                on_reply(await pending)
            except ServerError as error:
                on_error(str(error))
            except ConnectionDown:
                on_error(self.say("not_connected"))
            self._on_change()

        Deferred.fromCoroutine(follow())

    def _saw(self, message: Reply | Event, in_words: Callable[[], list[str]]) -> None:
        if self.offers.saw(message, self.voice, self.now()) or self.screen.saw(message):
            return
        match message:
            case LoggedIn():
                self._begin(message)
            case DuelStarted():
                self.show(DuelScreen(self, message))
            case TypingRoom():
                self.show(RoomScreen(self, message))
            case (Scene() as scene) | DungeonResumed(scene):
                self.show(DungeonScreen(self, scene))
            case MatchAborted():
                self.go_home()
                self.complain(message.message)
            case NewToken():
                self._tell([self.say("password_changed")])
            case _:
                self._tell(in_words())

    def _tell(self, lines: list[str]) -> None:
        if len(lines) > 1:
            self.dialog = Pager(self, lines)
        elif lines:
            self.notice = lines[0], False, self.now() + NOTICE_SECONDS
