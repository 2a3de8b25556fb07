"""Numbered files of the changes since the snapshot.

Each line's checksum starts from that of the line before, also across files, so a lost or moved line shows as damage.
"""

import re
from collections.abc import Sequence
from pathlib import Path

import msgspec
from attrs import frozen

from wq.services.store.changes import AnyChange, Change
from wq.services.store.disk import AppendFile, Damage, seal, sync_folder, unseal
from wq.services.store.state import State

_NAME = re.compile(r"journal-([0-9]{6,})\.jsonl")
_decode = msgspec.json.Decoder(AnyChange).decode


def journal_path(folder: Path, number: int) -> Path:
    return folder / f"journal-{number:06}.jsonl"


def journal_numbers(folder: Path) -> list[int]:
    matches = (_NAME.fullmatch(path.name) for path in folder.iterdir())
    return sorted(int(match[1]) for match in matches if match)


def journal_entry(change: Change) -> bytes:
    """Raises for a change that could not be read back, and so would stop the next start."""
    entry = msgspec.json.encode(change)
    _decode(entry)
    return entry


@frozen
class JournalEnd:
    """Where the sound lines of a journal end, and where the last of them starts."""

    number: int
    checksum: int
    size: int = 0
    last_line: int | None = None
    lacks_newline: bool = False

    def following(self) -> "JournalEnd":
        """The next journal, while it is empty."""
        return JournalEnd(self.number + 1, self.checksum)


def replay(folder: Path, start: JournalEnd, state: State) -> JournalEnd:
    """Apply the journals from `start` on to `state`, without changing a file."""
    newest = max(journal_numbers(folder), default=0)
    while True:
        # A failed attempt to start a journal leaves an empty one, and the writing goes on in the one before.
        is_last = not any(journal_path(folder, later).stat().st_size for later in range(start.number + 1, newest + 1))
        end = _replay_file(journal_path(folder, start.number), start, state, may_be_torn=is_last)
        if is_last:
            return end
        start = end.following()


def _replay_file(path: Path, start: JournalEnd, state: State, *, may_be_torn: bool) -> JournalEnd:
    checksum, size, last_line, whole = start.checksum, 0, None, True
    with path.open("rb") as lines:
        for line_number, line in enumerate(lines, 1):
            if may_be_torn and _is_torn(line, checksum):
                break
            whole = line.endswith(b"\n")
            try:
                entry, checksum = unseal(line if whole else line + b"\n", checksum)
                _decode(entry).attempt(state)
            except (ValueError, KeyError, msgspec.DecodeError) as error:
                raise Damage(path, f"is damaged at line {line_number}: {error}") from error
            last_line, size = size, size + len(line)
    return JournalEnd(start.number, checksum, size, last_line, lacks_newline=not whole)


def _is_torn(line: bytes, seed: int) -> bool:
    """A line that is complete but for its newline, lost or garbled, was not cut short."""
    return not (line.endswith(b"\n") or _is_sound(line + b"\n", seed) or _is_sound(line[:-1] + b"\n", seed))


def _is_sound(line: bytes, seed: int) -> bool:
    try:
        unseal(line, seed)
    except ValueError:
        return False
    return True


class Journal:
    def __init__(self, folder: Path, end: JournalEnd) -> None:
        self.file = AppendFile(journal_path(folder, end.number), end.size)
        try:
            self.file.clear_debris()
            if end.lacks_newline:
                self.file.append(b"\n")
            sync_folder(folder)
        except OSError:
            self.file.close()
            raise
        self.end = JournalEnd(end.number, end.checksum, self.file.size, end.last_line)

    def append(self, entries: Sequence[bytes]) -> None:
        lines, checksum = [], self.end.checksum
        for entry in entries:
            line, checksum = seal(entry, checksum)
            lines.append(line)
        self.file.append(b"".join(lines))
        self.end = JournalEnd(self.end.number, checksum, self.file.size, self.file.size - len(lines[-1]))
