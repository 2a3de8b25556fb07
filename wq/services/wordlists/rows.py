"""From a file's bytes to rows of cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from charset_normalizer import from_bytes

SEPARATOR = re.compile(r"[\t;,=|:]| [-–—] | ?(?:->|→) ?")

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_QUOTED = re.compile(r'"[^"]*"')
_DIRECTIVE = re.compile(r'"?(#|sep=)')
_SAMPLED_LINES = 500


class UnreadableList(Exception):
    """The message names the cause, and the row if there is one."""


class Row(NamedTuple):
    number: int
    cells: list[str]


def text_rows(data: bytes) -> Iterator[Row]:
    text = from_bytes(data, cp_isolation=_ENCODINGS, threshold=1.0).best()
    if text is None or "\0" in str(text):
        raise UnreadableList("this is not a text file: save it as CSV")
    # Comments become empty lines, which keeps the row numbers.
    lines = ["\n" if _DIRECTIVE.match(line) else line for line in io.StringIO(str(text), newline=None)]
    reader = csv.reader(lines, delimiter=_delimiter(lines), skipinitialspace=True)
    number = 1
    try:
        for cells in reader:
            if cells and cells[-1].endswith("\n") and reader.line_num == len(lines):
                raise UnreadableList(f"row {number}: a quotation mark is never closed")
            yield Row(number, cells)
            number = reader.line_num + 1
    except csv.Error as error:
        raise UnreadableList(f"row {number}: {error}") from error


def _delimiter(lines: list[str]) -> str:
    """The separator that most often comes first, since later ones may be between translations."""
    firsts = (SEPARATOR.search(_QUOTED.sub("", line)) for line in lines[:_SAMPLED_LINES])
    commonest = Counter(first[0] for first in firsts if first).most_common(1)
    return commonest[0][0] if commonest and len(commonest[0][0]) == 1 else "\t"
