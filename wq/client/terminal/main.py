"""Running the app on the real terminal and reactor."""

import curses
import os
import signal
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from twisted.internet import defer, reactor
from twisted.internet.defer import Deferred
from twisted.internet.error import ReactorNotRunning
from twisted.logger import LogEvent, globalLogBeginner

from wq.catalogue import say
from wq.client import Client, ConnectionDown, ServerError, Tls
from wq.client.terminal.app import App
from wq.client.terminal.local import local_server
from wq.client.terminal.memory import Memory, address_of, token_key
from wq.client.terminal.preferences import Preferences, load_preferences, preferences_path
from wq.client.terminal.tty import Tty
from wq.client.terminal.views.frame import draw
from wq.domain.commands import Login, Logout
from wq.domain.terms import Language


class Wanted(NamedTuple):
    """The server as the command line names it. What is None comes from the last time."""

    host: str | None
    port: int | None
    pyro_port: int | None
    tls: bool | None
    ca: Path | None


class _Run:
    """Redraws once a turn at most, and not at all while nothing changes."""

    def __init__(self, reactor: Any, client: Client, account: Login | None = None) -> None:
        self._reactor, self._client = reactor, client
        self._app = App(reactor, client, lambda: self._redraw_in(0), self._quit, account)
        self._memory = Memory(self._app)
        self._tty = Tty(self._app.key, self._quit)
        self._redraw: Any = None
        self._is_quitting = False
        self._fault: Any = None

    def run(self) -> None:
        reactor = self._reactor
        globalLogBeginner.beginLoggingTo([self._logged], redirectStandardIO=False)  # type: ignore[list-item]
        with self._tty:
            signal.signal(signal.SIGWINCH, lambda *_: reactor.callFromThread(self._resized))
            for ending in (signal.SIGHUP, signal.SIGINT, signal.SIGQUIT, signal.SIGTERM):
                signal.signal(ending, lambda *_: reactor.callFromThread(self._quit))
            reactor.addReader(self._tty)
            reactor.addSystemEventTrigger("before", "shutdown", lambda: Deferred.fromCoroutine(self._sign_off()))
            self._paint()
            reactor.callWhenRunning(self._client.keep_connected)
            reactor.run()
        if self._fault is not None:
            self._fault.raiseException()

    def _redraw_in(self, seconds: float) -> None:
        if self._redraw is not None and self._redraw.active():
            self._redraw.reset(seconds)
        elif not self._is_quitting:
            self._redraw = self._reactor.callLater(seconds, self._paint)

    def _paint(self) -> None:
        self._tty.paint(draw(self._app, *self._tty.size()))
        if (seconds := self._app.next_redraw()) is not None:
            self._redraw_in(seconds)
        self._memory.keep()

    def _resized(self) -> None:
        self._tty.resize()
        self._redraw_in(0)

    def _quit(self) -> None:
        if not self._is_quitting:
            self._is_quitting = True
            self._reactor.removeReader(self._tty)
            with suppress(ReactorNotRunning):  # Twisted takes SIGTERM itself, and may be stopping already.
                self._reactor.stop()

    async def _sign_off(self) -> None:
        """A token that is not remembered is ended, since the next person at this computer is somebody else."""
        self._is_quitting = True
        self._memory.keep()
        if self._client.token and not self._app.remembers:
            with suppress(ServerError, ConnectionDown, defer.TimeoutError):
                await Deferred.fromCoroutine(self._client.request(Logout())).addTimeout(1, self._reactor)
        await self._client.close()

    def _logged(self, event: LogEvent) -> None:
        """A fault of ours ends the program, and is shown once the terminal is back."""
        if "log_failure" in event and self._fault is None:
            self._fault = event["log_failure"]
            self._quit()


def play(wanted: Wanted | None, language: Language | None) -> None:
    """With no server `wanted`, a private one is started."""
    _require_terminal()
    known = load_preferences(preferences_path())
    language = language or known.language or _system_language()
    if wanted is not None:
        _Run(reactor, _client_for(wanted, known, language)).run()
        return
    with local_server(say(language, "screen.starting")) as server:
        _Run(reactor, Client(reactor, "127.0.0.1", server.port, 0, language=language), server.account).run()


def _client_for(wanted: Wanted, known: Preferences, language: Language) -> Client:
    host, port, pyro_port = wanted.host, wanted.port, wanted.pyro_port
    if host in (None, known.host) and port is None:
        host, port, pyro_port = known.host, known.port, known.pyro_port if pyro_port is None else pyro_port
    host, port = host or "127.0.0.1", port or 7420
    tls = known.tls.get(address_of(host, port))
    if wanted.tls is not None or wanted.ca:
        tls = None if wanted.tls is False else Tls(str(wanted.ca.absolute()) if wanted.ca else None)
    if tls and tls.ca:
        try:
            tls.socket_context()
        except OSError:
            raise SystemExit(say(language, "screen.bad_ca", file=tls.ca)) from None
    client = Client(reactor, host, port, pyro_port, tls=tls, language=language)
    client.token = known.tokens.get(token_key(client))
    return client


def _system_language() -> Language:
    names = (os.environ.get(variable) for variable in ("LC_ALL", "LC_MESSAGES", "LANG"))
    return "it" if next(filter(None, names), "").startswith("it") else "en"


def _require_terminal() -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise SystemExit("wq play needs a terminal.")
    with suppress(curses.error):
        curses.setupterm()
        if curses.tigetstr("cup"):
            return
    raise SystemExit(f"wq play cannot draw on a terminal of type {os.environ.get('TERM', '')!r}. Try TERM=xterm.")
