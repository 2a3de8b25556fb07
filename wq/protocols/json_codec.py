"""Requests from JSON, replies and events to JSON."""

import json
from typing import Any

import attrs
import msgspec

from wq.catalogue import explain
from wq.domain.events import Event
from wq.domain.refusal import Refusal
from wq.domain.replies import Reply
from wq.domain.table import Command
from wq.domain.terms import Language
from wq.domain.vocabulary import BY_NAME, EVENTS


class _Envelope(msgspec.Struct, gc=False):
    cmd: Any = None
    id: Any = msgspec.UNSET


_encode = msgspec.json.Encoder().encode
_decode_envelope = msgspec.json.Decoder(_Envelope).decode
_DECODERS = {name: msgspec.json.Decoder(row.command).decode for name, row in BY_NAME.items()}
_FIELDS = {kind: list(attrs.fields_dict(kind)) for kind in EVENTS.values()}  # type: ignore[arg-type]
_EVENT_HEADS = {
    kind: b'{"type":"%b"%b' % (kind.name.encode(), b"," if names else b"") for kind, names in _FIELDS.items()
}
_RENAMED = {
    kind: [(name.removesuffix("_"), name) for name in names]
    for kind, names in _FIELDS.items()
    if any(name.endswith("_") for name in names)
}


def decode_request(data: bytes) -> tuple[Command[Reply] | Refusal, bytes]:
    """The command or why there is none, and the JSON that echoes the request's `id` in a reply."""
    echo = b""
    try:
        envelope = _decode_envelope(data)
        if envelope.id is not msgspec.UNSET:
            echo = b',"id":' + _encode(envelope.id)
        name = envelope.cmd
        if type(name) is not str:
            return Refusal("bad_request", problem="`cmd` must name a command"), echo
        decode = _DECODERS.get(name)
        if decode is None:
            return Refusal("unknown_command", typed=name, choices=BY_NAME), echo
        return decode(data), echo
    except msgspec.DecodeError as error:
        return Refusal("bad_request", problem=error), echo or _echo_despite_bad_text(data)
    except UnicodeError:
        return Refusal("bad_request", problem="JSON must be UTF-8"), echo or _echo_despite_bad_text(data)
    except RecursionError:
        return Refusal("bad_request", problem="JSON is nested too deeply"), echo


def _echo_despite_bad_text(data: bytes) -> bytes:
    """msgspec gives up on the whole request at half a surrogate pair, which most JSON encoders can emit."""
    try:
        return b',"id":' + json.dumps(json.loads(data.decode(errors="replace"))["id"], allow_nan=False).encode()
    except (ValueError, KeyError, TypeError, RecursionError):
        return b""


def encode_reply(outcome: Reply | Refusal, echo: bytes, language: Language, ending: bytes = b"") -> bytes:
    if isinstance(outcome, Refusal):
        head, fields = b'{"type":"error"', _encode({"code": outcome.code, "message": explain(language, outcome)})
    else:
        head, fields = b'{"type":"ok"', _encode(outcome)
    return b"".join((head, echo, b"," if len(fields) > 2 else b"", fields[1:], ending))


def encode_event(event: Any, ending: bytes = b"") -> bytes:
    kind: type[Event] = type(event)
    if kind in _RENAMED:
        event = {key: getattr(event, name) for key, name in _RENAMED[kind]}
    return _EVENT_HEADS[kind] + _encode(event)[1:] + ending
