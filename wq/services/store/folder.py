"""The data folder: its lock, and the order in which its files are read and written. Everything blocks."""

from collections.abc import Sequence
from contextlib import ExitStack
from itertools import islice
from pathlib import Path

import filelock

from wq.domain.results import Result
from wq.services.store.changes import Change, Played
from wq.services.store.disk import AppendFile, Damage
from wq.services.store.history import check_history, history_line, past_games
from wq.services.store.interface import CannotOpenStore
from wq.services.store.journal import Journal, JournalEnd, journal_numbers, journal_path, replay
from wq.services.store.snapshot import Snapshot, read_snapshot, write_snapshot
from wq.services.store.state import State, StoredAccount


class DataFolder:
    """Locks and loads `path`. No data file is changed until all of them have been found sound."""

    state: State
    snapshot_size: int
    _journal: Journal
    _history: AppendFile

    def __init__(self, path: Path) -> None:
        self._path = path
        self._snapshot_path, self._history_path = path / "snapshot.json", path / "history.jsonl"
        self._lock = filelock.FileLock(path / "lock", blocking=False, mode=0o600, thread_local=False)
        try:
            with ExitStack() as on_failure:
                path.mkdir(mode=0o700, parents=True, exist_ok=True)
                on_failure.enter_context(self._lock)
                if self._is_unused():
                    self._create()
                self._load()
                on_failure.pop_all()
        except filelock.Timeout:
            raise CannotOpenStore(f"{path} is in use by another server") from None
        except Damage as damage:
            raise CannotOpenStore(f"{damage}. Nothing was changed: restore a backup.") from damage
        except OSError as error:
            raise CannotOpenStore(f"{error.filename or path}: {error.strerror}") from error

    @property
    def journal_size(self) -> int:
        return self._journal.file.size

    def commit(self, batch: Sequence[Change | Result]) -> list[Change | None]:
        """Write all of `batch` or none. Returns each item's change to apply, or None for a repeated result.

        The history goes first: its lines mean nothing until the journal points to them.
        """
        start = self._history.size
        results = _ResultBatch(self.state, self._history_path, start)
        changes = [item if isinstance(item, Change) else results.add(item) for item in batch]
        if results.lines:
            self._history.append(b"".join(results.lines))
        try:
            self._journal.append(change for change in changes if change is not None)
        except OSError:
            self._history.rewind(start)
            raise
        return changes

    def history(self, account: StoredAccount, count: int, game: str | None) -> list[Result]:
        return list(islice(past_games(self._history_path, account.nick, account.last_game, game), count))

    def next_journal(self) -> int:
        """Send later commits to a new journal, and return its number."""
        previous = self._journal
        self._journal = Journal(self._path, JournalEnd.empty(previous.number + 1))
        previous.file.close()
        return self._journal.number

    def save_snapshot(self, snapshot: Snapshot) -> None:
        """Safe to run beside commits."""
        write_snapshot(self._snapshot_path, snapshot)
        self.snapshot_size = self._snapshot_path.stat().st_size
        for number in journal_numbers(self._path):
            if number < snapshot.journal:
                journal_path(self._path, number).unlink()

    def close(self) -> None:
        self._journal.file.close()
        self._history.close()
        self._lock.release()

    def _is_unused(self) -> bool:
        if self._snapshot_path.exists() or journal_numbers(self._path) not in ([], [1]):
            return False
        return not any(path.stat().st_size for path in self._starting_files() if path.exists())

    def _starting_files(self) -> list[Path]:
        return [self._history_path, journal_path(self._path, 1)]

    def _create(self) -> None:
        for path in self._starting_files():
            path.touch(mode=0o600)
        write_snapshot(self._snapshot_path, Snapshot.of(State(), journal=1))

    def _load(self) -> None:
        try:
            snapshot = read_snapshot(self._snapshot_path)
            self.state = snapshot.state()
            numbers = range(snapshot.journal, max([snapshot.journal, *journal_numbers(self._path)]) + 1)
            for number in numbers:
                later = (journal_path(self._path, after) for after in numbers if after > number)
                is_last = not any(path.stat().st_size for path in later)
                end = replay(self._path, number, self.state, may_be_torn=is_last)
                if is_last:
                    break
            check_history(self._history_path, self.state.history_size)
        except FileNotFoundError as error:
            raise Damage(Path(error.filename), "is missing") from error
        self.snapshot_size = self._snapshot_path.stat().st_size
        self._history = AppendFile(self._history_path, self.state.history_size)
        self._journal = Journal(self._path, end)


class _ResultBatch:
    """Lays results out after the history's end. A player's later result builds on an earlier one here."""

    def __init__(self, state: State, history_path: Path, end: int) -> None:
        self.lines: list[bytes] = []
        self._state, self._history_path, self._end = state, history_path, end
        self._ids: set[str] = set()
        self._credited: dict[str, StoredAccount] = {}

    def add(self, result: Result) -> Played | None:
        if result.id in self._ids or self._is_recorded(result):
            return None
        accounts = [self._credited.get(nick) or self._state[nick] for nick in result.nicks()]
        line = history_line(result, {account.nick: account.last_game for account in accounts})
        totals = {account.nick: result.credit(account.nick, account.totals) for account in accounts}
        played = Played(self._end, self._end + len(line), result.ended, totals)
        for account in accounts:
            self._credited[account.nick] = played.credited(account, totals[account.nick])
        self._ids.add(result.id)
        self.lines.append(line)
        self._end = played.end
        return played

    def _is_recorded(self, result: Result) -> bool:
        """A result that ended after a player's latest is new, so the history is seldom searched."""
        account = self._state[result.nicks()[0]]
        if result.ended > account.last_ended:
            return False
        earlier = past_games(self._history_path, account.nick, account.last_game, result.game)
        return any(past.id == result.id for past in earlier)
