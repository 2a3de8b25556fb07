"""Documents and translations: JSON under a key. Everything here blocks."""

from collections.abc import Callable, Sequence

import msgspec

from wq.services.store.interface import D
from wq.services.store.postgres.connections import Connection
from wq.services.store.postgres.values import json_text, key_bytes, key_text


def read(connection: Connection, kind: type[D], key: str) -> D | None:
    body = connection.value(
        "SELECT body::text FROM documents WHERE kind = %s AND key = %s", [kind.kind, key_bytes(key)]
    )
    return None if body is None else msgspec.json.decode(body, type=kind)


def keys(connection: Connection, kind: type[D]) -> list[str]:
    return list(map(key_text, connection.column("SELECT key FROM documents WHERE kind = %s", [kind.kind])))


def update(connection: Connection, kind: type[D], key: str, change: Callable[[D | None], D | None]) -> D | None:
    connection.lock_name("document", kind.kind, key)
    value = change(read(connection, kind, key))
    if value is None:
        connection.execute("DELETE FROM documents WHERE kind = %s AND key = %s", [kind.kind, key_bytes(key)])
    else:
        connection.execute(
            "INSERT INTO documents VALUES (%s, %s, %s) ON CONFLICT (kind, key) DO UPDATE SET body = excluded.body",
            [kind.kind, key_bytes(key), json_text(value)],
        )
    return value


def translations(connection: Connection, words: Sequence[str]) -> dict[str, tuple[str, ...]]:
    asked = {key_bytes(word): word for word in words}
    rows = connection.execute("SELECT word, body::text FROM translations WHERE word = ANY(%s)", [list(asked)])
    return {asked[word]: msgspec.json.decode(known, type=tuple[str, ...]) for word, known in rows.fetchall()}


def remember_translations(connection: Connection, word: str, known: Sequence[str]) -> None:
    connection.execute(
        "INSERT INTO translations VALUES (%s, %s) ON CONFLICT (word) DO UPDATE SET body = excluded.body",
        [key_bytes(word), json_text(known)],
    )
