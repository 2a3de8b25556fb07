"""A backup is a tar file of a freshly compacted data folder. Everything here blocks."""

import os
import re
import shutil
import tarfile
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from wq.services.store.disk import replace_file, sync_folder
from wq.services.store.folder import DataFolder
from wq.services.store.interface import CannotOpenStore
from wq.services.store.journal import journal_path
from wq.services.store.snapshot import Snapshot, write_snapshot

_DATA_FILE = re.compile(r"snapshot\.json|history\.jsonl|journal-\d+\.jsonl|documents/[\w-]+\.json")
_DATA_NAMES = ("snapshot.json", "watermark.json", "erasure.json", "journal-*.jsonl", "history.jsonl", "documents")


def write_backup(folder: DataFolder, snapshot: Snapshot, path: Path) -> None:
    """Safe beside commits: the history only grows, and is read only as far as `snapshot` knows it."""
    if path.exists():
        raise FileExistsError(17, "It exists already", str(path))
    path.parent.mkdir(mode=0o700, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        draft, snapshot_file = Path(scratch) / "draft", Path(scratch) / "snapshot.json"
        write_snapshot(snapshot_file, snapshot)
        draft.touch(mode=0o600)
        with draft.open("wb") as file:
            with tarfile.open(fileobj=file, mode="w") as archive:
                _add(archive, snapshot_file.name, snapshot_file)
                archive.addfile(tarfile.TarInfo(journal_path(folder.path, snapshot.journal).name))
                with folder.documents.unchanging() as documents:
                    _add(archive, "history.jsonl", folder.path / "history.jsonl", snapshot.history_size)
                    for document in documents:
                        _add(archive, f"documents/{document.name}", document)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    sync_folder(path.parent)


@contextmanager
def unpacked(backup: Path, data_path: Path) -> Iterator[Path]:
    """A sound data folder inside `data_path`, from where its files can be moved in. Raises `CannotOpenStore`."""
    staged = Path(tempfile.mkdtemp(prefix="restoring-", dir=data_path))
    try:
        (staged / "documents").mkdir(mode=0o700)
        try:
            with tarfile.open(backup) as archive:
                for member in archive:
                    content = archive.extractfile(member) if member.isfile() else None
                    if content is not None and _DATA_FILE.fullmatch(member.name):
                        replace_file(staged / member.name, iter(lambda content=content: content.read(2**20), b""))  # type: ignore[misc]
        except (OSError, tarfile.TarError) as error:
            raise CannotOpenStore(f"{backup} cannot be read as a backup: {str(error).splitlines()[0]}") from error
        if not (staged / "snapshot.json").exists():
            raise CannotOpenStore(f"{backup} is not a backup: it has no snapshot")
        DataFolder(staged).close()
        yield staged
    finally:
        shutil.rmtree(staged)


def swap_in(staged: Path, data_path: Path) -> Path:
    """Returns where the old files went. The snapshot leaves first and comes last, so half a swap cannot start."""
    replaced = Path(tempfile.mkdtemp(prefix="replaced-", dir=data_path))
    for source, target, names in [(data_path, replaced, _DATA_NAMES), (staged, data_path, _DATA_NAMES[::-1])]:
        for path in [path for name in names for path in source.glob(name)]:
            path.rename(target / path.name)
        sync_folder(target)
    return replaced


def _add(archive: tarfile.TarFile, name: str, path: Path, size: int | None = None) -> None:
    with path.open("rb") as file:
        info = archive.gettarinfo(arcname=name, fileobj=file)
        info.size = info.size if size is None else size
        archive.addfile(info, file)
