"""Filling a store before its server starts. Signing up and playing would take hours."""

import time
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path

from benchmarks.failure import Failure
from benchmarks.load.duellist import RULES, nick_of
from benchmarks.load.script import shipped_entries
from wq.domain.nicks import nick_key
from wq.domain.results import DuelResult, DuelSheet, DuelTally
from wq.domain.words import Selection
from wq.services.ids import new_id
from wq.services.passwords import OWASP_MINIMUM
from wq.services.store.changes import Change
from wq.services.store.folder import DataFolder
from wq.services.store.snapshot import Snapshot
from wq.services.store.state import StoredAccount
from wq.services.tokens import new_token

PASSWORD = "benchmark-password"

_DUELS_A_WRITE = 5000


class Seeder:
    """Accounts reach the disk at the next `compact`, which must come before any of their duels is left in a journal."""

    def __init__(self, data: DataFolder) -> None:
        self.tokens: dict[str, str] = {}
        self._data, self._password_hash = data, OWASP_MINIMUM.hash(PASSWORD)

    def add_account(self, nick: str, friends: tuple[str, ...] = (), teacher: bool = False) -> None:
        self.tokens[nick], token = new_token(nick, self._password_hash, time.time())
        account = StoredAccount(nick, self._password_hash, friends, tokens=(token,), teacher=teacher)
        self._data.state.accounts[nick_key(nick)] = account

    def add_players(self, count: int) -> None:
        """Each is a friend of its neighbour."""
        for number in range(count):
            self.add_account(nick_of(number), (nick_of(number ^ 1),))

    def add_duels(self, pairs: Iterable[tuple[str, str]]) -> None:
        duels = _duels(pairs)
        while batch := list(islice(duels, _DUELS_A_WRITE)):
            for outcome in self._data.commit(batch):
                if not isinstance(outcome, Change):
                    raise Failure(f"the store did not take a duel: {outcome!r}")
                outcome.apply(self._data.state)

    def compact(self) -> None:
        start = self._data.next_journal()
        self._data.save_snapshot(Snapshot.of(self._data.state, start.number, start.checksum))


@contextmanager
def seeding(folder: Path) -> Iterator[Seeder]:
    with closing(DataFolder(folder / "data")) as data:
        yield Seeder(data)


def seed(folder: Path, players: int) -> dict[str, str]:
    """A store of just so many players. Returns their tokens."""
    with seeding(folder) as seeder:
        seeder.add_players(players)
        seeder.compact()
    return seeder.tokens


def _duels(pairs: Iterable[tuple[str, str]]) -> Iterator[DuelResult]:
    """Draws, with every answer right, on words that move along the dictionary."""
    entries, size, selection = shipped_entries(), RULES.words, Selection()
    words, expected = [entry.word for entry in entries], [entry.translations[0] for entry in entries]
    for number, pair in enumerate(pairs):
        first = number * size % (len(entries) - size)
        answers = expected[first : first + size]
        tallies = (DuelTally(nick, size, 0, 0, size * RULES.points_right, 0) for nick in pair)
        sheets = [DuelSheet(tally, answers, [True] * size) for tally in tallies]
        yield DuelResult(new_id(), time.time(), selection, words[first : first + size], answers, sheets, None)
