"""Numbered files of the changes since the snapshot.

Each line's checksum starts from that of the line before, so a lost or moved line shows as damage.
"""

from collections.abc import Iterable
from pathlib import Path

import msgspec
from attrs import frozen

from wq.services.store.changes import AnyChange, Change
from wq.services.store.disk import AppendFile, Damage, seal, sync_folder, unseal
from wq.services.store.state import State

_decode = msgspec.json.Decoder(AnyChange).decode


def journal_path(folder: Path, number: int) -> Path:
    return folder / f"journal-{number:06}.jsonl"


def journal_numbers(folder: Path) -> list[int]:
    names = (path.stem.removeprefix("journal-") for path in folder.glob("journal-*.jsonl"))
    return sorted(int(name) for name in names if name.isdecimal())


@frozen
class JournalEnd:
    """Where the sound lines of a journal end."""

    number: int
    size: int
    checksum: int
    lacks_newline: bool = False

    @classmethod
    def empty(cls, number: int) -> "JournalEnd":
        return cls(number, 0, number)


def replay(folder: Path, number: int, state: State, *, may_be_torn: bool) -> JournalEnd:
    """Apply one journal to `state`, without changing the file."""
    path = journal_path(folder, number)
    size, checksum, whole = 0, number, True
    with path.open("rb") as lines:
        for line_number, line in enumerate(lines, 1):
            whole = line.endswith(b"\n")
            try:
                entry, checksum = unseal(line if whole else line + b"\n", checksum)
                _decode(entry).attempt(state)
            except (ValueError, KeyError, msgspec.DecodeError) as error:
                if may_be_torn and not whole:
                    return JournalEnd(number, size, checksum)
                raise Damage(path, f"is damaged at line {line_number}: {error}") from error
            size += len(line)
    return JournalEnd(number, size, checksum, lacks_newline=not whole)


class Journal:
    def __init__(self, folder: Path, end: JournalEnd) -> None:
        self.number, self._checksum = end.number, end.checksum
        self.file = AppendFile(journal_path(folder, end.number), end.size)
        if end.lacks_newline:
            self.file.append(b"\n")
        sync_folder(folder)

    def append(self, changes: Iterable[Change]) -> None:
        lines, checksum = [], self._checksum
        for change in changes:
            line, checksum = seal(msgspec.json.encode(change), checksum)
            lines.append(line)
        self.file.append(b"".join(lines))
        self._checksum = checksum
