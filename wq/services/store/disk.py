"""Private, durable files of checksummed JSON lines. Everything here blocks."""

import os
import zlib
from contextlib import suppress
from pathlib import Path

_HEAD = b'{"crc":"%08x","entry":'
_HEAD_SIZE = len(_HEAD % 0)
_TAIL = b"}\n"


class Damage(Exception):
    """A file is not as it was written."""

    def __init__(self, path: Path, problem: str) -> None:
        super().__init__(f"{path} {problem}")


def seal(entry: bytes, seed: int = 0) -> tuple[bytes, int]:
    """A line that holds the JSON `entry`, and its checksum."""
    checksum = zlib.crc32(entry, seed)
    return _HEAD % checksum + entry + _TAIL, checksum


def unseal(line: bytes, seed: int = 0) -> tuple[bytes, int]:
    """The reverse of `seal`. Raises ValueError for any other line."""
    entry = line[_HEAD_SIZE : -len(_TAIL)]
    checksum = zlib.crc32(entry, seed)
    if not (line.startswith(_HEAD % checksum) and line.endswith(_TAIL)):
        raise ValueError("the checksum does not match")
    return entry, checksum


def owner_only(path: str, flags: int) -> int:
    return os.open(path, flags | os.O_CREAT, 0o600)


def sync_folder(folder: Path) -> None:
    """Make the creation or renaming of files in `folder` durable."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


class AppendFile:
    """Grows from `size`. Bytes past that belong to a write that was never confirmed, and are cut off."""

    def __init__(self, path: Path, size: int) -> None:
        self.size = size
        self._file = open(path, "ab", buffering=0, opener=owner_only)  # noqa: SIM115
        self._has_debris = self._file.tell() > size
        self._clear_debris()

    def append(self, data: bytes) -> None:
        try:
            self._clear_debris()
            unwritten = memoryview(data)
            while unwritten:
                unwritten = unwritten[self._file.write(unwritten) :]
            os.fsync(self._file.fileno())
        except OSError:
            self.rewind(self.size)
            raise
        self.size += len(data)

    def rewind(self, size: int) -> None:
        """Take back what follows `size`: now if the disk allows, or else before the next append."""
        self.size, self._has_debris = size, True
        with suppress(OSError):
            self._clear_debris()

    def close(self) -> None:
        self._file.close()

    def _clear_debris(self) -> None:
        if self._has_debris:
            self._file.truncate(self.size)
            os.fsync(self._file.fileno())
            self._has_debris = False
