"""Forms, menus, the pager and the command line."""

import re
import textwrap

from attrs import evolve

from wq.client.terminal.canvas import Canvas
from wq.client.terminal.fields import Choice
from wq.client.terminal.screens.command_line import CommandLine
from wq.client.terminal.screens.dialogs import Form, Menu, Pager
from wq.client.terminal.screens.login import LoginScreen
from wq.client.terminal.screens.screen import Screen
from wq.client.terminal.views.parts import listing, scrolled, text_input
from wq.domain.vocabulary import BY_NAME
from wq.text.layout import width
from wq.text.parsing import usage

_FORM_COLUMNS = 60


def form(screen: Form, canvas: Canvas) -> None:
    remark = textwrap.wrap(screen.problem or screen.hint(), min(canvas.columns, _FORM_COLUMNS) - 4)
    # Placed as if there were no remark, so that the fields stay where they are when one comes.
    gap = int(len(screen.fields) + 6 <= canvas.rows)
    rows = len(screen.fields) + 2 + 2 * gap
    place = canvas.middle(min(canvas.rows, rows + 2), _FORM_COLUMNS)
    inside = evolve(place, rows=min(rows + len(remark), canvas.top + canvas.rows - place.top)).box(screen.title)
    margin = max(width(field.label) for field in screen.fields.values()) + 2
    for at, field in enumerate(screen.fields.values()):
        has_focus = at == screen.focus
        inside.put(at + gap, 0, field.label, "accent" if has_focus else "plain")
        value = inside.area(at + gap, margin, 1, inside.columns)
        if isinstance(field, Choice):
            value.put(0, 0, f"< {field.options[field.position][1]} >", "selected" if has_focus else "plain")
        else:
            value.put(0, 0, "." * value.columns, "dim")
            text_input(
                value, "*" * len(field.text) if field.secret else field.text, field.cursor if has_focus else None
            )
    inside.lines(len(screen.fields) + 2 * gap, remark, "bad" if screen.problem else "dim")


def welcome(screen: Screen, canvas: Canvas) -> None:
    if canvas.rows >= 16:
        canvas.centre(canvas.rows // 2 - 8, "W O R D   Q U I Z Z L E", "accent")
        canvas.centre(canvas.rows // 2 - 7, screen.app.say("tagline"), "dim")


def login(screen: LoginScreen, canvas: Canvas) -> None:
    welcome(screen, canvas)
    form(screen, canvas)


def menu(screen: Menu, canvas: Canvas) -> None:
    labels = [label for label, _ in screen.items]
    columns = max(width(screen.title) + 2, *map(width, labels)) + 4
    listing(canvas.middle(len(labels) + 2, columns).box(screen.title), labels, screen.position)


def pager(screen: Pager, canvas: Canvas) -> None:
    lines = [part for line in screen.lines for part in _folded(line, canvas.columns - 5)]
    inside = canvas.middle(len(lines) + 2, max(map(width, lines)) + 5).box()
    inside.lines(0, (lines[at] for at in scrolled(inside, screen.scroll, len(lines))))


def command_line(screen: CommandLine, canvas: Canvas) -> None:
    name, space, _ = screen.field.text.partition(" ")
    row = BY_NAME.get(name.casefold()) if space else None
    inside = canvas.area(canvas.rows - 4, 0, 4, canvas.columns).box(usage(row) if row else "")
    inside.put(0, 0, "  ".join(screen.completions()), "dim")
    inside.put(1, 0, "/", "accent")
    text_input(inside.area(1, 1, 1, inside.columns), screen.shown(), screen.field.cursor)


def _folded(line: str, columns: int) -> list[str]:
    if width(line) <= columns:
        return [line]
    return textwrap.wrap(re.sub(" {3,}", "  ", line), columns, subsequent_indent="    ")
