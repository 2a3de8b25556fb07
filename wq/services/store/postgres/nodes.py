"""Fencing: a node records results only while its row is there and not fenced. Everything here blocks."""

from wq.services.store.postgres.connections import Connection


def enlist(connection: Connection, node: str, previous: str | None) -> None:
    """An id that was fenced before it got here stays fenced."""
    if previous is not None and previous != node:
        fence(connection, previous)
    connection.execute("INSERT INTO nodes (id) VALUES (%s) ON CONFLICT DO NOTHING", [node])
    connection.execute("DELETE FROM nodes WHERE fenced < now() - interval '1 day'")


def fence(connection: Connection, node: str) -> None:
    """Waits for any transaction of that node which has passed `fenced_among`."""
    connection.execute("INSERT INTO nodes VALUES (%s, now()) ON CONFLICT (id) DO UPDATE SET fenced = now()", [node])


def fenced_among(connection: Connection, nodes: set[str]) -> set[str]:
    """The others cannot be fenced until this transaction ends."""
    locking = "SELECT id FROM nodes WHERE id = ANY(%s) AND fenced IS NULL FOR SHARE"
    return nodes and nodes.difference(connection.column(locking, [list(nodes)]))
