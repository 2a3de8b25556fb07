"""A picture made of styled text, with no terminal behind it."""

from collections.abc import Iterable
from typing import Literal

from attrs import Factory, define, evolve

from wq.text.layout import bar, printable, width

Style = Literal["plain", "dim", "bold", "banner", "accent", "good", "bad", "warning", "selected"]


def clipped(text: str, columns: int) -> str:
    text = text[: max(0, columns)]
    while width(text) > max(0, columns):
        text = text[:-1]
    return text


@define
class Picture:
    """Runs are (row, column, text, style), later ones on top."""

    runs: list[tuple[int, int, str, Style]] = Factory(list)
    cursor: tuple[int, int] | None = None

    def fade(self, top: int) -> None:
        """Make a backdrop of all that is drawn from row `top` down."""
        self.runs = [(row, column, text, "dim" if row >= top else style) for row, column, text, style in self.runs]
        self.cursor = None


@define
class Canvas:
    """A rectangle of a picture. Whatever falls outside is cut off."""

    rows: int
    columns: int
    top: int = 0
    left: int = 0
    picture: Picture = Factory(Picture)

    def area(self, row: int, column: int, rows: int, columns: int) -> "Canvas":
        rows, columns = min(rows, self.rows - row), min(columns, self.columns - column)
        return evolve(self, rows=rows, columns=columns, top=self.top + row, left=self.left + column)

    def middle(self, rows: int, columns: int) -> "Canvas":
        return self.area(max(0, (self.rows - rows) // 2), max(0, (self.columns - columns) // 2), rows, columns)

    def put(self, row: int, column: int, text: str, style: Style = "plain") -> int:
        """Returns the column after the text."""
        text = clipped(printable(text), self.columns - column)
        if text and 0 <= row < self.rows:
            self.picture.runs.append((self.top + row, self.left + column, text, style))
        return column + width(text)

    def centre(self, row: int, text: str, style: Style = "plain") -> None:
        self.put(row, max(0, (self.columns - width(text)) // 2), text, style)

    def right(self, row: int, text: str, style: Style = "plain") -> None:
        self.put(row, max(0, self.columns - width(text)), text, style)

    def fill(self, row: int, style: Style = "plain") -> None:
        self.put(row, 0, " " * self.columns, style)

    def lines(self, row: int, lines: Iterable[str], style: Style = "plain") -> int:
        """Returns the row after them."""
        for line in lines:
            self.put(row, 0, line, style)
            row += 1
        return row

    def gauge(self, row: int, column: int, cells: int, value: float, full: float, style: Style) -> None:
        filled = bar(value, full, cells, "█", "")
        self.put(row, self.put(row, column, filled, style), "░" * (cells - len(filled)), "dim")

    def box(self, title: str = "", style: Style = "accent") -> "Canvas":
        """Draw a frame over whatever is here, and return its inside."""
        span = self.columns - 2
        for row in range(self.rows):
            edges = "┌─┐" if row == 0 else "└─┘" if row == self.rows - 1 else "│ │"
            self.put(row, 0, edges[0] + edges[1] * span + edges[2], "dim")
        if title:
            self.put(0, 2, clipped(f" {title} ", span - 2), style)
        return self.area(1, 2, self.rows - 2, self.columns - 4)

    def place_cursor(self, row: int, column: int) -> None:
        if 0 <= row < self.rows:
            self.picture.cursor = self.top + row, self.left + min(column, self.columns - 1)
