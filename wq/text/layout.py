"""Lining text up in a terminal, and keeping it from acting on one."""

import math
from collections.abc import Iterable, Sequence

from wcwidth import wcswidth


def printable(text: str) -> str:
    """Without control characters, so that nobody's input can move the cursor or start a line."""
    return text if text.isprintable() else "".join(each if each.isprintable() else "?" for each in text)


def width(text: str) -> int:
    return len(text) if text.isascii() else wcswidth(printable(text))


def bar(value: float, full: float, cells: int, filled: str = "#", empty: str = "-") -> str:
    """Empty only at zero."""
    used = min(cells, math.ceil(cells * value / full)) if value > 0 else 0
    return filled * used + empty * (cells - used)


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> list[str]:
    """Columns of numbers are aligned right."""
    body = list(rows)
    columns = []
    for heading, *cells in zip(header, *body, strict=True):
        texts = [str(heading), *map(str, cells)]
        widths = list(map(width, texts))
        widest = max(widths)
        pad = str.rjust if cells and isinstance(cells[0], int | float) else str.ljust
        padded = [pad(text, widest + len(text) - used) for text, used in zip(texts, widths, strict=True)]
        columns.append([padded[0], "-" * widest, *padded[1:]])
    return ["  ".join(line).rstrip() for line in zip(*columns, strict=True)]
