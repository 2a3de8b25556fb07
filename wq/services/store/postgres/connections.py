"""Connections whose every wait is bounded, and the pool that keeps them. Everything here blocks."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

import psycopg
from psycopg.conninfo import conninfo_to_dict
from psycopg.pq import TransactionStatus

from wq.services.store.interface import CannotOpenStore

CONNECT_SECONDS = 3
STATEMENT_SECONDS = 10

# A paused node holds a lock for the idle timeout. Its other sessions, queued for the same lock, must not then
# take their turns: so a wait for a lock is cut short, and only a node that is awake asks again.
_SESSION = f"""
    SET idle_in_transaction_session_timeout = '4s';
    SET tcp_user_timeout = '4s';
    SET lock_timeout = '1s';
    SET statement_timeout = '{STATEMENT_SECONDS}s';
    SET default_transaction_isolation = 'read committed';
    SET extra_float_digits = 1;
    SET jit = off
"""

T = TypeVar("T")


class CommitInDoubt(psycopg.OperationalError):
    """No reply came to a COMMIT, so it may have taken effect."""


class Connection(psycopg.Connection[tuple[Any, ...]]):
    patience: float | None = STATEMENT_SECONDS + 1
    """Seconds to wait for a reply. A server that hangs enforces no timeout of its own."""

    def wait(self, gen: Any, interval: float = 1.0, timeout: float | None = None) -> Any:
        return super().wait(gen, interval, timeout or self.patience)

    def value(self, query: str, parameters: Any = None) -> Any:
        """The first column of the first row, or None."""
        row = self.execute(query, parameters).fetchone()
        return row and row[0]

    def column(self, query: str, parameters: Any = None) -> list[Any]:
        return [row[0] for row in self.execute(query, parameters).fetchall()]

    def lock_name(self, *name: str) -> None:
        """Until the transaction ends. For what may have no row to lock."""
        self.execute("SELECT pg_advisory_xact_lock(hashtextextended(%s, 0))", [ascii(name)])


class Pool:
    """It holds at most one connection for each thread that uses it."""

    def __init__(self, url: str) -> None:
        self._url, self._is_closed = url, False
        self._idle: list[Connection] = []
        self._unreachable_at = float("-inf")

    def run(self, asked: float, work: Callable[[Connection], T]) -> T:
        """`work` is repeated after a timeout on a lock, and when a kept connection turns out to be stale."""
        deadline = time.monotonic() + STATEMENT_SECONDS
        while True:
            kept = self._take()
            connection = kept or self._connect(asked)
            try:
                return work(connection)
            except (psycopg.errors.LockNotAvailable, psycopg.errors.DeadlockDetected):
                if time.monotonic() > deadline:
                    raise
            except psycopg.Error as error:
                if not _is_lost(connection):
                    raise
                self._drop_idle()
                if kept is None or isinstance(error, CommitInDoubt):
                    raise
            finally:
                self._put_back(connection)

    def close(self) -> None:
        """Later work gets a connection that is not kept."""
        self._is_closed = True
        self._drop_idle()

    def _connect(self, asked: float) -> Connection:
        """Work that was already queued when an attempt began shares its failure, or a long queue would crawl."""
        if asked < self._unreachable_at:
            raise psycopg.OperationalError("the server cannot be reached")
        began = time.monotonic()
        try:
            return connect(self._url)
        except psycopg.Error:
            self._unreachable_at = max(began, self._unreachable_at)
            raise

    def _take(self) -> Connection | None:
        try:
            return self._idle.pop()
        except IndexError:
            return None

    def _put_back(self, connection: Connection) -> None:
        if not _is_lost(connection):
            with suppress(psycopg.Error):
                connection.rollback()
        if connection.pgconn.transaction_status != TransactionStatus.IDLE:
            connection.close()
            return
        self._idle.append(connection)
        if self._is_closed:
            self._drop_idle()

    def _drop_idle(self) -> None:
        while connection := self._take():
            connection.close()


def connect(url: str) -> Connection:
    connection = Connection.connect(
        url,
        autocommit=True,
        prepare_threshold=0,
        connect_timeout=CONNECT_SECONDS,
        client_encoding="UTF8",
        fallback_application_name="wq",
    )
    try:
        connection.execute(_SESSION, prepare=False)
    except psycopg.Error:
        connection.close()
        raise
    return connection


def in_transaction(work: Callable[[Connection], T], connection: Connection) -> T:
    """After an error, the rollback is left to the pool."""
    connection.execute("BEGIN")
    value = work(connection)
    try:
        connection.commit()
    except psycopg.Error as error:
        if _is_lost(connection):
            raise CommitInDoubt(f"no reply to a commit: {one_line(error)}") from error
        raise
    return value


@contextmanager
def long_transaction(url: str) -> Iterator[Connection]:
    """For work before a start, whose statements take as long as they need. Raises `CannotOpenStore`."""
    _require_well_formed(url)
    try:
        with connect(url) as connection, connection.transaction():
            connection.patience = None
            connection.execute("SET statement_timeout = 0; SET lock_timeout = '60s'", prepare=False)
            yield connection
    except psycopg.Error as error:
        raise CannotOpenStore(f"PostgreSQL: {one_line(error)}") from error


def one_line(error: Exception) -> str:
    """The later lines of a database's error can quote a row, password hash included."""
    return " ".join(str(error).partition("\n")[0].split()) or type(error).__name__


def _is_lost(connection: Connection) -> bool:
    """One that is still active has timed out."""
    return connection.pgconn.transaction_status in (TransactionStatus.UNKNOWN, TransactionStatus.ACTIVE)


def _require_well_formed(url: str) -> None:
    """libpq quotes what it cannot parse, and takes part of an unescaped password for the host or the database."""
    with suppress(psycopg.Error, UnicodeError):
        parts = conninfo_to_dict(url)
        if not any("@" in str(parts.get(name)) for name in ("host", "port", "dbname")):
            return
    raise CannotOpenStore("expected postgresql://USER:PASSWORD@HOST/NAME, with any @, / or % in a part percent-encoded")
