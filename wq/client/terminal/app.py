"""The state of `wq play`: which screen is up, and where keys and messages go."""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorTime

from wq.catalogue import say
from wq.client import Client, Connected, ConnectionDown, Disconnected, ServerError
from wq.client.client import LOGIN_ENDINGS
from wq.client.terminal.offers import Offers
from wq.client.terminal.screens.command_line import CommandLine
from wq.client.terminal.screens.dialogs import Pager
from wq.client.terminal.screens.duel import DuelScreen, outcome_of
from wq.client.terminal.screens.dungeon import DungeonScreen
from wq.client.terminal.screens.home import HomeScreen
from wq.client.terminal.screens.login import LoginScreen, WelcomeScreen
from wq.client.terminal.screens.practice import PracticeScreen
from wq.client.terminal.screens.quick import QuickScreen
from wq.client.terminal.screens.room import RoomScreen
from wq.client.terminal.screens.screen import Screen, next_tick
from wq.domain.commands import DeleteAccount, Lang, Leave, Login, Logout, Quit, Topics
from wq.domain.dungeon.messages import DungeonResumed, EnterDungeon, Scene
from wq.domain.events import Closing, DuelEnded, DuelStarted, Event, MatchAborted, Notice, Presence
from wq.domain.practice.messages import PracticeStarted
from wq.domain.replies import LoggedIn, NewToken, Queued, Reply, TopicList
from wq.domain.school.messages import ClassDetails
from wq.domain.table import Argument, Command, R, Row
from wq.domain.terms import Language
from wq.domain.typechallenge.messages import Clock, TypingClock, TypingRoom
from wq.domain.vocabulary import TABLE
from wq.text.parsing import choices
from wq.text.qr import qr_lines
from wq.text.voice import Voice

NOTICE_SECONDS = 6.0
DEAF_SECONDS = 1.0
"""How long keys are ignored when a game ends under the player's fingers, since they were meant for it."""


class Remark(NamedTuple):
    """A line above the keys. It goes with its screen unless it `stays`."""

    text: str = ""
    is_bad: bool = False
    until: float = 0.0
    stays: bool = False


class App:
    """`on_change` asks for a redraw, and `on_quit` for the end. A dialog, when open, takes the keys.

    `account` is made and entered unasked, for a private server.
    """

    def __init__(
        self,
        clock: IReactorTime,
        client: Client,
        on_change: Callable[[], None],
        on_quit: Callable[[], object],
        account: Login | None = None,
    ) -> None:
        self.client, self.now, self.quit, self.account = client, clock.seconds, on_quit, account
        self._clock, self._on_change = clock, on_change
        self.remembers = client.token is not None
        self.is_connected = self.has_failed = self.is_replaced = self.is_teacher = False
        self.tls_problem: str | None = None
        self.history: list[str] = []
        self.offers, self.notice = Offers(), Remark()
        self._voice = Voice()
        self._topics: list[str] = []
        self._deaf_until = 0.0
        self._refresh_call: Any = None
        self.home = HomeScreen(self)
        self.screen: Screen = WelcomeScreen(self) if client.token or account else LoginScreen(self)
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
        known = {
            "nick": [person.nick for person in self.home.people],
            "topic": self._topics,
            "list": self.home.lists,
            "classroom": self.home.taught,
        }
        return known.get(argument.name) or choices(argument)

    def commands(self) -> list[Row]:
        """Those to offer to this player."""
        return [row for row in TABLE if row.listed and (self.is_teacher or row.group != "teaching")]

    def next_redraw(self) -> float | None:
        """In how many seconds the picture changes by itself, if ever."""
        now, offer = self.now(), self.offers.current(self.now())
        changes = self.screen.next_change(), offer and next_tick(offer.expires, now), self.notice.until - now
        return min((seconds for seconds in changes if seconds and seconds > 0), default=None)

    def key(self, key: str) -> None:
        offer = self.offers.current(self.now())
        if key == "ctrl-c":
            self.quit()
        elif offer and (key in ("f3", "ctrl-n") or (key in ("f2", "ctrl-y") and offer.yes)):
            self.offers.dismiss(offer)
            if command := offer.yes if key in ("f2", "ctrl-y") else offer.no:
                self.run(command)
        elif self.now() >= self._deaf_until or self.screen.takes_words():
            (self.dialog or self.screen).key(key)
        self._changed()

    def event(self, event: Event) -> None:
        was_typing = self.screen.takes_words() and self.dialog is None
        match event:
            case Connected():
                self.is_connected, self.has_failed, self.tls_problem = True, False, None
                self._connected(event.login)
            case Disconnected():
                self.is_connected, self.has_failed, self.offers = False, True, Offers()
                self.tls_problem = event.problem
            case Closing("login_timeout"):
                pass
            case Closing(code) if code in LOGIN_ENDINGS:
                self.is_replaced = code == "replaced"
                if not isinstance(self.screen, LoginScreen):
                    self._ask_who(event.message)
            case Closing():
                self.complain(event.message)
            case Presence():
                self.home.saw(event)
            case TypingClock():
                self.fetch(Clock(self.now() * 1000))
            case _:
                self._saw(event, lambda: self.voice.event(event))
        if was_typing and not self.screen.takes_words():
            self._deaf_until = self.now() + DEAF_SECONDS
        self._changed()

    def run(
        self,
        command: Command[R],
        on_reply: Callable[[R], None] | None = None,
        on_error: Callable[[str], None] | None = None,
    ) -> None:
        """Send a command of the player's, and show what comes of it."""
        if isinstance(command, Quit):
            self.quit()
        elif isinstance(command, Logout):
            self.fetch(command)
            self._ask_who()
        else:
            if isinstance(command, EnterDungeon):
                command.resumable = True
            self.await_reply(self.client.request(command), command.row.name, on_reply, on_error or self.complain)

    def fetch(self, command: Command[R], on_reply: Callable[[R], None] | None = None) -> None:
        """Send a command of a screen's own. A failure leaves what is on show as it is."""
        self._follow(self.client.request(command), on_reply or (lambda _: None), lambda _: None)

    def await_reply(
        self, pending: Awaitable[R], name: str, on_reply: Callable[[R], None] | None, on_error: Callable[[str], None]
    ) -> None:
        def replied(reply: Any) -> None:
            if on_reply:
                on_reply(reply)
            if name == Leave.row.name:
                self.screen.left()
            if name == DeleteAccount.row.name:
                self._ask_who(*self.voice.reply(name, reply))
            else:
                self._saw(reply, lambda: self.voice.reply(name, reply))

        self._follow(pending, replied, on_error)

    def show(self, screen: Screen) -> None:
        self.screen, self.dialog, self.notice = screen, None, self.notice if self.notice.stays else Remark()

    def go_home(self) -> None:
        self.show(self.home)
        self.home.refresh()

    def leave_for_home(self) -> None:
        """It does not wait for the server, so that no screen is a trap when that is down."""
        self.fetch(Leave())
        self.go_home()

    def switch_language(self) -> None:
        self.client.language = "it" if self.language == "en" else "en"
        self.fetch(Lang(self.language))

    def open_command_line(self) -> None:
        self.dialog = CommandLine(self)

    def close_dialog(self, only: Screen | None = None) -> None:
        if only in (None, self.dialog):
            self.dialog = None

    def complain(self, problem: str, stays: bool = False) -> None:
        self.notice = Remark(problem, True, self.now() + NOTICE_SECONDS, stays)

    def _connected(self, login: LoggedIn | None) -> None:
        if login is not None:
            self._logged_in(login)
        elif self.account and isinstance(self.screen, WelcomeScreen):
            self.await_reply(self._enter(self.account), "login", None, self._ask_who)
        elif not isinstance(self.screen, LoginScreen):
            self._ask_who(self.say("log_in_again"))

    async def _enter(self, account: Login) -> LoggedIn:
        with suppress(ServerError):  # Every run but the first.
            await self.client.register(account.nick, account.password)
        return await self.client.request(account)

    def _logged_in(self, login: LoggedIn) -> None:
        """After a lost connection the player stays where they were, unless their game is over."""
        self.is_replaced, self.is_teacher = False, login.teacher
        if isinstance(self.screen, LoginScreen | WelcomeScreen):
            self.go_home()
        elif not self.screen.fits(login.playing):
            self.go_home()
            self.complain(self.say("ended_while_away"))
        else:
            self.screen.refresh()
        self.fetch(Topics(), self._take_topics)

    def _ask_who(self, problem: str = "") -> None:
        """Nothing of the last player is left for the next."""
        self.home, self.history, self.offers = HomeScreen(self), [], Offers()
        self.show(LoginScreen(self, problem))

    def _changed(self) -> None:
        if self.is_connected and (seconds := self.screen.stale_after()):
            self._refresh_within(seconds)
        self._on_change()

    def _refresh_within(self, seconds: float) -> None:
        call = self._refresh_call
        if call is None or not call.active():
            self._refresh_call = self._clock.callLater(seconds, lambda: self.screen.refresh())
        elif call.getTime() > self.now() + seconds:
            call.reset(seconds)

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
            self._changed()

        Deferred.fromCoroutine(follow())

    def _saw(self, message: Reply | Event, in_words: Callable[[], list[str]]) -> None:
        if self.offers.saw(message, self.voice, self.now()) or self.screen.saw(message):
            return
        match message:
            case LoggedIn():
                self._logged_in(message)
            case DuelStarted():
                self.show(DuelScreen(self, message))
            case DuelEnded():  # The player did not wait for it.
                self._tell([self.say("duel_over", outcome=self.say(outcome_of(message, self.client.nick)))])
                self.screen.refresh()
            case PracticeStarted():
                self.show(PracticeScreen(self, message))
            case Queued(seconds) if seconds:
                self.show(QuickScreen(self, seconds))
            case TypingRoom():
                self.show(RoomScreen(self, message))
            case (Scene() as scene) | DungeonResumed(scene):
                self.show(DungeonScreen(self, scene))
            case MatchAborted():
                self.go_home()
                self.complain(message.message, stays=message.code == "round_starting")
            case Notice():
                if message.code == "draining" and isinstance(self.screen, PracticeScreen | QuickScreen):
                    self.go_home()  # The server ends these without a word.
                self.complain(message.message)
            case ClassDetails():  # The QR code goes last, or it would push the join code out of sight.
                lines, qr_height = in_words(), len(qr_lines(message.qr))
                self._tell(lines[qr_height:] + lines[:qr_height])
            case NewToken():
                self._tell([self.say("password_changed")])
            case _:
                self._tell(in_words())

    def _tell(self, lines: list[str]) -> None:
        if len(lines) > 1:
            self.dialog = Pager(self, lines)
        elif lines:
            self.notice = Remark(lines[0], False, self.now() + NOTICE_SECONDS)
