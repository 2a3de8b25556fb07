"""Pieces that several views draw."""

from collections.abc import Sequence

from wq.client.terminal.canvas import Canvas, Style
from wq.client.terminal.fields import Scroll
from wq.text.layout import width

OUTCOME_STYLES: dict[str, Style] = {"won": "good", "lost": "bad"}


def text_input(canvas: Canvas, text: str, cursor: int | None, style: Style = "bold") -> None:
    """On the first row, scrolled so that the cursor shows."""
    start = 0
    while cursor is not None and start < cursor and width(text[start:cursor]) >= canvas.columns:
        start += 1
    canvas.put(0, 0, text[start:], style)
    if cursor is not None:
        canvas.place_cursor(0, width(text[start:cursor]))


def visible(count: int, position: int, rows: int) -> range:
    """The part of a list that fits and includes `position`."""
    first = max(0, min(position - rows // 2, count - rows))
    return range(first, min(count, first + rows))


def scrolled(canvas: Canvas, scroll: Scroll, count: int) -> range:
    """Which of `count` lines fit. Arrows in the last column tell of more."""
    window = scroll.window(count, canvas.rows)
    canvas.right(0, "↑" * (window.start > 0), "accent")
    canvas.right(canvas.rows - 1, "↓" * (window.stop < count), "accent")
    return window


def listing(canvas: Canvas, lines: Sequence[str], selected: int | None) -> None:
    for row, at in enumerate(visible(len(lines), selected or 0, canvas.rows)):
        if at == selected:
            canvas.fill(row, "selected")
        canvas.put(row, 0, lines[at], "selected" if at == selected else "plain")


def table(canvas: Canvas, lines: Sequence[str], selected: int | None = None) -> None:
    """`lines` are those of a text table, whose rule is left out."""
    canvas.put(0, 0, lines[0], "dim")
    listing(canvas.area(1, 0, canvas.rows, canvas.columns), lines[2:], selected)
