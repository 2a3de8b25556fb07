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
from wq.domain.commands import Login


@frozen
class LocalServer:
    port: int
    account: Login


@contextmanager
def local_server(notice: str) -> Iterator[LocalServer]:
    """It has a data folder of its own, and asks no translation service. `notice` is printed while it starts."""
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
        print(notice, flush=True)
        ready = re.fullmatch(r"(\d+)\n", child.stdout.readline())
        if not ready:
            raise SystemExit(child.stderr.read().strip().replace(" WQ_DATA_DIR:", ""))
        key = folder / "player.key"
        if not key.exists():
            write_private(key, secrets.token_urlsafe().encode())
        yield LocalServer(int(ready[1]), Login("player", key.read_text()))
