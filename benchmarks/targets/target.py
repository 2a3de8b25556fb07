"""What a scenario needs from a server."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Protocol

from attrs import frozen

from benchmarks.load.crowd import Pair
from benchmarks.load.loop import Loop
from benchmarks.process import ServerProcess

MATCH_SECONDS = 3600
"""No duel runs out of time, however long the run."""

COMMANDS_PER_SECOND = 1_000_000
"""The limit is checked for every command, and never reached."""


@frozen
class Stage:
    """A running server, and its players, who have not connected yet."""

    server: ServerProcess
    loop: Loop
    pairs: Sequence[Pair]


class Target(Protocol):
    name: str
    has_lobby: bool
    """Whether players can be connected outside a duel."""

    def prepare(self) -> str:
        """Install what is missing, and say which versions will run."""

    def serve(self, folder: Path, loop: Loop, players: int, words: int) -> AbstractContextManager[Stage]:
        """Start a server of duels of so many `words`, with its files in `folder`."""


@contextmanager
def staged(target: Target, players: int, words: int) -> Iterator[Stage]:
    with (
        TemporaryDirectory(prefix="wq-benchmark-") as folder,
        Loop() as loop,
        target.serve(Path(folder), loop, players, words) as stage,
    ):
        yield stage
