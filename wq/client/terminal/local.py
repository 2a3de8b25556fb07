"""A private server for solo play, in a child process that ends with this one."""

import os
import re
import secrets
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import platformdirs
from attrs import frozen

from wq.client.terminal.preferences import write_private

NICK = "player"


@frozen(repr=False)
class LocalServer:
    port: int
    password: str


@contextmanager
def local_server() -> Iterator[LocalServer]:
    """It has a data folder of its own, and asks no translation service."""
    folder = platformdirs.user_data_path("word-quizzle-local", appauthor=False)
    command = [sys.executable, "-m", "wq", "serve", "--private", "--data-dir", str(folder)]
    environment = {
        name: value for name, value in os.environ.items() if not name.startswith("WQ_") or name == "WQ_DICTIONARY"
    }
    pipe = subprocess.PIPE
    with subprocess.Popen(
        command, env=environment, stdin=pipe, stdout=pipe, stderr=pipe, text=True, start_new_session=True
    ) as child:
        assert child.stdout is not None and child.stderr is not None
        ready = re.fullmatch(r"(\d+)\n", child.stdout.readline())
        if not ready:
            raise SystemExit(child.stderr.read().strip())
        key = folder / "player.key"
        if not key.exists():
            write_private(key, secrets.token_urlsafe().encode())
        yield LocalServer(int(ready[1]), key.read_text())
