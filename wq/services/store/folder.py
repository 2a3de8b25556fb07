"""The data folder: its lock, and the order in which its files are read and written. Everything blocks."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from itertools import islice, takewhile
from pathlib import Path

import filelock

from wq.domain.results import Result
from wq.services.store.batch import Batch, Outcome
from wq.services.store.changes import Change
from wq.services.store.disk import AppendFile, Damage, make_private, sync_folder
from wq.services.store.documents import DocumentFiles
from wq.services.store.erasure import erase, finish_erasure
from wq.services.store.history import check_history, past_games
from wq.services.store.interface import CannotOpenStore
from wq.services.store.journal import Journal, JournalEnd, journal_numbers, journal_path, replay
from wq.services.store.snapshot import Snapshot, read_snapshot, write_snapshot
from wq.services.store.state import State, StoredAccount
from wq.services.store.watermark import Watermark, check_watermark

STAGING = "restoring"
"""The folder in which a backup waits to be swapped in."""

CHECKED_AT_START = 32 * 2**20
"""Bytes of history, and of documents. The rest is checked when it is read, so that the start stays quick."""


def folder_lock(path: Path) -> filelock.BaseFileLock:
    return filelock.FileLock(path / "lock", blocking=False, mode=0o600, thread_local=False)


@contextmanager
def explaining_failure(path: Path, in_use: str = "is in use by another server") -> Iterator[None]:
    """Whatever keeps the folder from being read becomes a `CannotOpenStore`."""
    try:
        yield
    except filelock.Timeout:
        raise CannotOpenStore(f"{path} {in_use}") from None
    except Damage as damage:
        raise CannotOpenStore(f"{damage}. Nothing was changed: restore a backup.") from damage
    except OSError as error:
        raise CannotOpenStore(f"{error.filename or path}: {error.strerror}") from error


class DataFolder:
    """Locks and loads `path`. No data file is changed until all of them have been found sound."""

    state: State
    snapshot_size: int
    _journal: Journal
    _history: AppendFile
    _watermark: Watermark

    def __init__(self, path: Path) -> None:
        self.path = path
        self.documents = DocumentFiles(path)
        self._snapshot_path, self._history_path = path / "snapshot.json", path / "history.jsonl"
        self._watermark_path = path / "watermark.json"
        self._lock = folder_lock(path)
        with explaining_failure(path), ExitStack() as on_failure:
            path.mkdir(mode=0o700, parents=True, exist_ok=True)
            on_failure.enter_context(self._lock)
            if self._is_unused():
                self._create()
            first_journal, end = self._load()
            self._open_for_writing(end, on_failure)
            self._remove_journals_before(first_journal)  # They may hold an account that was deleted.
            on_failure.pop_all()

    @property
    def journal_size(self) -> int:
        return self._journal.file.size

    def commit(self, items: Sequence[Change | Result]) -> list[Outcome]:
        """Write `items` together. The caller applies the outcomes to `state` before the next commit."""
        batch = Batch(self.state, self._history_path)
        outcomes = [batch.add(item) for item in items]
        if batch.journal_entries:
            self._write(batch)
        return outcomes

    def history(self, account: StoredAccount, count: int, games: Sequence[str], after: str | None) -> list[Result]:
        results = past_games(self._history_path, account.nick, account.last_game, *games)
        return list(islice(takewhile(lambda result: result.id != after, results), count))

    def check_whole(self, history_size: int) -> None:
        """Raises `Damage`. Safe beside commits."""
        with self.documents.unchanging():
            self.documents.check()
        check_history(self._history_path, history_size, history_size)

    def erase(self, account: StoredAccount) -> None:
        erase(self._history_path, account.nick, account.last_game)

    def next_journal(self) -> JournalEnd:
        """Send later commits to a new journal, and return its start."""
        previous = self._journal
        previous.file.clear_debris()
        self._journal = Journal(self.path, previous.end.following())
        previous.file.close()
        return self._journal.end

    def save_snapshot(self, snapshot: Snapshot) -> None:
        """Safe to run beside commits."""
        write_snapshot(self._snapshot_path, snapshot)
        self.snapshot_size = self._snapshot_path.stat().st_size
        self._remove_journals_before(snapshot.journal)

    def close(self) -> None:
        with suppress(OSError):
            self._clear_debris()
        self._journal.file.close()
        self._history.close()
        self._watermark.close()
        self._lock.release()

    def _write(self, batch: Batch) -> None:
        """All or nothing. The history goes first: its lines mean nothing until the journal points to them."""
        try:
            self._clear_debris()
            if batch.history_lines:
                self._history.append(b"".join(batch.history_lines))
            self._journal.append(batch.journal_entries)
        except OSError:
            self._history.rewind(self.state.history_size)
            with suppress(OSError):
                self._clear_debris()
            raise
        self._watermark.move_to(self._journal.end)

    def _clear_debris(self) -> None:
        """The journal first, so that it never points to history that is gone."""
        self._journal.file.clear_debris()
        self._history.clear_debris()

    def _remove_journals_before(self, first: int) -> None:
        for number in journal_numbers(self.path):
            if number < first:
                journal_path(self.path, number).unlink()

    def _is_unused(self) -> bool:
        """Also true after a crash in the middle of `_create`, but not of a restore."""
        if self._snapshot_path.exists() or self._watermark_path.exists() or (self.path / STAGING).exists():
            return False
        if journal_numbers(self.path) not in ([], [1]):
            return False
        return not any(path.stat().st_size for path in self._starting_files() if path.exists())

    def _starting_files(self) -> list[Path]:
        return [self._history_path, journal_path(self.path, 1)]

    def _create(self) -> None:
        for path in self._starting_files():
            path.touch(mode=0o600)
        sync_folder(self.path)
        write_snapshot(self._snapshot_path, Snapshot.of(State(), journal=1, seed=0))

    def _load(self) -> tuple[int, JournalEnd]:
        """The number of the first journal that counts, and the end of the last."""
        try:
            snapshot = read_snapshot(self._snapshot_path)
            self.state, self.snapshot_size = snapshot.state(), self._snapshot_path.stat().st_size
            end = replay(self.path, JournalEnd(snapshot.journal, snapshot.seed), self.state)
            check_watermark(self._watermark_path, snapshot.journal, end)
            self.documents.check(CHECKED_AT_START)
            finish_erasure(self._history_path)
            check_history(self._history_path, self.state.history_size, CHECKED_AT_START)
        except FileNotFoundError as error:
            raise Damage(Path(error.filename), "is missing") from error
        return snapshot.journal, end

    def _open_for_writing(self, end: JournalEnd, on_failure: ExitStack) -> None:
        journals = [journal_path(self.path, number) for number in journal_numbers(self.path)]
        for path in [self._snapshot_path, self._history_path, *journals]:
            make_private(path)
        self._journal = Journal(self.path, end)
        on_failure.callback(self._journal.file.close)
        self._history = AppendFile(self._history_path, self.state.history_size)
        on_failure.callback(self._history.close)
        self._history.clear_debris()
        self._watermark = Watermark(self._watermark_path, self._journal.end)
