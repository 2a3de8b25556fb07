"""Commands to JSON, and JSON to replies and events."""

from typing import Any

import msgspec

from wq.domain.events import Event
from wq.domain.replies import Reply
from wq.domain.table import Command
from wq.domain.vocabulary import EVENTS


def encode_command(command: Command[Reply]) -> bytes:
    arguments = {name: value for name, value in msgspec.to_builtins(command).items() if value is not None}
    return msgspec.json.encode({"cmd": command.row.name, **arguments})


def decode_event(message: dict[str, Any]) -> Event | None:
    """None for a kind of event that a newer server added."""
    kind = EVENTS.get(message["type"])
    if "from" in message:
        message["from_"] = message.pop("from")
    return msgspec.convert(message, kind) if kind else None
