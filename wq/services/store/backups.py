"""A backup is a tar file of a freshly compacted data folder. Everything here blocks."""

import errno
import os
import re
import shutil
import tarfile
import tempfile
import zlib
from contextlib import closing
from functools import partial
from pathlib import Path

from wq.services.store.disk import Damage, replace_file, sync_folder
from wq.services.store.folder import STAGING, DataFolder
from wq.services.store.interface import CannotOpenStore
from wq.services.store.journal import journal_path
from wq.services.store.snapshot import Snapshot, write_snapshot

_DATA_FILE = re.compile(r"snapshot\.json|history\.jsonl|journal-\d+\.jsonl|documents/[\w-]+\.json")
_DATA_NAMES = ("snapshot.json", "watermark.json", "erasure.json", "journal-*.jsonl", "history.jsonl", "documents")


def write_backup(folder: DataFolder, snapshot: Snapshot, path: Path) -> None:
    """Safe beside commits, which only add to the history, but not beside an erasure."""
    if path.exists():
        raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST))
    folder.check_whole(snapshot.history_size)  # Or a backup that cannot be restored would push out a good one.
    path.parent.mkdir(mode=0o700, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        draft = Path(scratch) / "draft"
        draft.touch(mode=0o600)
        with draft.open("wb") as file:
            with tarfile.open(fileobj=file, mode="w") as archive:
                _fill(archive, folder, snapshot, Path(scratch))
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    sync_folder(path.parent)


def unpack(backup: Path, data_path: Path) -> None:
    """Get a backup ready for `swap_in`, checking all of it. Raises `CannotOpenStore`."""
    staged = data_path / STAGING
    try:
        if staged.exists():
            shutil.rmtree(staged)
        staged.mkdir(mode=0o700)
        _extract(backup, staged)
        with closing(DataFolder(staged)) as folder:
            folder.check_whole(folder.state.history_size)
    except (OSError, EOFError, zlib.error, tarfile.TarError, Damage, CannotOpenStore) as error:
        shutil.rmtree(staged, ignore_errors=True)
        problem = str(error.__cause__ if isinstance(error.__cause__, Damage) else error).replace(f"{staged}/", "its ")
        raise CannotOpenStore(f"{backup} cannot be restored: {problem.splitlines()[0].rstrip(':')}") from error


def swap_in(data_path: Path) -> Path:
    """Returns where the old files went. The snapshot leaves first and comes last, so half a swap cannot start."""
    staged, replaced = data_path / STAGING, Path(tempfile.mkdtemp(prefix="replaced-", dir=data_path))
    for source, target, names in [(data_path, replaced, _DATA_NAMES), (staged, data_path, _DATA_NAMES[::-1])]:
        for path in [path for name in names for path in source.glob(name)]:
            path.rename(target / path.name)
        sync_folder(target)
    shutil.rmtree(staged)
    return replaced


def _fill(archive: tarfile.TarFile, folder: DataFolder, snapshot: Snapshot, scratch: Path) -> None:
    """The snapshot goes last, because a tar file that is cut between two members looks whole."""
    with folder.documents.unchanging() as documents:
        for document in documents:
            _add(archive, f"documents/{document.name}", document)
    _add(archive, "history.jsonl", folder.path / "history.jsonl", snapshot.history_size)
    archive.addfile(tarfile.TarInfo(journal_path(folder.path, snapshot.journal).name))
    write_snapshot(scratch / "snapshot.json", snapshot)
    _add(archive, "snapshot.json", scratch / "snapshot.json")


def _add(archive: tarfile.TarFile, name: str, path: Path, size: int | None = None) -> None:
    with path.open("rb") as file:
        info = archive.gettarinfo(arcname=name, fileobj=file)
        info.size = info.size if size is None else size
        archive.addfile(info, file)


def _extract(backup: Path, staged: Path) -> None:
    (staged / "documents").mkdir(mode=0o700)
    with tarfile.open(backup) as archive:
        for member in archive:
            if member.isfile() and _DATA_FILE.fullmatch(member.name) and (content := archive.extractfile(member)):
                replace_file(staged / member.name, iter(partial(content.read, 2**20), b""))
    if not (staged / "snapshot.json").exists():
        raise Damage(staged / "snapshot.json", "is missing")
