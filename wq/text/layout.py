"""Lining text up in a terminal, and keeping it from acting on one."""

import math
from collections.abc import Iterable, Sequence
from itertools import repeat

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
    columns = [_column(heading, cells) for heading, *cells in zip(header, *rows, strict=True)]
    return list(map(str.rstrip, map("  ".join, zip(*columns, strict=True))))


def _column(heading: object, cells: list[object]) -> list[str]:
    texts = [str(heading), *map(str, cells)]
    pad = str.rjust if cells and isinstance(cells[0], int | float) else str.ljust
    if "".join(texts).isascii():
        padded = list(map(pad, texts, repeat(widest := max(map(len, texts)))))
    else:
        widest = max(widths := list(map(width, texts)))
        padded = [pad(text, widest + len(text) - used) for text, used in zip(texts, widths, strict=True)]
    return [padded[0], "-" * widest, *padded[1:]]
