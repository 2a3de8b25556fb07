"""The one place that chooses adapters and builds the MultiService."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from random import Random
from typing import Any

from twisted.application.service import MultiService
from twisted.internet import udp
from twisted.internet.defer import Deferred, maybeDeferred
from twisted.logger import Logger

from wq.directions import browser_url, directions, reachable_host
from wq.domain.langames.hall import Hall
from wq.domain.langames.options import Options
from wq.domain.words import WordList
from wq.protocols.admin import AdminFactory
from wq.protocols.langames import Relay
from wq.protocols.line import LineFactory
from wq.protocols.listeners import Listener
from wq.protocols.pyro import PyroFactory
from wq.protocols.transport import BatchingPort
from wq.protocols.udp import ChallengeDatagrams
from wq.protocols.web.site import Site
from wq.services.chores import Chores
from wq.services.passwords import Passwords
from wq.services.server import Adapters, Server
from wq.services.store.folder import DataFolder
from wq.services.store.interface import CannotOpenStore, Store
from wq.services.store.json_store import JsonStore
from wq.services.threads import Workers
from wq.services.translation import Translator
from wq.services.wordlists.reader import read_word_list
from wq.services.wordlists.rows import UnreadableList
from wq.settings import BadSetting, Settings, variable_of

_log = Logger()


class WordQuizzle(MultiService):
    """Making one locks and loads the store; starting it opens the ports. Both raise `BadSetting`."""

    def __init__(self, settings: Settings, reactor: Any, listens: bool = True) -> None:
        super().__init__()
        self._settings, self._reactor = settings, reactor
        self._host = reachable_host(settings.host)
        self._listeners: dict[str, Listener] = {}
        self._words = load_words(settings.dictionary)
        self._store = self._open_store()
        adapters = Adapters(
            reactor,
            Random(),
            self._store,
            self._words,
            Passwords(self._workers("passwords", 2)),
            Chores(self._workers("chores", 1)),
            _translator(settings, reactor, self._store),
            lambda: browser_url(settings, self._host, self.http.number),
        )
        self.server = Server(settings, adapters)
        if listens:
            self._add_ports()

    def startService(self) -> None:
        try:
            super().startService()
        except BadSetting:
            self.stopService()
            raise
        if self._listeners:
            self._admin.publish(self._admin_port.number)
            ports = {setting: listener.number for setting, listener in self._listeners.items()}
            for line in directions(self._settings, self._host, ports, len(self._words)):
                _log.info("{line}", line=line)

    def stopService(self) -> Deferred[None]:
        return Deferred.fromCoroutine(self._stop())

    async def _stop(self) -> None:
        self.server.stop()
        await self._store.close()
        await maybeDeferred(super().stopService)

    def _open_store(self) -> JsonStore:
        try:
            folder = DataFolder(self._settings.data_path)
        except CannotOpenStore as error:
            raise BadSetting("WQ_DATA_DIR", error) from error
        return JsonStore(folder, write=self._workers("writing", 2), read=self._workers("reading", 1))

    def _workers(self, name: str, threads: int) -> Workers:
        workers = Workers(self._reactor, name, threads)
        workers.setServiceParent(self)
        return workers

    def _listen(self, setting: str, factory: Any) -> Listener:
        host, number = self._settings.host, getattr(self._settings, setting)
        listener = Listener(variable_of(setting), lambda: BatchingPort(self._reactor, host, number, factory))
        listener.setServiceParent(self)
        self._listeners[setting] = listener
        return listener

    def _add_ports(self) -> None:
        settings, reactor, server = self._settings, self._reactor, self.server
        self.line = self._listen("port", LineFactory(server.entrance))
        datagrams = ChallengeDatagrams(server.pushes)
        Listener(
            "WQ_PORT", lambda: udp.Port(self.line.number, datagrams, settings.host, reactor=reactor)
        ).setServiceParent(self)
        self.pyro = self._listen("pyro_port", PyroFactory(server.entrance))
        self.http = self._listen("http_port", Site(server))
        self.langames = self._listen("langames_port", _relay(settings, reactor))
        self._admin = AdminFactory(server.operator, settings.data_path)
        self._admin_port = Listener("wq admin", lambda: BatchingPort(reactor, "127.0.0.1", 0, self._admin))
        self._admin_port.setServiceParent(self)


def make_service(settings: Settings) -> WordQuizzle:
    """The service of a process that does nothing else."""
    from twisted.internet import reactor

    with _loading_for_good():
        return WordQuizzle(settings, reactor)


def load_words(dictionary: str) -> WordList:
    path = Path(dictionary).expanduser() if dictionary else _shipped_dictionary()
    try:
        return WordList(read_word_list(path.read_bytes()))
    except OSError as error:
        raise BadSetting("WQ_DICTIONARY", f"cannot read {path}: {error.strerror}") from error
    except UnreadableList as error:
        raise BadSetting("WQ_DICTIONARY", f"{path}: {error}") from error


def _shipped_dictionary() -> Path:
    """Inside the package in a wheel, and beside it in a checkout."""
    package = Path(__file__).parent
    return (package if (package / "dictionary").is_dir() else package.parent) / "dictionary" / "it-en.csv"


def _translator(settings: Settings, reactor: Any, store: Store) -> Translator | None:
    if settings.translator_url == "off":
        return None
    from wq.services.mymemory import MyMemory  # treq and TLS are slow to import.

    return Translator(reactor, store, MyMemory.over(reactor, settings.translator_url, settings.translator_email))


def _relay(settings: Settings, reactor: Any) -> Relay:
    options = Options(
        rules=settings.langames_rules,
        max_players=settings.langames_max_players,
        auto_start=settings.langames_auto_start,
        draw=settings.langames_draw,
        total_rounds=settings.langames_rounds,
    )
    return Relay(Hall(options, Random()), reactor, settings.commands_per_second)


@contextmanager
def _loading_for_good() -> Iterator[None]:
    """What is loaded stays until the end, so the collector need never walk it."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
