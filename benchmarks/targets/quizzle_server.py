"""Word Quizzle as it is shipped, on a store that is filled in advance."""

import os
import secrets
import sys
import time
from collections.abc import Mapping
from contextlib import AbstractContextManager, closing
from pathlib import Path

import attrs

from benchmarks.load.duellist import nick_of
from benchmarks.load.loop import HOST
from benchmarks.process import ServerProcess, running
from benchmarks.targets.target import COMMANDS_PER_SECOND, MATCH_SECONDS
from wq.services.passwords import OWASP_MINIMUM
from wq.services.store.changes import AccountCreated, Befriended, Change, TokenAdded
from wq.services.store.folder import DataFolder
from wq.services.tokens import new_token
from wq.settings import Settings, variable_of

_FREE_PORTS = {field.name: 0 for field in attrs.fields(Settings) if field.name.endswith("port") and field.default}


def seed(folder: Path, players: int) -> dict[str, str]:
    """Make accounts, each a friend of its neighbour, and return their tokens. Signing up would take minutes."""
    password_hash = OWASP_MINIMUM.hash(secrets.token_bytes())
    tokens: dict[str, str] = {}
    changes: list[Change] = []
    for number in range(players):
        nick = nick_of(number)
        tokens[nick], stored = new_token(nick, password_hash, time.time())
        changes += [AccountCreated(nick, password_hash), TokenAdded(nick, stored)]
        if number % 2:
            changes.append(Befriended(nick_of(number - 1), nick))
    with closing(DataFolder(folder / "data")) as data:
        data.commit(changes)
    return tokens


def serve(folder: Path, ready: str, settings: Mapping[str, object]) -> AbstractContextManager[ServerProcess]:
    """`ready` finds the wanted port in the start-up lines. The caller's own `WQ_*` variables are left out."""
    chosen = {
        **_FREE_PORTS,
        "host": HOST,
        "data_dir": folder / "data",
        "translator_url": "off",
        "commands_per_second": COMMANDS_PER_SECOND,
        "match_seconds": MATCH_SECONDS,
        **settings,
    }
    environment = {name: value for name, value in os.environ.items() if not name.startswith("WQ_")}
    environment |= {variable_of(name): str(value) for name, value in chosen.items()}
    return running([sys.executable, "-m", "wq", "serve"], environment, folder, ready)
