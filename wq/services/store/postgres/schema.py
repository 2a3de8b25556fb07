"""Bringing a database up to date with the numbered files in `migrations`. Everything here blocks."""

from pathlib import Path

from wq.services.store.interface import CannotOpenStore
from wq.services.store.postgres.connections import Connection

MIGRATIONS = Path(__file__).with_name("migrations")


def upgrade(connection: Connection) -> None:
    """Within the caller's transaction, which other starting nodes then wait for."""
    if (encoding := connection.info.parameter_status("server_encoding")) != "UTF8":
        raise CannotOpenStore(f"the database has the encoding {encoding}: create it with ENCODING 'UTF8'")
    connection.lock_name("schema")
    scripts = {int(path.name.partition("_")[0]): path for path in MIGRATIONS.glob("*.sql")}
    version = _version(connection)
    if version > max(scripts):
        raise CannotOpenStore(
            f"the database has schema {version}, and this version knows only up to {max(scripts)}. "
            "Nothing was changed: run a newer version."
        )
    for number in range(version + 1, max(scripts) + 1):
        connection.execute(scripts[number].read_bytes(), prepare=False)
        connection.execute("INSERT INTO migrations (number) VALUES (%s)", [number])


def _version(connection: Connection) -> int:
    connection.execute(
        "CREATE TABLE IF NOT EXISTS migrations (number integer PRIMARY KEY, applied timestamptz NOT NULL DEFAULT now())"
    )
    return connection.value("SELECT max(number) FROM migrations") or 0
