"""Running the app on the real terminal and reactor."""

import curses
import locale
import os
import signal
import sys
from contextlib import suppress
from typing import Any

from twisted.internet import defer
from twisted.internet.defer import Deferred
from twisted.logger import LogEvent, globalLogBeginner

from wq.client import Client, ConnectionDown, ServerError
from wq.client.terminal import local
from wq.client.terminal.app import App
from wq.client.terminal.preferences import Preferences, load_preferences, preferences_path, save_preferences
from wq.client.terminal.tty import Tty
from wq.client.terminal.views.frame import draw
from wq.domain.commands import Login, Logout, Register
from wq.domain.terms import Language


class _Run:
    """Redraws once a turn at most, and not at all while nothing changes."""

    def __init__(self, reactor: Any, client: Client, preferences: Preferences, is_local: bool) -> None:
        self._reactor, self._client, self._preferences, self._is_local = reactor, client, preferences, is_local
        self._server = f"{client.host}:{client.port}"
        client.token = preferences.tokens.get(self._server)
        self._app = App(reactor, client, lambda: self._redraw_in(0), self._quit)
        self._tty = Tty(self._app.key, self._quit)
        self._redraw: Any = None
        self._saved: object = None
        self._is_quitting = False
        self._fault: Any = None

    def run(self) -> None:
        reactor = self._reactor
        globalLogBeginner.beginLoggingTo([self._logged], redirectStandardIO=False)  # type: ignore[list-item]
        with self._tty:
            signal.signal(signal.SIGWINCH, lambda *_: reactor.callFromThread(self._resized))
            signal.signal(signal.SIGHUP, lambda *_: reactor.callFromThread(self._quit))
            reactor.addReader(self._tty)
            reactor.addSystemEventTrigger("before", "shutdown", lambda: Deferred.fromCoroutine(self._sign_off()))
            self._paint()
            reactor.run()
        if self._fault is not None:
            self._fault.raiseException()

    async def enter_local(self, password: str) -> None:
        with suppress(ConnectionDown):
            await self._client.connect()
            with suppress(ServerError):  # Every run but the first.
                await self._client.request(Register(local.NICK, password))
            self._app.run(Login(local.NICK, password))

    def _redraw_in(self, seconds: float) -> None:
        if self._redraw is not None and self._redraw.active():
            self._redraw.reset(seconds)
        elif not self._is_quitting:
            self._redraw = self._reactor.callLater(seconds, self._paint)

    def _paint(self) -> None:
        self._tty.paint(draw(self._app, *self._tty.size()))
        if (seconds := self._app.next_redraw()) is not None:
            self._redraw_in(seconds)
        self._save()

    def _resized(self) -> None:
        self._tty.resize()
        self._redraw_in(0)

    def _save(self) -> None:
        client, preferences = self._client, self._preferences
        token = client.token if self._app.remembers else None
        if not self._app.is_connected or self._saved == (token, client.language):
            return
        self._saved, preferences.language = (token, client.language), client.language
        if not self._is_local:
            preferences.host, preferences.port, preferences.pyro_port = client.host, client.port, client.pyro_port
            preferences.tokens.pop(self._server, None)
            preferences.tokens |= {self._server: token} if token else {}
        save_preferences(preferences_path(), preferences)

    def _quit(self) -> None:
        if not self._is_quitting:
            self._is_quitting = True
            self._reactor.removeReader(self._tty)
            self._reactor.callWhenRunning(self._reactor.stop)

    async def _sign_off(self) -> None:
        """A token that is not remembered is ended, since the next person at this computer is somebody else."""
        self._is_quitting = True
        if self._client.token and not self._app.remembers:
            with suppress(ServerError, ConnectionDown, defer.TimeoutError):
                await Deferred.fromCoroutine(self._client.request(Logout())).addTimeout(1, self._reactor)
        await self._client.close()

    def _logged(self, event: LogEvent) -> None:
        """A fault of ours ends the program, and is shown once the terminal is back."""
        if "log_failure" in event and self._fault is None:
            self._fault = event["log_failure"]
            self._quit()


def play(host: str | None, port: int | None, pyro_port: int | None, language: Language | None, is_local: bool) -> None:
    """With no address at all, the last server is used."""
    from twisted.internet import reactor

    _require_terminal()
    known = load_preferences(preferences_path())
    language = language or known.language or ("it" if os.environ.get("LANG", "").startswith("it") else "en")
    if is_local:
        with local.local_server() as server:
            run = _Run(reactor, Client(reactor, "127.0.0.1", server.port, language=language), known, is_local)
            Deferred.fromCoroutine(run.enter_local(server.password))
            run.run()
        return
    if host in (None, known.host) and port is None:
        host, port, pyro_port = known.host, known.port, pyro_port or known.pyro_port
    port = port or 7420
    client = Client(reactor, host or "127.0.0.1", port, pyro_port or port + 1, language=language)
    run = _Run(reactor, client, known, is_local)
    client.keep_connected()
    run.run()


def _require_terminal() -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise SystemExit("wq play needs a terminal.")
    with suppress(locale.Error):
        locale.setlocale(locale.LC_ALL, "")
    try:
        curses.setupterm()
    except curses.error as error:
        raise SystemExit(f"wq play cannot use this terminal ({error}). Try TERM=xterm.") from error
