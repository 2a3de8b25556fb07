"""Taking one player out of the history: the only time that its lines change. Everything here blocks.

Each line keeps its length, so no offset moves. The new lines are first saved whole in a file of their own,
so that a crash in the middle of overwriting is mended at the next start.
"""

import os
from pathlib import Path

import msgspec

from wq.services.store.disk import Damage, replace_file, seal, sync_folder, unseal
from wq.services.store.history import lines_without


def erase(history: Path, nick: str, newest: int | None) -> None:
    finish_erasure(history)
    lines = [(offset, line.decode()) for offset, line in lines_without(history, nick, newest)]
    if lines:
        replace_file(_plan_path(history), [seal(msgspec.json.encode(lines))[0]])
        finish_erasure(history)


def finish_erasure(history: Path) -> None:
    plan = _plan_path(history)
    if not plan.exists():
        return
    try:
        lines = msgspec.json.decode(unseal(plan.read_bytes())[0], type=list[tuple[int, str]])
    except ValueError as error:
        raise Damage(plan, f"is damaged: {error}") from error
    with history.open("r+b") as file:
        for offset, line in lines:
            file.seek(offset)
            file.write(line.encode())
        file.flush()
        os.fsync(file.fileno())
    plan.unlink()
    sync_folder(plan.parent)


def _plan_path(history: Path) -> Path:
    return history.with_name("erasure.json")
