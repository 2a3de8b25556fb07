"""QR codes."""

_MARGIN = 2
_HALVES = {("0", "0"): "█", ("0", "1"): "▀", ("1", "0"): "▄", ("1", "1"): " "}


class Drawing(str):
    """A line that must be light on dark: some scanners cannot read the negative that a white terminal would show."""

    def in_its_colours(self) -> str:
        return f"\x1b[97;40m{self}\x1b[0m"


def qr_rows(text: str) -> list[str]:
    """Rows of 0 and 1."""
    import segno  # Slow to import, and seldom needed.

    # Choosing the best mask takes ten times as long, and any mask scans.
    return ["".join(map(str, row)) for row in segno.make_qr(text, error="m", mask=2).matrix]


def qr_lines(rows: list[str]) -> list[Drawing]:
    """Two rows to a line."""
    blank = "0" * (len(rows) + 2 * _MARGIN)
    padded = [*[blank] * _MARGIN, *(row.center(len(blank), "0") for row in rows), *[blank] * (_MARGIN + 1)]
    return [
        Drawing("".join(map(_HALVES.__getitem__, zip(upper, lower, strict=True))))
        for upper, lower in zip(padded[::2], padded[1::2], strict=True)
    ]
