"""The whole state as one JSON document."""

import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec

from wq.domain.nicks import nick_key
from wq.services.store.disk import Damage, replace_file
from wq.services.store.interface import CannotOpenStore
from wq.services.store.state import State, StoredAccount

FORMAT = 1
_SLICE = 100


class _Document(msgspec.Struct):
    """Only `format` is the same in every version."""

    format: int
    data: msgspec.Raw = msgspec.Raw()
    crc: object = None


class Snapshot(msgspec.Struct):
    """The state just before the first line of journal number `journal`, whose checksums start from `seed`."""

    journal: int
    seed: int
    history_size: int
    translations: list[tuple[str, tuple[str, ...]]]
    accounts: list[StoredAccount]

    @classmethod
    def of(cls, state: State, journal: int, seed: int) -> "Snapshot":
        return cls(journal, seed, state.history_size, list(state.translations.items()), list(state.accounts.values()))

    def state(self) -> State:
        accounts = {nick_key(account.nick): account for account in self.accounts}
        return State(accounts, dict(self.translations), self.history_size)


def read_snapshot(path: Path) -> Snapshot:
    try:
        document = msgspec.json.decode(path.read_bytes(), type=_Document)
        if document.format != FORMAT:
            raise CannotOpenStore(
                f"{path} has format {document.format}, and this version reads only format {FORMAT}. "
                "Nothing was changed: run the version that wrote it."
            )
        if zlib.crc32(document.data) != document.crc:
            raise Damage(path, "is damaged: the checksum does not match")
        return msgspec.json.decode(document.data, type=Snapshot)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise Damage(path, f"is damaged: {error}") from error


def write_snapshot(path: Path, snapshot: Snapshot) -> None:
    replace_file(path, _document(snapshot))


def _document(snapshot: Snapshot) -> Iterator[bytes]:
    yield b'{"format":%d,"data":' % FORMAT
    checksum = 0
    for piece in _data(snapshot):
        checksum = zlib.crc32(piece, checksum)
        yield piece
    yield b',"crc":%d}\n' % checksum


def _data(snapshot: Snapshot) -> Iterator[bytes]:
    yield b'{"journal":%d,"seed":%d,"history_size":%d,' % (snapshot.journal, snapshot.seed, snapshot.history_size)
    yield b'"translations":['
    yield from _slices(snapshot.translations)
    yield b'],"accounts":['
    yield from _slices(snapshot.accounts)
    yield b"]}"


def _slices(items: Sequence[object]) -> Iterator[bytes]:
    """Encoding holds the GIL, and writing each small slice hands it back to the reactor."""
    for start in range(0, len(items), _SLICE):
        yield (b",\n" if start else b"\n") + msgspec.json.encode(items[start : start + _SLICE])[1:-1]
