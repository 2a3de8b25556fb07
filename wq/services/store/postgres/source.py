"""Reading a JSON data folder without changing it, which opening it as a `DataFolder` would. Everything blocks."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec

from wq.domain.results import Result
from wq.services.store.disk import Damage, unseal
from wq.services.store.documents import DocumentFiles
from wq.services.store.folder import explaining_failure, folder_lock
from wq.services.store.history import past_games
from wq.services.store.interface import CannotOpenStore
from wq.services.store.journal import JournalEnd, replay
from wq.services.store.snapshot import read_snapshot
from wq.services.store.state import StoredAccount
from wq.services.store.watermark import check_watermark


class _Named(msgspec.Struct):
    id: str


class PastGame(msgspec.Struct):
    """A line of the history. `previous` has a key for each player who has not been erased."""

    game: str
    previous: dict[str, int | None]
    result: msgspec.Raw

    @property
    def id(self) -> str:
        return msgspec.json.decode(self.result, type=_Named).id


class Source:
    def __init__(self, path: Path) -> None:
        snapshot = read_snapshot(path / "snapshot.json")
        self.state, self.documents = snapshot.state(), DocumentFiles(path)
        self._history_path = path / "history.jsonl"
        end = replay(path, JournalEnd(snapshot.journal, snapshot.seed), self.state)
        check_watermark(path / "watermark.json", snapshot.journal, end)

    def games(self) -> Iterator[PastGame]:
        """Oldest first, as far as they were confirmed."""
        offset = 0
        with self._history_path.open("rb") as file:
            while offset < self.state.history_size:
                line = file.readline()
                try:
                    game = msgspec.json.decode(unseal(line, offset)[0], type=PastGame)
                except ValueError as error:
                    raise Damage(self._history_path, f"is damaged at byte {offset}: {error}") from error
                offset += len(line)
                if game.previous:
                    yield game

    def history(self, account: StoredAccount) -> Iterator[Result]:
        return past_games(self._history_path, account.nick, account.last_game)


@contextmanager
def opened_source(path: Path) -> Iterator[Source]:
    """Keeps a server out meanwhile. Raises `CannotOpenStore`, also for damage that is found later."""
    if not (path / "snapshot.json").exists():
        raise CannotOpenStore(f"{path} holds no JSON store. Give the server's folder with --data-dir.")
    with explaining_failure(path, "is in use: stop the server first"), folder_lock(path):
        if (path / "erasure.json").exists():
            raise CannotOpenStore(f"{path} has a deletion that was cut short: start a server on it once first")
        yield Source(path)
