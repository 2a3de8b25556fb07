"""The whole state as one JSON document."""

import os
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec

from wq.domain.nicks import nick_key
from wq.services.store.disk import Damage, owner_only, sync_folder
from wq.services.store.state import State, StoredAccount

FORMAT = 1
_SLICE = 500


class _Version(msgspec.Struct):
    format: int


class _Document(_Version):
    data: msgspec.Raw = msgspec.Raw()
    crc: int = 0


class Snapshot(msgspec.Struct):
    """The state just before the first line of journal number `journal`."""

    journal: int
    history_size: int
    translations: list[tuple[str, tuple[str, ...]]]
    accounts: list[StoredAccount]

    @classmethod
    def of(cls, state: State, journal: int) -> "Snapshot":
        return cls(journal, state.history_size, list(state.translations.items()), list(state.accounts.values()))

    def state(self) -> State:
        accounts = {nick_key(account.nick): account for account in self.accounts}
        return State(accounts, dict(self.translations), self.history_size)


def read_snapshot(path: Path) -> Snapshot:
    try:
        document = msgspec.json.decode(path.read_bytes(), type=_Document)
        if document.format != FORMAT:
            raise Damage(path, f"has format {document.format}, and this version reads only format {FORMAT}")
        if zlib.crc32(document.data) != document.crc:
            raise Damage(path, "is damaged: the checksum does not match")
        return msgspec.json.decode(document.data, type=Snapshot)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise Damage(path, f"is damaged: {error}") from error


def write_snapshot(path: Path, snapshot: Snapshot) -> None:
    """Replace the file atomically."""
    draft = path.with_suffix(".draft")
    try:
        with open(draft, "wb", opener=owner_only) as file:
            file.write(b'{"format":%d,"data":' % FORMAT)
            checksum = 0
            for piece in _pieces(snapshot):
                checksum = zlib.crc32(piece, checksum)
                file.write(piece)
            file.write(b',"crc":%d}\n' % checksum)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    sync_folder(path.parent)


def _pieces(snapshot: Snapshot) -> Iterator[bytes]:
    yield b'{"journal":%d,"history_size":%d,"translations":[' % (snapshot.journal, snapshot.history_size)
    yield from _slices(snapshot.translations)
    yield b'],"accounts":['
    yield from _slices(snapshot.accounts)
    yield b"]}"


def _slices(items: Sequence[object]) -> Iterator[bytes]:
    """Encoding holds the GIL, and writing each small slice hands it back to the reactor."""
    for start in range(0, len(items), _SLICE):
        yield (b",\n" if start else b"\n") + msgspec.json.encode(items[start : start + _SLICE])[1:-1]
