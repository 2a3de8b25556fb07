"""What `wq play` remembers between runs, in a file that only its owner can read."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec
import platformdirs

from wq.client import Tls
from wq.domain.terms import Language


class Preferences(msgspec.Struct):
    """`tokens` has one for each server where the player asked to be remembered, and `tls` for each that used it."""

    host: str | None = None
    port: int | None = None
    pyro_port: int | None = None
    language: Language | None = None
    tokens: dict[str, str] = {}
    tls: dict[str, Tls] = {}


def preferences_path() -> Path:
    return platformdirs.user_config_path("word-quizzle", appauthor=False) / "play.json"


def load_preferences(path: Path) -> Preferences:
    try:
        return msgspec.json.decode(path.read_bytes(), type=Preferences)
    except (OSError, ValueError, msgspec.DecodeError):
        return Preferences()


@contextmanager
def changing_preferences(path: Path) -> Iterator[Preferences]:
    """Starts from the file, which another window may have changed."""
    preferences = load_preferences(path)
    yield preferences
    with suppress(OSError):  # A read-only home folder must not stop the game.
        write_private(path, msgspec.json.encode(preferences))


def write_private(path: Path, data: bytes) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    draft = path.with_suffix(f".{os.getpid()}")
    with open(draft, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(data)
    draft.replace(path)
