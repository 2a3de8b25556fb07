"""The file of past games. Each line links to its players' previous ones, so no index is kept in memory.

A line's checksum starts from its offset, so a moved line shows as damage.
"""

from collections.abc import Iterator
from pathlib import Path

import msgspec

from wq.domain.results import Result
from wq.domain.vocabulary import RESULT_TYPES
from wq.services.store.disk import Damage, seal, unseal


class _Entry(msgspec.Struct):
    game: str
    previous: dict[str, int | None]
    result: msgspec.Raw

    def decoded(self) -> Result:
        return msgspec.json.decode(self.result, type=RESULT_TYPES[self.game])


def history_line(result: Result, previous: dict[str, int | None], offset: int) -> bytes:
    entry = _Entry(result.game, previous, msgspec.Raw(msgspec.json.encode(result)))
    return seal(msgspec.json.encode(entry), offset)[0]


def past_games(path: Path, nick: str, offset: int | None, *games: str) -> Iterator[Result]:
    """The results of `nick`, from the line at `offset` back."""
    return (entry.decoded() for _, _, entry in _chain(path, nick, offset) if entry.game in games or not games)


def lines_without(path: Path, nick: str, offset: int | None) -> Iterator[tuple[int, bytes]]:
    """For each line of `nick`, its offset and a line of the same length in which they do not appear."""
    for at, size, entry in _chain(path, nick, offset):
        others = {other: previous for other, previous in entry.previous.items() if other != nick}
        rest = entry.decoded().without(nick) if others else None
        erased = msgspec.json.encode(_Entry(entry.game, others, msgspec.Raw(msgspec.json.encode(rest))))
        if len(erased) > size:
            raise Damage(path, f"has a line at byte {at} that cannot be erased in place")
        yield at, seal(erased.ljust(size), at)[0]


def _chain(path: Path, nick: str, offset: int | None) -> Iterator[tuple[int, int, _Entry]]:
    """It ends early where a deletion was cut short after the erasure."""
    with path.open("rb") as file:
        while offset is not None:
            file.seek(offset)
            text = _checked(path, file.readline(), offset)
            entry = msgspec.json.decode(text, type=_Entry)
            if nick not in entry.previous:
                return
            yield offset, len(text), entry
            offset = entry.previous[nick]


def check_history(path: Path, size: int, latest: int) -> None:
    """Raise `Damage` unless the file holds the `size` confirmed bytes, and the `latest` of them are intact."""
    if path.stat().st_size < size:
        raise Damage(path, f"is shorter than the {size} bytes that were saved")
    with path.open("rb") as file:
        if size > latest:
            file.seek(size - latest)
            file.readline()
        while (offset := file.tell()) < size:
            _checked(path, file.readline(), offset)


def _checked(path: Path, line: bytes, offset: int) -> bytes:
    try:
        return unseal(line, offset)[0]
    except ValueError as error:
        raise Damage(path, f"is damaged at byte {offset}: {error}") from error
