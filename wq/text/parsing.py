"""From a typed line to a command."""

import re
from typing import Any, Literal, get_args, get_origin

import msgspec
from attrs import Factory, define

from wq.catalogue import english_term
from wq.domain.refusal import Refusal
from wq.domain.replies import Reply
from wq.domain.table import Argument, Command, Row
from wq.domain.vocabulary import BY_NAME


@define(repr=False)
class Draft:
    """A command that may still lack secrets, which are then asked for one by one."""

    row: Row
    values: dict[str, Any] = Factory(dict)
    as_json: bool = False

    def missing(self) -> Argument | None:
        return next((each for each in self.row.arguments if each.required and each.name not in self.values), None)

    def command(self) -> Command[Reply]:
        return self.row.command(**self.values)


def as_edited(line: str) -> str:
    """A client that sends each key as it is pressed leaves backspace to the server."""
    if line.isprintable():
        return line
    kept: list[str] = []
    for character in line:
        if character in "\b\x7f":
            del kept[-1:]
        else:
            kept.append(character)
    return "".join(kept)


def row_named(name: str) -> Row:
    row = BY_NAME.get(name.casefold())
    if row is None:
        raise Refusal("unknown_command", typed=name, choices=BY_NAME)
    return row


def parse(line: str) -> Draft:
    """Required arguments go by position. Optional ones go to the first that fits, or by `name=value`.

    A switch is turned on by its name.
    """
    name, rest = _next_word(line.strip().removeprefix("/"))
    draft = Draft(row_named(name or "help"))
    for argument in draft.row.arguments:  # Named ones first, since a password would take them in.
        named = (
            re.search(rf"(?i)(?:^|\s){argument.name}=(\S+)", rest)
            if argument.listed and not argument.required
            else None
        )
        if named and fill(draft, argument, named[1]):
            rest = (rest[: named.start()] + rest[named.end() :]).strip()
    required = [argument for argument in draft.row.arguments if argument.required]
    for argument in required:
        word, rest = (rest, "") if argument.phrase and argument is required[-1] else _next_word(rest)
        if not (fill(draft, argument, word) if word else argument.secret):
            raise _misuse(draft.row)
    for word in rest.split():
        if draft.row.tabular and word.casefold() == "json":
            draft.as_json = True
            continue
        free = [each for each in draft.row.arguments if each.listed and each.name not in draft.values]
        if switch := next((each for each in free if each.type is bool and each.name == english_term(word)), None):
            draft.values[switch.name] = True
        elif "=" in word or not any(fill(draft, each, word) for each in free if each.type is not bool):
            raise _misuse(draft.row)
    return draft


def usage(row: Row) -> str:
    return " ".join([row.name, *(_placeholder(row, argument) for argument in row.arguments if argument.listed)])


def choices(argument: Argument) -> tuple[str, ...]:
    """The values of an argument that has a closed set of them."""
    kinds = (argument.type, *get_args(argument.type))
    return next((get_args(kind) for kind in kinds if get_origin(kind) is Literal), ())


def _placeholder(row: Row, argument: Argument) -> str:
    if not argument.required and any(each.phrase for each in row.arguments):  # Which would take a bare value in.
        return f"[{argument.name}={argument.name.upper()}]"
    if argument.type is bool:
        return f"[{argument.name}]"
    return argument.name.upper() if argument.required and not argument.secret else f"[{argument.name.upper()}]"


def _next_word(text: str) -> tuple[str, str]:
    word, rest, *_ = *text.split(maxsplit=1), "", ""
    return word, rest


def fill(draft: Draft, argument: Argument, word: str) -> bool:
    if argument.name == "percent":
        word = word.removesuffix("%")
    try:
        value = english_term(word) if choices(argument) else word
        is_text = str in (argument.type, *get_args(argument.type))  # A nick can be "null".
        draft.values[argument.name] = value if is_text else msgspec.convert(value, argument.type, strict=False)
    except msgspec.ValidationError:
        return False
    return True


def _misuse(row: Row) -> Refusal:
    closed = [f"{each.name.upper()}: {', '.join(choices(each))}" for each in row.arguments if choices(each)]
    return Refusal("bad_request", "usage", usage=usage(row) + (f" ({'; '.join(closed)})" if closed else ""))
