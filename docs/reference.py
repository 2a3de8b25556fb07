"""Write the pages that come from the code: `make docs`. A test fails when they are out of date."""

import inspect
import types
from pathlib import Path
from typing import Any, Literal, Union, get_args, get_origin

import attrs

from wq.catalogue import MESSAGES, say
from wq.domain.table import Row
from wq.domain.vocabulary import EVENTS, TABLE
from wq.settings import Settings, variable_of

DOCS = Path(__file__).parent
MARK = "<!-- Generated from here on by `make docs`. -->"
JSON_TYPES = {str: "string", int: "integer", float: "number", bool: "boolean", type(None): "null", Any: "anything"}


def table(header: str, rows: list[list[str]]) -> str:
    lines = [header.split(", "), ["---"] * len(rows[0]), *rows]
    return "".join("| " + " | ".join(line) + " |\n" for line in lines)


def shape(kind: Any) -> str:
    origin, parameters = get_origin(kind), get_args(kind)
    if origin is Literal:
        return " or ".join(f'"{value}"' for value in parameters)
    if origin in (Union, types.UnionType):
        return " or ".join(map(shape, parameters))
    if origin in (list, tuple):
        return f"[{shape(parameters[0])}]"
    if origin is dict:
        return f"map of {shape(parameters[1])}"
    return f"{{{fields(kind)}}}" if attrs.has(kind) else JSON_TYPES[kind]


def fields(kind: Any) -> str:
    return ", ".join(f"`{field.name.removesuffix('_')}` {shape(field.type)}" for field in attrs.fields(kind))


def note(kind: type) -> str:
    return " ".join(inspect.cleandoc(kind.__doc__ or "").split())


def command_row(row: Row) -> list[str]:
    arguments = (f"`{each.name}`{'' if each.required else '?'} {shape(each.type)}" for each in row.arguments)
    reply = f"{fields(row.reply)}. {note(row.reply)}".strip(". ") if attrs.fields(row.reply) else ""
    summary = f"{say('en', f'help.{row.name}')}. {note(row.command)}".strip()
    return [f"`{row.name}`" + "\\*" * row.public, ", ".join(row.aliases), summary, ", ".join(arguments), reply]


def messages() -> str:
    events = [[f"`{name}`", fields(kind), note(kind)] for name, kind in EVENTS.items()]
    errors = {key.removeprefix("error."): text for key, text in MESSAGES["en"].items() if key.startswith("error.")}
    codes = [key for key in errors if not any(key.startswith(f"{other}_") for other in errors)]
    return "\n".join(
        [
            "## Commands\n",
            table("Command, Aliases, What it does, Arguments, Fields of `ok`", list(map(command_row, TABLE))),
            "## Events\n",
            table("Event, Fields, Meaning", events),
            "## Error codes\n",
            table("Code, A typical message", [[f"`{code}`", errors[code]] for code in sorted(codes)]),
        ]
    )


def settings() -> str:
    def default(field: Any) -> str:
        return f"`{field.default}`" if isinstance(field.default, str | int | float) and field.default != "" else ""

    rows = [[f"`{variable_of(each.name)}`", default(each), each.metadata["help"]] for each in attrs.fields(Settings)]
    return table("Variable, Default, Meaning", rows)


def pages() -> dict[Path, str]:
    generated = {DOCS / "messages.md": messages(), DOCS / "settings.md": settings()}
    return {path: f"{path.read_text().partition(MARK)[0]}{MARK}\n\n{text}" for path, text in generated.items()}


if __name__ == "__main__":
    for page, content in pages().items():
        page.write_text(content)
