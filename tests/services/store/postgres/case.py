"""Stores on a database of their own, and a network between them that a test can break."""

from twisted.internet import reactor
from twisted.internet.defer import Deferred
from twisted.internet.task import deferLater
from twisted.protocols import portforward
from twisted.trial.unittest import TestCase

from tests.services.store.contract.fixture import NICKS, outcome
from tests.support.engines import postgres
from tests.support.needs import need_module
from wq.services.threads import Workers


def module(name):
    """Imported late, so that without psycopg a test skips."""
    return need_module(f"wq.services.store.postgres.{name}")


def start(change):
    return Deferred.fromCoroutine(outcome(change))


async def until(condition):
    while not condition():
        await deferLater(reactor, 0.01)


class DatabaseCase(TestCase):
    def setUp(self):
        self.server = postgres()
        self.url = self.server.database(self)

    def workers(self):
        workers = Workers(reactor, "database", module("store").THREADS)
        workers.startService()
        self.addCleanup(workers.stopService)
        return workers

    async def open(self, url=None):
        workers = self.workers()
        store = await workers(module("store").PostgresStore, url or self.url, workers)
        self.addCleanup(store.close)
        return store

    async def populated(self, url=None):
        store = await self.open(url)
        for nick in NICKS:
            await store.create_account(nick, "hash")
        return store

    def sql(self, statement):
        with need_module("psycopg").connect(self.url, autocommit=True) as connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else None

    def sessions(self, condition="true"):
        """How many the stores have."""
        own = "datname = current_database() AND application_name = 'wq'"
        return self.sql(f"SELECT count(*) FROM pg_stat_activity WHERE {own} AND {condition}")[0][0]


class _FromServer(portforward.ProxyClient):
    def dataReceived(self, data):
        network = self.peer.factory
        if network.on_committed and b"COMMIT" in data:
            then, network.on_committed = network.on_committed, None
            self.peer.transport.abortConnection()
            then()
        elif not self.peer.is_silent:
            super().dataReceived(data)

    def connectionLost(self, reason):
        if not self.peer.is_silent:
            super().connectionLost(reason)


class _FromServerFactory(portforward.ProxyClientFactory):
    protocol = _FromServer


class _FromStore(portforward.ProxyServer):
    clientProtocolFactory = _FromServerFactory
    is_silent = False

    def connectionMade(self):
        self.factory.links.append(self)
        super().connectionMade()

    def dataReceived(self, data):
        self.factory.requests += 1
        if self.factory.holds_commits and b"COMMIT" in data:
            self.factory.held.append(lambda: self.peer.transport.write(data))
        else:
            super().dataReceived(data)


class Network(portforward.ProxyFactory):
    """A proxy at `url`.

    With `holds_commits`, a COMMIT waits in `held`, as if its node were paused. With `on_committed`, the reply to
    the next one is lost with its connection, and that function is called.
    """

    protocol = _FromStore
    noisy = holds_commits = False
    on_committed = None

    def __init__(self, case):
        super().__init__("127.0.0.1", case.server.port)
        self.links, self.held, self.requests = [], [], 0
        self._listener = reactor.listenTCP(0, self, interface="127.0.0.1")
        self.url = case.url.replace(f":{self.port}/", f":{self._listener.getHost().port}/")
        case.addCleanup(self._close)

    def release(self):
        self.holds_commits = False
        while self.held:
            self.held.pop()()

    def silence(self):
        """The connections made so far hear nothing more from the server."""
        for link in self.links:
            link.is_silent = True

    def cut(self):
        """Ends the connections made so far, and returns their transports."""
        self.holds_commits = False
        ends = [end.transport for link in self.links for end in (link, link.peer) if end]
        for end in ends:
            end.abortConnection()
        return ends

    async def _close(self):
        await self._listener.stopListening()
        ends = self.cut()
        await until(lambda: all(end.disconnected for end in ends))
