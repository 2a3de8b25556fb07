"""From a file's bytes to rows of cells."""

import csv
import html
import io
import math
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from charset_normalizer import from_bytes

from wq.catalogue import MESSAGES, say
from wq.domain.judging import NOTE
from wq.domain.terms import Language

# The lookahead only saves time.
SEPARATOR = re.compile(r"(?![^\W_])(?:=>|--?>|[\t;,=|→]|:(?!\d)|(?<= )[-–—>]|[-–—](?= )|(?<=\w)   +(?=\w))")
COMMENT = re.compile(r'#(?![,;\t]\S|N/[AD]|[A-Z/0]+[!?])|"# |"?sep=|```')
"""Neither the heading of a column of numbers nor a spreadsheet's error is one."""
BULLET = re.compile(r"^ *(?:[-–*•·] +|[•·▪◦\uf0a7\uf0b7]\s?|-(?=[^\W\d])|[a-z]\) +|\d+[.)](?:\s+|(?=[^\W\d])))")
_COMMAS_BEFORE_SEPARATOR = re.compile(r"(?:[^,;\t|=→]*, )+(?=[^,;\t|]*?(?:=|->|→| [-–—] ))")
"""In `casa, abitazione = house` the comma is part of the word."""

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_SAMPLED_LINES = 500
_LONGEST_WORD_WITH_COMMAS = 120
_END = "\0"
_ANKI_COLUMN = re.compile(r"^#(?:guid|notetype|deck|tags) column:(\d{1,3})", re.MULTILINE)
_LINE_TAG = re.compile(r"</?(?:br|div|li|p)\b[^<>]*>", re.IGNORECASE)
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>|\[sound:[^\[\]]*\]")
_ENTITY = re.compile(r"&#?\w{1,8};")
_NOT_STRUCTURE = re.compile("|".join(['"[^"]*"', NOTE.pattern, _TAG.pattern, _ENTITY.pattern]))


class UnreadableList(Exception):
    """`cause` is a key under `unreadable` in the catalogue. The message names the row too, if there is one."""

    def __init__(self, cause: str, row: int = 0, /, **details: object) -> None:
        self.messages: dict[Language, str] = {}
        for language in MESSAGES:
            problem = say(language, f"unreadable.{cause}", **details)
            self.messages[language] = say(language, "unreadable.row", row=row, problem=problem) if row else problem
        super().__init__(self.messages["en"])


class Row(NamedTuple):
    """A row with something in it. Its number is that of its first line."""

    number: int
    cells: list[str]
    follows_gap: bool
    is_typed: bool = False
    """Whether a separator other than the file's own had to part its first cell."""

    def problem(self, cause: str, /, **details: object) -> UnreadableList:
        return UnreadableList(cause, self.number, **details)


def text_rows(data: bytes) -> list[Row]:
    """Without comments, bullets, and what Anki adds to a list: HTML, sounds and its own columns."""
    # The first encoding that fits must win. Scored as prose, a list in UTF-8 can lose to its own misreading.
    decoded = from_bytes(
        data, steps=1, chunk_size=1, threshold=math.inf, cp_isolation=_ENCODINGS, preemptive_behaviour=False
    ).best()
    if decoded is None or _END in (text := str(decoded)):
        raise UnreadableList("not_text")
    # Comments become empty lines, which keeps the row numbers.
    lines = ["\n" if COMMENT.match(line) else BULLET.sub("", line) for line in io.StringIO(text, newline=None)]
    lines = _parted_by_last_resort(lines)
    ankis_own = {int(column) - 1 for column in _ANKI_COLUMN.findall(text)}
    has_markup = _TAG.search(text) or _ENTITY.search(text)
    rows = []
    follows_gap = False
    for number, cells in _records(lines, _delimiter(lines)):
        if ankis_own:
            cells = [cell for index, cell in enumerate(cells) if index not in ankis_own]
        if has_markup:
            cells = list(map(without_markup, cells))
        # A line of dashes or stars parts a list as an empty one does.
        if is_filled := any(map(str.isalnum, "".join(cells))):
            rows.append(Row(number, cells, follows_gap))
        follows_gap = not is_filled
    return rows


def _records(lines: list[str], delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """`csv` lets an open quotation swallow the rows below it, up to the next quotation mark or the end."""
    reader = csv.reader([*lines, _END], delimiter=delimiter, skipinitialspace=True)
    number = 1
    try:
        for cells in reader:
            if reader.line_num > number and _has_swallowed_rows(cells):
                break
            if reader.line_num > len(lines):
                return
            yield number, cells
            number = reader.line_num + 1
    except csv.Error as error:
        if reader.line_num == number:
            raise UnreadableList("long_row", number) from error
    raise UnreadableList("open_quote", number)


def _has_swallowed_rows(cells: list[str]) -> bool:
    return any(_END in cell or ("\n" in cell and _TAG.sub("", cell).count('"') % 2) for cell in cells)


def _delimiter(lines: list[str]) -> str:
    """The separator that most often comes first, since later ones may be between translations."""
    bare_lines = (_NOT_STRUCTURE.sub("", line) for line in lines[:_SAMPLED_LINES])
    firsts = (SEPARATOR.search(line, _end_of_own_commas(line)) for line in bare_lines)
    commonest = Counter(first[0] for first in firsts if first).most_common(1)
    return commonest[0][0] if commonest and commonest[0][0] in ",;|" else "\t"


def _end_of_own_commas(text: str) -> int:
    commas = _COMMAS_BEFORE_SEPARATOR.match(text, 0, _LONGEST_WORD_WITH_COMMAS) if ", " in text else None
    return commas.end() if commas else 0


def _parted_by_last_resort(lines: list[str]) -> list[str]:
    """A slash or a bare hyphen is usually part of a word. It parts only a list with no other in most rows."""
    sample = [line for line in lines[:_SAMPLED_LINES] if line.strip()]
    for mark in (" / ", "-"):
        parted = sum(not SEPARATOR.search(line) for line in sample if mark in line)
        if parted > 1 and 3 * parted >= 2 * len(sample):
            return [line.replace(mark, "\t", 1) for line in lines]
    return lines


def without_markup(cell: str) -> str:
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), _TAG.sub("", _LINE_TAG.sub("\n", cell)))


def split_typed(cells: list[str]) -> list[str]:
    """Parts a word from what was typed after it in the same cell, as in `cane = dog`."""
    start = margin(cells)
    first = cells[start].strip()
    if not (earliest := SEPARATOR.search(first)):
        return cells
    masked = NOTE.sub(lambda note: "_" * len(note[0]), first) if "(" in first or "[" in first else first
    parts, separator, position = [], None, 0
    for mark in SEPARATOR.finditer(masked, _end_of_own_commas(masked) if earliest[0] == "," else earliest.start()):
        # A comma that did not end the cell is text if other cells follow: `sì, grazie;yes please`.
        if separator in (None, mark[0]) and (mark[0] != "," or len(cells) == 1):
            parts.append(first[position : mark.start()])
            separator, position = mark[0], mark.end()
    return [*cells[:start], *parts, first[position:], *cells[start + 1 :]]


def margin(cells: list[str]) -> int:
    """How many empty cells come first."""
    return 0 if cells[0].strip() else next((index for index, cell in enumerate(cells) if cell.strip()), 0)
