"""Documents: one small file each, read on demand. Everything here blocks."""

import hashlib
import math
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec

from wq.services.store.disk import Damage, replace_file, seal, sync_folder, unseal
from wq.services.store.interface import D

_BLOCK = 4096


class StoredDocument(msgspec.Struct):
    kind: str
    key: str
    value: msgspec.Raw


class DocumentFiles:
    def __init__(self, folder: Path) -> None:
        self._folder = folder / "documents"
        self._changing = threading.Lock()

    def read(self, kind: type[D], key: str) -> D | None:
        try:
            return msgspec.json.decode(_read(self._path(kind.kind, key)).value, type=kind)
        except FileNotFoundError:
            return None

    def update(self, kind: type[D], key: str, change: Callable[[D | None], D | None]) -> D | None:
        path = self._path(kind.kind, key)
        with self._changing:
            value = change(self.read(kind, key))
            if not self._folder.exists():
                self._folder.mkdir(mode=0o700)
                sync_folder(self._folder.parent)
            if value is None:
                path.unlink(missing_ok=True)
                sync_folder(self._folder)
            else:
                stored = StoredDocument(kind.kind, key, msgspec.Raw(msgspec.json.encode(value)))
                replace_file(path, [seal(msgspec.json.encode(stored))[0]])
        return value

    def check(self, most_bytes: float = math.inf) -> None:
        """Raise `Damage` if one is damaged, among as many as `most_bytes` allows."""
        with suppress(FileNotFoundError), os.scandir(self._folder) as entries:
            for entry in entries:
                if entry.name.endswith(".json"):
                    most_bytes -= max(_BLOCK, entry.stat().st_size)
                    if most_bytes < 0:
                        return
                    _read(Path(entry.path))

    @contextmanager
    def unchanging(self) -> Iterator[list[Path]]:
        with self._changing:
            yield sorted(self._folder.glob("*.json"))

    def keys(self, kind: type[D]) -> list[str]:
        with self._changing:
            return [_read(path).key for path in self._folder.glob(f"{kind.kind}-*.json")]

    def __iter__(self) -> Iterator[StoredDocument]:
        return map(_read, sorted(self._folder.glob("*.json")))

    def _path(self, kind: str, key: str) -> Path:
        """Named by a digest, since a key is a user's text."""
        return self._folder / f"{kind}-{hashlib.blake2b(key.encode(), digest_size=16).hexdigest()}.json"


def _read(path: Path) -> StoredDocument:
    try:
        return msgspec.json.decode(unseal(path.read_bytes())[0], type=StoredDocument)
    except ValueError as error:
        raise Damage(path, f"is damaged: {error}") from error
