"""The store that needs no database: state in memory, and JSON files written off the reactor."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TypeVar

from twisted.internet.defer import Deferred, DeferredLock, succeed
from twisted.logger import Logger

from wq.domain.accounts import Account
from wq.domain.nicks import nick_key
from wq.domain.refusal import Refusal
from wq.domain.results import Result
from wq.services.store import changes
from wq.services.store.backups import swap_in, unpack, write_backup
from wq.services.store.batch import Outcome
from wq.services.store.changes import Change, unknown_among
from wq.services.store.committing import Committing
from wq.services.store.disk import Damage
from wq.services.store.folder import DataFolder
from wq.services.store.interface import CannotOpenStore, D
from wq.services.store.snapshot import Snapshot
from wq.services.threads import Offload

SMALLEST_COMPACTED_JOURNAL = 4 * 2**20

_SEARCHED_AT_ONCE = 20_000

_log = Logger()

T = TypeVar("T")


class JsonStore(Committing):
    """A `Store`. Changes that arrive during one write share the next write and its fsync.

    `write` and `read` are separate pools, so that the history and documents never hold up a result. Backups
    use `spare`.
    """

    def __init__(
        self,
        folder: DataFolder,
        write: Offload,
        read: Offload,
        compact_from: int = SMALLEST_COMPACTED_JOURNAL,
        spare: Offload | None = None,
    ) -> None:
        self._folder, self._state = folder, folder.state
        self._write, self._read, self._compact_from = write, read, compact_from
        self._queue: list[tuple[Change | Result, Deferred[Refusal | None]]] = []
        self._writing: Deferred[None] = succeed(None)
        self._compacting: Deferred[None] = succeed(None)
        self._spare = spare or read
        self._upkeep = DeferredLock()
        """One backup, restore or deletion at a time, since each works on the whole folder."""
        self._is_writing = self._is_closed = False

    async def close(self) -> None:
        """Finish what was asked for, then free the folder."""
        async with self._upkeep:
            await self._close()

    async def account(self, nick: str) -> Account | None:
        return self._state.accounts.get(nick_key(nick))

    async def accounts(self, nicks: Iterable[str]) -> Sequence[Account]:
        return [account for account in map(self._state.accounts.get, map(nick_key, nicks)) if account]

    async def count_accounts(self) -> int:
        return len(self._state.accounts)

    async def find_accounts(self, text: str, most: int) -> Sequence[Account]:
        keys, wanted = list(self._state.accounts), nick_key(text)
        found: list[str] = []
        for start in range(0, len(keys), _SEARCHED_AT_ONCE):
            if len(found) < most:
                found += await self._read(_containing, wanted, keys[start : start + _SEARCHED_AT_ONCE])
        return await self.accounts(found[:most])

    async def delete_account(self, nick: str) -> None:
        async with self._upkeep:
            await self._commit(changes.AccountDeleted(nick))
            await self._compacting

    async def backup(self, path: Path) -> None:
        async with self._upkeep:
            self._require_open()
            try:
                await self._spare(write_backup, self._folder, Snapshot.of(self._state, journal=1, seed=0), path)
            except OSError as error:
                raise Refusal("backup_failed", problem=f"{path} cannot be written: {error.strerror}") from error
            except Damage as damage:
                raise Refusal("backup_failed", problem=f"No backup was made: {damage}") from damage

    async def restore(self, path: Path, clear: Callable[[], None]) -> Path:
        async with self._upkeep:
            self._require_open()
            data_path = self._folder.path
            try:
                await self._spare(unpack, path, data_path)
            except CannotOpenStore as error:
                raise Refusal("backup_failed", problem=error) from error
            clear()
            await self._close()
            try:
                return await self._read(swap_in, data_path)
            finally:
                self._folder = await self._read(DataFolder, data_path)
                self._state, self._is_closed = self._folder.state, False
                clear()

    async def members(self, classroom: str) -> Sequence[Account]:
        return await self.accounts(self._state.members.get(classroom, ()))

    async def record_result(self, result: Result) -> None:
        await self._commit(result)

    async def history(self, nick: str, count: int, *games: str, after: str | None = None) -> Sequence[Result]:
        account = self._state.accounts.get(nick_key(nick))
        return await _unless_broken(self._read(self._folder.history, account, count, games, after)) if account else []

    async def document(self, kind: type[D], key: str) -> D | None:
        return await _unless_broken(self._read(self._folder.documents.read, kind, key))

    async def document_keys(self, kind: type[D]) -> Sequence[str]:
        return await _unless_broken(self._read(self._folder.documents.keys, kind))

    async def update_document(self, kind: type[D], key: str, change: Callable[[D | None], D | None]) -> D | None:
        self._require_open()
        return await _unless_broken(self._read(self._folder.documents.update, kind, key, change), variant="")

    async def translations(self, words: Iterable[str]) -> Mapping[str, Sequence[str]]:
        known = self._state.translations
        return {word: known[word] for word in words if word in known}

    async def remember_translations(self, word: str, translations: Sequence[str]) -> None:
        await self._commit(changes.Translated(word, tuple(translations)))

    async def _close(self) -> None:
        self._is_closed = True
        await self._writing
        await self._compacting
        self._folder.close()

    def _require_open(self) -> None:
        if self._is_closed:
            raise Refusal("server_stopping")

    async def _commit(self, item: Change | Result) -> None:
        self._require_open()
        if refusal := unknown_among(item.nicks(), self._state):
            raise refusal
        if isinstance(item, Change) and (refusal := item.refusal(self._state)):
            raise refusal
        written: Deferred[Refusal | None] = Deferred()
        self._queue.append((item, written))
        if not self._is_writing:
            self._is_writing = True
            self._writing = Deferred.fromCoroutine(self._write_queue())
        if refusal := await written:
            raise refusal

    async def _write_queue(self) -> None:
        """The state changes only here, between writes, so the writing thread can read it freely."""
        while self._queue:
            batch = self._next_batch()
            refusals: list[Refusal | None]
            try:
                if isinstance(first := batch[0][0], changes.AccountDeleted) and self._state.is_registered(first.nick):
                    await self._read(self._folder.erase, self._state[first.nick])
                outcomes = await self._write(self._folder.commit, [item for item, _ in batch])
            except Exception as error:
                _log.error("Cannot save {count} changes: {error!r}", count=len(batch), error=error)
                refusals = [Refusal("storage_failed") for _ in batch]
            else:
                refusals = [self._apply(outcome) for outcome in outcomes]
                await self._compact_if_due()
            for (_, written), refusal in zip(batch, refusals, strict=True):
                written.callback(refusal)
        self._is_writing = False

    def _next_batch(self) -> list[tuple[Change | Result, Deferred[Refusal | None]]]:
        solitary = (at for at, (item, _) in enumerate(self._queue) if isinstance(item, Change) and item.is_solitary)
        size = max(1, next(solitary, len(self._queue)))
        batch, self._queue = self._queue[:size], self._queue[size:]
        return batch

    def _apply(self, outcome: Outcome) -> Refusal | None:
        if isinstance(outcome, Refusal):
            return outcome
        if isinstance(outcome, Exception):
            # The error's repr can quote the data, password hashes included.
            _log.error("Cannot save a change: {kind}: {error}", kind=type(outcome).__name__, error=str(outcome))
            return Refusal("storage_failed")
        return None if outcome is None else outcome.attempt(self._state)

    async def _compact_if_due(self) -> None:
        """The threshold grows with the snapshot, which keeps the cost of a write the same at any size."""
        threshold = max(self._compact_from, self._folder.snapshot_size // 4)
        if self._state.has_leftovers:
            self._state.has_leftovers = False
            await self._compacting
        elif self._folder.journal_size < threshold or not self._compacting.called:
            return
        try:
            start = await self._write(self._folder.next_journal)
        except OSError as error:
            _log.error("Cannot start a new journal: {error}", error=error)
            return
        snapshot = Snapshot.of(self._state, start.number, start.checksum)
        self._compacting = self._write(self._folder.save_snapshot, snapshot)
        self._compacting.addErrback(lambda failed: _log.error("Cannot compact: {error}", error=failed.value))


async def _unless_broken(work: Deferred[T], variant: str = "reading") -> T:
    try:
        return await work
    except (OSError, Damage) as error:
        _log.error("The store failed: {error}", error=error)
        raise Refusal("storage_failed", variant) from error


def _containing(text: str, keys: list[str]) -> list[str]:
    return [key for key in keys if text in key]
