"""The file of past games. Each line links to its players' previous ones, so no index is kept in memory.

A line's checksum starts from its offset, so a moved line shows as damage.
"""

from collections.abc import Iterator
from pathlib import Path

import msgspec

from wq.domain.results import Result
from wq.domain.vocabulary import RESULT_TYPES
from wq.services.store.disk import Damage, seal, unseal

CHECKED_AT_START = 32 * 2**20
"""Bytes from the end. Older lines are checked when they are read, so that the start stays quick."""


class _Entry(msgspec.Struct):
    game: str
    previous: dict[str, int | None]
    result: msgspec.Raw


def history_line(result: Result, previous: dict[str, int | None], offset: int) -> bytes:
    entry = _Entry(result.game, previous, msgspec.Raw(msgspec.json.encode(result)))
    return seal(msgspec.json.encode(entry), offset)[0]


def past_games(path: Path, nick: str, offset: int | None, *games: str) -> Iterator[Result]:
    """The results of `nick`, from the line at `offset` back."""
    with path.open("rb") as file:
        while offset is not None:
            file.seek(offset)
            entry = msgspec.json.decode(_checked(path, file.readline(), offset), type=_Entry)
            if entry.game in games or not games:
                yield msgspec.json.decode(entry.result, type=RESULT_TYPES[entry.game])
            offset = entry.previous[nick]


def check_history(path: Path, size: int) -> None:
    """Raise `Damage` unless the file holds the `size` confirmed bytes, with the latest lines intact."""
    if path.stat().st_size < size:
        raise Damage(path, f"is shorter than the {size} bytes that were saved")
    with path.open("rb") as file:
        if size > CHECKED_AT_START:
            file.seek(size - CHECKED_AT_START)
            file.readline()
        while (offset := file.tell()) < size:
            _checked(path, file.readline(), offset)


def _checked(path: Path, line: bytes, offset: int) -> bytes:
    try:
        return unseal(line, offset)[0]
    except ValueError as error:
        raise Damage(path, f"is damaged at byte {offset}: {error}") from error
