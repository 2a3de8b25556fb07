"""The store that several nodes can share. It keeps nothing in memory."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path

from wq.domain.accounts import Account
from wq.domain.refusal import Refusal
from wq.domain.results import Result
from wq.services.store import changes
from wq.services.store.committing import Committing
from wq.services.store.interface import D
from wq.services.store.postgres import accounts, documents, nodes, results, schema
from wq.services.store.postgres.connections import long_transaction
from wq.services.store.postgres.database import Database
from wq.services.threads import Offload

THREADS = 8
"""For the `offload` of one store, and so also the most connections that it opens."""

NO_BACKUPS = "the data is in PostgreSQL, so use pg_dump and pg_restore."


class PostgresStore(Committing):
    """A `Store`. Making one connects and upgrades the schema, which blocks, or raises `CannotOpenStore`."""

    def __init__(self, url: str, offload: Offload) -> None:
        with long_transaction(url) as connection:
            schema.upgrade(connection)
        self._database = Database(url, offload)
        self._node: str | None = None

    async def close(self) -> None:
        """Fencing its own id is what lets that row be pruned."""
        node, self._node = self._node, None
        await self._database.close(None if node is None else partial(nodes.fence, node=node))

    async def enlist(self, node: str) -> None:
        """From now on, results are recorded in the name of `node`. The id that the store had before is fenced."""
        await self._database.write(nodes.enlist, node, self._node)
        self._node = node

    async def fence(self, node: str) -> None:
        """Once this returns, no result commits in the name of `node`: it is refused with `node_lost`."""
        await self._database.write(nodes.fence, node)

    async def account(self, nick: str) -> Account | None:
        return await self._database.read(accounts.one, nick)

    async def accounts(self, nicks: Iterable[str]) -> Sequence[Account]:
        wanted = list(nicks)
        return await self._database.read(accounts.several, wanted) if wanted else []

    async def count_accounts(self) -> int:
        return await self._database.read(accounts.count)

    async def find_accounts(self, text: str, most: int) -> Sequence[Account]:
        return await self._database.read(accounts.containing, text, most)

    async def delete_account(self, nick: str) -> None:
        if refusal := await self._database.write(accounts.delete, nick):
            raise refusal

    async def backup(self, path: Path) -> None:
        raise Refusal("backup_failed", problem=NO_BACKUPS)

    async def restore(self, path: Path, clear: Callable[[], None]) -> Path:
        raise Refusal("backup_failed", problem=NO_BACKUPS)

    async def members(self, classroom: str) -> Sequence[Account]:
        return await self._database.read(accounts.members, classroom)

    async def record_result(self, result: Result) -> None:
        if refusal := await self._database.record(results.Submission(result, self._node)):
            raise refusal

    async def history(self, nick: str, count: int, *games: str, after: str | None = None) -> Sequence[Result]:
        return await self._database.read(results.history, nick, count, games, after)

    async def document(self, kind: type[D], key: str) -> D | None:
        return await self._database.read(documents.read, kind, key)

    async def document_keys(self, kind: type[D]) -> Sequence[str]:
        return await self._database.read(documents.keys, kind)

    async def update_document(self, kind: type[D], key: str, change: Callable[[D | None], D | None]) -> D | None:
        return await self._database.write(documents.update, kind, key, change)

    async def translations(self, words: Iterable[str]) -> Mapping[str, Sequence[str]]:
        wanted = list(words)
        return await self._database.read(documents.translations, wanted) if wanted else {}

    async def remember_translations(self, word: str, translations: Sequence[str]) -> None:
        await self._database.write(documents.remember_translations, word, tuple(translations))

    async def _commit(self, change: changes.Change) -> None:
        if refusal := await self._database.write(accounts.attempt, change):
            raise refusal
