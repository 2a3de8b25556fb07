"""The data folder of a server on PostgreSQL. Any JSON store in it is out of date, which `wq admin` has to know."""

import fcntl
from pathlib import Path

from twisted.application.service import Service


def postgresql_mark(data_dir: Path) -> Path:
    """It exists if the last server to start on the folder used PostgreSQL."""
    return data_dir / "in-postgresql"


class NodeFolder(Service):
    """Holds the folder's lock, shared with other nodes on this machine. Raises `BlockingIOError` if it is taken."""

    def __init__(self, data_dir: Path) -> None:
        data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        (data_dir / "lock").touch(mode=0o600)
        self._lock = (data_dir / "lock").open("rb")
        fcntl.flock(self._lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
        postgresql_mark(data_dir).touch(mode=0o600)

    def stopService(self) -> None:
        super().stopService()
        self._lock.close()
