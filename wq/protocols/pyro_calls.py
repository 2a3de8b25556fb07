"""The payloads of Pyro5 messages, as plain data.

Pyro's own `loads` would build any object that a `__class__` key names, so only its `dumps` is used.
"""

import warnings
from typing import Any

import msgspec
import serpent
from Pyro5.serializers import JsonSerializer, SerpentSerializer, serializers_by_id

from wq.domain.commands import Register
from wq.domain.refusal import Refusal

OBJECT_NAME = "wq"
METHODS = ("register", "registra_utente")
SERPENT, JSON = SerpentSerializer.serializer_id, JsonSerializer.serializer_id


class BadMessage(Exception):
    """The peer broke the protocol. The text is for the peer."""


class _Handshake(msgspec.Struct):
    object: str


class _Call(msgspec.Struct):
    object: str
    method: str
    params: list[Any]
    kwargs: dict[str, Any] | None


def dumps(serializer: int, value: object) -> bytes:
    return bytes(serializers_by_id[serializer].dumps(value))


def welcome(serializer: int, payload: bytes) -> dict[str, object]:
    """The answer to a CONNECT."""
    _require_our_object(_loads(serializer, payload, _Handshake).object)
    return {"handshake": "hello", "meta": {"methods": list(METHODS), "oneway": [], "attrs": []}}


def invoked(serializer: int, payload: bytes) -> Register | Refusal:
    """The command that an INVOKE stands for."""
    if serializer == SERPENT:
        call = _Call(*_loads(serializer, payload, tuple[str, str, list[Any], dict[str, Any] | None]))
    else:
        call = _loads(serializer, payload, _Call)
    _require_our_object(call.object)
    if call.method not in METHODS:
        return Refusal("unknown_command", typed=call.method)
    try:
        command = Register(*call.params, **(call.kwargs or {}))
    except TypeError:
        command = None
    if command is None or not (
        _is_text(command.nick)
        and _is_text(command.password)
        and _is_text(command.code or "")
        and command.language in (None, "en", "it")
    ):
        return Refusal("bad_request", problem="the arguments are two strings, nick and password")
    return command


def _is_text(value: object) -> bool:
    return isinstance(value, str) and not any("\ud800" <= character <= "\udfff" for character in value)


def _require_our_object(name: str) -> None:
    if name != OBJECT_NAME:
        raise BadMessage(f"the only object here is {OBJECT_NAME!r}")


def _loads(serializer: int, payload: bytes, shape: Any) -> Any:
    try:
        if serializer == JSON:
            return msgspec.json.decode(payload, type=shape)
        with warnings.catch_warnings(action="ignore"):  # Python's parser warns of odd escapes.
            return msgspec.convert(serpent.loads(payload), shape)
    except (msgspec.DecodeError, ValueError, SyntaxError, TypeError, OverflowError, RecursionError, MemoryError):
        raise BadMessage("the message cannot be read") from None
