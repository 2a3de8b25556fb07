"""A note of how far the journal has come. Without it, a journal that lost its last lines would look sound."""

import os
from contextlib import suppress
from pathlib import Path

import msgspec

from wq.services.store.disk import Damage, replace_file, seal, unseal
from wq.services.store.journal import JournalEnd, journal_path


class _Mark(msgspec.Struct):
    journal: int
    least_size: int


class Watermark:
    """It follows the journal's fsync and needs none of its own: one that lags only proves less."""

    def __init__(self, path: Path, end: JournalEnd) -> None:
        replace_file(path, [_line(end)])
        self._file = path.open("r+b", buffering=0)

    def move_to(self, end: JournalEnd) -> None:
        with suppress(OSError):
            os.pwrite(self._file.fileno(), _line(end), 0)

    def close(self) -> None:
        self._file.close()


def check_watermark(path: Path, first_journal: int, end: JournalEnd) -> None:
    """Raise unless the journal reaches the mark. Removing the file is how an operator accepts a loss."""
    if not path.exists():
        return
    try:
        mark = msgspec.json.decode(unseal(path.read_bytes())[0], type=_Mark)
    except (ValueError, msgspec.DecodeError) as error:
        raise Damage(path, f"is damaged: {error}") from error
    journal = journal_path(path.parent, mark.journal)
    # Several lines that were overwritten, newlines and all, look like one torn line.
    is_garbled = mark.journal == end.number and end.size + 1 < mark.least_size
    if is_garbled or (mark.journal >= first_journal and journal.stat().st_size < mark.least_size):
        raise Damage(journal, "has lost lines from its end")


def _line(end: JournalEnd) -> bytes:
    """Always of one length, to be overwritten in place. One byte of the last line is enough, as it may be torn."""
    least_size = 0 if end.last_line is None else end.last_line + 1
    return seal(b'{"journal":%10d,"least_size":%15d}' % (end.number, least_size))[0]
