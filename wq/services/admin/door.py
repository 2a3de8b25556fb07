"""What `wq admin` and a running server say to each other."""

from pathlib import Path

import msgspec

from wq.services.admin.actions import AnyAction


class Door(msgspec.Struct):
    """The key is new at every start."""

    port: int
    key: str


class Request(msgspec.Struct):
    key: str
    action: AnyAction


class Outcome(msgspec.Struct):
    succeeded: bool
    text: str


def door_path(data_dir: Path) -> Path:
    return data_dir / "admin.json"
