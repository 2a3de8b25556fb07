"""Copying a JSON data folder into an empty database. Everything here blocks."""

from collections.abc import Callable, Iterable, Iterator
from itertools import zip_longest
from pathlib import Path
from typing import TypeVar

from attrs import evolve, frozen

from wq.services.store.interface import CannotOpenStore
from wq.services.store.postgres import accounts, documents, results, schema
from wq.services.store.postgres.accounts import Row
from wq.services.store.postgres.connections import Connection, long_transaction
from wq.services.store.postgres.source import Source, opened_source
from wq.services.store.postgres.values import json_text, key_bytes

_TABLES = ("accounts", "results", "documents", "translations")
"""A row anywhere else belongs to a row of these."""

_REPORT_EVERY = 50_000
_READ_AT_ONCE = 1000

T = TypeVar("T")


def migrate(folder: Path, url: str, progress: Callable[[str], None]) -> str:
    """Commits only a copy that reads back as the folder does, and returns a summary. Raises `CannotOpenStore`."""
    with opened_source(folder) as source, long_transaction(url) as connection:
        connection.execute("SET idle_in_transaction_session_timeout = 0; SET tcp_user_timeout = 0", prepare=False)
        schema.upgrade(connection)
        connection.execute(f"LOCK TABLE {', '.join(_TABLES)} IN EXCLUSIVE MODE")
        if any(connection.value(f"SELECT EXISTS (SELECT FROM {table})") for table in _TABLES):
            raise CannotOpenStore("the database is not empty. Nothing was changed.")
        migration = _Migration(source, connection, progress)
        migration.copy()
        migration.verify()
        counts = ", ".join(f"{table}: {connection.value(f'SELECT count(*) FROM {table}')}" for table in _TABLES)
    return f"Copied to PostgreSQL and verified against {folder}, which is unchanged ({counts})."


@frozen
class _Migration:
    _source: Source
    _connection: Connection
    _progress: Callable[[str], None]

    def copy(self) -> None:
        source, everyone = self._source, self._source.state.accounts.values()
        self._copy(f"accounts ({accounts.COLUMNS})", map(accounts.row_of, everyone))
        for table in accounts.LISTS:
            self._copy(table.target, ((each.nick, *row) for each in everyone for row in table.values(each)))
        self._copy(
            "results (number, id, game, body)",
            ((number, game.id, game.game, str(game.result, "utf-8")) for number, game in enumerate(source.games(), 1)),
        )
        self._copy(
            "result_players (nick, result)",
            ((nick, number) for number, game in enumerate(source.games(), 1) for nick in game.previous),
        )
        self._copy("documents (kind, key, body)", self._document_rows())
        self._copy(
            "translations (word, body)",
            ((key_bytes(word), json_text(known)) for word, known in source.state.translations.items()),
        )
        self._connection.execute("SELECT setval(pg_get_serial_sequence('results', 'number'), max(number)) FROM results")

    def verify(self) -> None:
        """Histories are checked along each player's own links, which the copying did not follow."""
        state, connection = self._source.state, self._connection
        everyone = sorted(state.accounts.values(), key=lambda account: account.nick)
        self._compare(
            "accounts",
            (evolve(account, last_game=None, last_ended=0.0) for account in everyone),
            (each for some in _slices(everyone) for each in accounts.several(connection, [one.nick for one in some])),
        )
        games = "SELECT nick, game, body::text FROM result_players JOIN results ON number = result"
        self._compare(
            "histories",
            ((account.nick, result) for account in everyone for result in self._source.history(account)),
            ((nick, results.decoded(*rest)) for nick, *rest in self._rows(f"{games} ORDER BY nick, result DESC")),
        )
        reading = "SELECT kind, key, body::text FROM documents WHERE kind = %s AND key = %s"
        self._compare(
            "documents",
            self._document_rows(),
            (connection.execute(reading, row[:2]).fetchone() for row in self._document_rows()),
        )
        self._compare(
            "translations",
            sorted(state.translations.items()),
            sorted(documents.translations(connection, list(state.translations)).items()),
        )

    def _document_rows(self) -> Iterator[Row]:
        return ((each.kind, key_bytes(each.key), str(each.value, "utf-8")) for each in self._source.documents)

    def _rows(self, query: str) -> Iterator[Row]:
        with self._connection.cursor("verifying") as cursor:
            cursor.itersize = _READ_AT_ONCE
            yield from cursor.execute(query)

    def _copy(self, target: str, rows: Iterable[Row]) -> None:
        table = target.split()[0]
        with self._connection.cursor().copy(f"COPY {target} FROM STDIN") as copy:
            for row in self._counted(f"Copying {table}", rows):
                copy.write_row(row)
        self._connection.execute(f"ANALYZE {table}")

    def _compare(self, name: str, expected: Iterable[object], found: Iterable[object]) -> None:
        if any(one != other for one, other in self._counted(f"Verifying {name}", zip_longest(expected, found))):
            raise CannotOpenStore(f"the copied {name} differ from the folder's. Nothing was changed.")

    def _counted(self, task: str, items: Iterable[T]) -> Iterator[T]:
        count = 0
        for count, item in enumerate(items, 1):
            yield item
            if count % _REPORT_EVERY == 0:
                self._progress(f"{task}: {count} so far")
        self._progress(f"{task}: {count}")


def _slices(items: list[T]) -> Iterator[list[T]]:
    return (items[start : start + _READ_AT_ONCE] for start in range(0, len(items), _READ_AT_ONCE))
