"""The one place that chooses adapters and builds the MultiService."""

import gc
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from random import Random
from typing import Any, cast

from twisted.application.service import MultiService
from twisted.internet import udp
from twisted.internet.defer import Deferred, maybeDeferred
from twisted.logger import Logger

from wq.catalogue import say
from wq.directions import browser_url, directions, reachable_host
from wq.domain.addresses import LOOPBACK, networks
from wq.domain.langames.hall import Hall
from wq.domain.langames.options import Options
from wq.domain.words import WordList
from wq.protocols.admin import AdminFactory
from wq.protocols.gate import Gate, Guarded, connections_possible
from wq.protocols.langames import Relay
from wq.protocols.line import LineFactory
from wq.protocols.listeners import Listener
from wq.protocols.pyro import PyroFactory
from wq.protocols.reactor import the_reactor
from wq.protocols.transport import BatchingPort
from wq.protocols.udp import ChallengeDatagrams
from wq.protocols.web.site import Pages, Site
from wq.services.admin.node_folder import NodeFolder, postgresql_mark
from wq.services.chores import Chores
from wq.services.passwords import Passwords
from wq.services.server import Adapters, Server
from wq.services.store.folder import DataFolder
from wq.services.store.interface import CannotOpenStore, Store
from wq.services.store.json_store import JsonStore
from wq.services.threads import BackgroundWorkers, Workers
from wq.services.translation import Translator
from wq.services.wordlists.reader import read_word_list
from wq.services.wordlists.rows import UnreadableList
from wq.settings import BadSetting, Settings, variable_of

_HTTP_FULL = b"HTTP/1.1 503 Service Unavailable\r\nContent-Length: 0\r\nConnection: close\r\n\r\n"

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
            Passwords(self._workers("passwords", 2, BackgroundWorkers)),
            Chores(self._workers("chores", 1, BackgroundWorkers)),
            _translator(settings, reactor, self._store),
            lambda: browser_url(settings, self._host, self.http.number),
        )
        self._node: Any = None
        self.server = self._join_cluster(adapters) if settings.redis_url else Server(settings, adapters)
        if listens:
            self._mark_folder()
            self._add_ports()

    def startService(self) -> None:
        try:
            super().startService()
        except BadSetting:
            self.stopService()
            raise
        if self._node:
            self._node.start()
        if self._listeners:
            self._admin.publish(self._admin_port.number)
            ports = {setting: listener.number for setting, listener in self._listeners.items()}
            for line in directions(self._settings, self._host, ports, len(self._words)):
                _log.info("{line}", line=line)

    def stopService(self) -> Deferred[None]:
        return Deferred.fromCoroutine(self._stop())

    def hurry(self) -> None:
        """Stop waiting for running duels."""
        self._patient_until = 0.0

    async def _stop(self) -> None:
        """The ports stay open while duels end, so that a player who drops can still come back."""
        self._patient_until = self._reactor.seconds() + self._settings.drain_seconds
        await self.server.drain(lambda: self._reactor.seconds() < self._patient_until)
        self.server.stop()
        if self._node:
            await self._node.stop()
        await self._store.close()
        await maybeDeferred(super().stopService)

    def _join_cluster(self, adapters: Adapters) -> Server:
        with _cluster_extra("WQ_REDIS_URL"):
            from wq.services.cluster.node import Fencing, Node
            from wq.services.cluster.redis import require_reachable
            from wq.services.cluster.server import ClusterServer

        require_reachable(self._settings.redis_url)
        self._node = Node(self._reactor, self._settings.redis_url, cast(Fencing, self._store))
        return ClusterServer(self._settings, adapters, self._node)

    def _open_store(self) -> Store:
        if self._settings.database_url:
            return self._open_database()
        if self._settings.redis_url:
            raise BadSetting("WQ_REDIS_URL", "nodes cannot share JSON files: set WQ_DATABASE_URL too")
        try:
            folder = DataFolder(self._settings.data_path)
        except CannotOpenStore as error:
            raise BadSetting("WQ_DATA_DIR", error) from error
        return JsonStore(
            folder,
            write=self._workers("writing", 2),
            read=self._workers("reading", 1),
            spare=self._workers("backups", 1),
        )

    def _open_database(self) -> Store:
        with _cluster_extra("WQ_DATABASE_URL"):
            from wq.services.store.postgres.store import THREADS, PostgresStore

        try:
            return PostgresStore(self._settings.database_url, self._workers("database", THREADS))
        except CannotOpenStore as error:
            raise BadSetting("WQ_DATABASE_URL", error) from error

    def _mark_folder(self) -> None:
        path = self._settings.data_path
        try:
            if self._settings.database_url:
                NodeFolder(path).setServiceParent(self)
            else:
                postgresql_mark(path).unlink(missing_ok=True)
        except BlockingIOError:
            raise BadSetting("WQ_DATA_DIR", f"{path} is in use by another server") from None
        except OSError as error:
            raise BadSetting("WQ_DATA_DIR", error) from error

    def _workers(self, name: str, threads: int, kind: type[Workers] = Workers) -> Workers:
        workers = kind(self._reactor, name, threads)
        workers.setServiceParent(self)
        return workers

    def _add_ports(self) -> None:
        settings, reactor, server = self._settings, self._reactor, self.server
        proxies, most = networks(settings.trusted_proxies), connections_possible(settings.max_connections)
        self._gate = Gate(
            reactor, most, settings.connections_per_address, [*LOOPBACK, *proxies], settings.login_seconds
        )
        secured = _tls(settings)
        full = say("en", "text.server_full").encode() + b"\r\n"
        self.line = self._listen("port", secured(LineFactory(server.entrance)), full)
        datagrams = ChallengeDatagrams(server.pushes)
        self._open("WQ_PORT", lambda: udp.Port(self.line.number, datagrams, settings.host, reactor=reactor))
        self.pyro = self._listen("pyro_port", secured(PyroFactory(server.entrance)), b"")
        self.http = self._listen("http_port", secured(Site(server, proxies)), _HTTP_FULL)
        self.langames = self._listen("langames_port", _relay(settings, reactor), b"k$server_full\r\n")
        # The operator's ports are outside the gate, since they matter most when it is full.
        self._admin = AdminFactory(server.operator, settings.data_path)
        self._admin_port = self._open("wq admin", lambda: BatchingPort(reactor, "127.0.0.1", 0, self._admin))
        if (port := settings.metrics_port) != "off":
            from wq.protocols.metrics import Metrics

            pages = Pages(reactor, {b"/metrics": Metrics(server, self._gate)})
            self._listeners["metrics_port"] = self._open(
                "WQ_METRICS_PORT", lambda: BatchingPort(reactor, settings.metrics_host, int(port), pages)
            )

    def _listen(self, setting: str, factory: Any, apology: bytes) -> Listener:
        host, number, guarded = (
            self._settings.host,
            getattr(self._settings, setting),
            Guarded(self._gate, factory, apology),
        )
        self._listeners[setting] = self._open(
            variable_of(setting), lambda: BatchingPort(self._reactor, host, number, guarded, self._gate)
        )
        return self._listeners[setting]

    def _open(self, name: str, make_port: Callable[[], Any]) -> Listener:
        listener = Listener(name, make_port)
        listener.setServiceParent(self)
        return listener


def make_service(settings: Settings) -> WordQuizzle:
    """The service of a process that does nothing else."""
    reactor = the_reactor()
    with _loading_for_good():
        service = WordQuizzle(settings, reactor)
    _stop_gracefully(service, reactor)
    return service


def _stop_gracefully(service: WordQuizzle, reactor: Any) -> None:
    def let_a_second_signal_hurry() -> None:
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: service.hurry())

    reactor.addSystemEventTrigger("before", "shutdown", let_a_second_signal_hurry)
    # Or twistd would end by sending itself the signal again, which does not count as a clean exit.
    reactor.addSystemEventTrigger("after", "shutdown", setattr, reactor, "_exitSignal", None)


def _tls(settings: Settings) -> Callable[[Any], Any]:
    if not (settings.tls_cert or settings.tls_key):
        return lambda factory: factory
    from wq.protocols.tls import encrypted, tls_options

    options = tls_options(settings.tls_cert, settings.tls_key)
    return lambda factory: encrypted(factory, options)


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
        # A pass is a pause for all, and most garbage goes by reference count: young ones are small, full ones rare.
        gc.set_threshold(1000, 1, 400)
        gc.enable()


@contextmanager
def _cluster_extra(setting: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise BadSetting(
            setting, f"{error.name} is missing: install with the cluster extra, pip install '.[cluster]'"
        ) from error
