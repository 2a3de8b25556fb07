"""Private, durable files of checksummed JSON lines. Everything here blocks."""

import os
import zlib
from collections.abc import Iterable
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


def _owner_only(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)


def make_private(path: Path) -> None:
    """A file copied back from a backup may have been opened to others."""
    if path.stat().st_mode & 0o077:
        path.chmod(0o600)


def sync_folder(folder: Path) -> None:
    """Make the creation or renaming of files in `folder` durable."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def replace_file(path: Path, pieces: Iterable[bytes]) -> None:
    """A crash leaves either the old file or the new one."""
    draft = path.with_suffix(".draft")
    try:
        with open(draft, "wb", opener=_owner_only) as file:
            make_private(draft)
            file.writelines(pieces)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    sync_folder(path.parent)


class AppendFile:
    """Grows from `size`. Bytes past that are debris of a write that was never confirmed."""

    def __init__(self, path: Path, size: int) -> None:
        self._file = open(path, "ab", buffering=0, opener=_owner_only)  # noqa: SIM115
        self.rewind(size)

    def append(self, data: bytes) -> None:
        self.clear_debris()
        self._has_debris = True
        unwritten = memoryview(data)
        while unwritten:
            unwritten = unwritten[self._file.write(unwritten) :]
        os.fsync(self._file.fileno())
        self.size += len(data)
        self._has_debris = False

    def rewind(self, size: int) -> None:
        """Count what follows `size` as debris."""
        self.size, self._has_debris = size, True

    def clear_debris(self) -> None:
        if self._has_debris:
            os.ftruncate(self._file.fileno(), self.size)
            os.fsync(self._file.fileno())
            self._has_debris = False

    def close(self) -> None:
        self._file.close()
