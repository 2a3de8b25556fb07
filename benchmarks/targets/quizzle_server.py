"""Word Quizzle as it is shipped, and the ways in that only teachers and operators use."""

import os
import socket
import sys
from collections.abc import Mapping
from contextlib import AbstractContextManager, closing
from http.client import HTTPConnection
from pathlib import Path

import attrs
import msgspec

from benchmarks.failure import Failure
from benchmarks.load.loop import HOST, PATIENCE_SECONDS
from benchmarks.process import ServerProcess, running
from benchmarks.targets.target import COMMANDS_PER_SECOND, MATCH_SECONDS
from wq.services.admin.actions import AnyAction
from wq.services.admin.door import Door, Outcome, Request, door_path
from wq.settings import Port, Settings, variable_of

WQ = [sys.executable, "-m", "wq"]
LANGAMES_PORT = r"LANGAMES: +\S+ port (\d+)\n"

_FREE_PORTS = {field.name: 0 for field in attrs.fields(Settings) if field.type == Port}
_UNDER_LOAD = {"translator_url": "off", "commands_per_second": COMMANDS_PER_SECOND, "match_seconds": MATCH_SECONDS}


def serve(folder: Path, ready: str, settings: Mapping[str, object]) -> AbstractContextManager[ServerProcess]:
    """`ready` finds the wanted port in the start-up lines."""
    return running([*WQ, "serve"], environment(folder, {**_UNDER_LOAD, **settings}), folder, ready)


def environment(folder: Path, settings: Mapping[str, object]) -> dict[str, str]:
    """Free ports, the data in `folder`, and `settings`. The caller's own `WQ_*` variables are left out."""
    chosen = {**_FREE_PORTS, "host": HOST, "data_dir": folder / "data", **settings}
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("WQ_")}
    return inherited | {variable_of(name): str(value) for name, value in chosen.items()}


def administer(folder: Path, action: AnyAction) -> None:
    """What `wq admin` does once it has started."""
    door = msgspec.json.decode(door_path(folder / "data").read_bytes(), type=Door)
    with socket.create_connection((HOST, door.port), PATIENCE_SECONDS) as connection, connection.makefile("rb") as said:
        connection.sendall(msgspec.json.encode(Request(door.key, action)) + b"\n")
        outcome = msgspec.json.decode(said.readline(), type=Outcome)
    if not outcome.succeeded:
        raise Failure(f"{action}: {outcome.text}")


def word_list(words: int) -> bytes:
    """Made-up words: a number's digits, as letters."""
    stems = (str(number).translate(str.maketrans("0123456789", "abcdefghil")) for number in range(words))
    return "".join(["italiano,inglese\n", *(f"parola{stem},word{stem}\n" for stem in stems)]).encode()


def upload(port: int, token: str, name: str, words: bytes) -> None:
    fetch(port, "POST", f"/lists?name={name}", token, words)


def fetch(port: int, method: str, path: str, token: str = "", body: bytes | None = None) -> bytes:
    with closing(HTTPConnection(HOST, port, PATIENCE_SECONDS)) as connection:
        connection.request(method, path, body, {"Authorization": f"Bearer {token}"})
        response = connection.getresponse()
        content = response.read()
    if response.status != 200:
        raise Failure(f"{method} {path}: {response.status} {content!r}")
    return content
