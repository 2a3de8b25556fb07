"""Telling titles and section headings from words. A row that could as well be a word stays."""

import re
from collections.abc import Callable

from attrs import frozen

from wq.services.wordlists.rows import Row, margin

_MOST_TITLE_ROWS = 6
_SAMPLED_ROWS = 200
_LONGEST_ACRONYM = 3
_NUMBERED_PART = re.compile(
    r"(?:unit|unità|lesson|lezione|chapter|capitolo|module|modulo|week|settimana|page|pagina|list|lista) +\d", re.I
)
_NUMBER = re.compile(r"\b\d")
_ABOUT_WORDS = re.compile(r"vocab|lessico|\b(?:words|list|italian|parole|verbi|aggettivi|sostantivi)\b", re.I)


@frozen
class _Style:
    """How most words of a list are written."""

    is_lower_case: bool
    is_translated: bool
    is_typed: bool

    @classmethod
    def of(cls, rows: list[Row]) -> "_Style":
        # Headings follow empty rows and have capitals, so other rows say more.
        usual = [row for row in rows if not row.follows_gap] or rows
        lower_case = [row for row in usual if not _is_capitalised(row)]
        return cls(
            _most(usual, lambda row: not _is_capitalised(row)),
            _most(lower_case or usual, is_translated),
            _most(usual, lambda row: row.is_typed),
        )


def is_translated(row: Row) -> bool:
    return sum(bool(cell.strip()) for cell in row.cells) > 1


def has_column_of_parts(rows: list[Row]) -> bool:
    """Whether rows such as `Unit 1;cane;dog` are words under a label, and no headings."""
    firsts = [first for row in rows[:_SAMPLED_ROWS] if is_translated(row) and (first := row.cells[0].strip())]
    labels = [
        row.cells[0].strip()
        for row in rows[:_SAMPLED_ROWS]
        if _NUMBERED_PART.match(row.cells[0]) and sum(bool(cell.strip()) for cell in row.cells) > 2
    ]
    return bool(labels) and (len(set(labels)) < len(labels) or labels == firsts)


def without_titles(rows: list[Row], *, is_top_of_file: bool, word: int = 0) -> list[Row]:
    """`word` is the column of the words, if it is known."""
    rows = [row for row in rows if not _NUMBERED_PART.match("".join(row.cells[word : word + 1]).strip() or _text(row))]
    if is_top_of_file:
        rows = rows[_title_block(rows) :]
    style = _Style.of(rows[1:_SAMPLED_ROWS])
    kept: list[Row] = []
    for following, row in enumerate(rows, 1):
        opens = row.follows_gap or (is_top_of_file and not kept)
        is_alone = opens and following < len(rows) and rows[following].follows_gap
        if not _is_heading(row, style, opens=opens, is_alone=is_alone):
            kept.append(row)
    return kept


def _is_heading(row: Row, style: _Style, *, opens: bool, is_alone: bool) -> bool:
    """A row `opens` a section if no word is right above it, and `is_alone` if none is right below it either."""
    if not _is_capitalised(row) or is_translated(row):
        return False
    if opens and (style.is_translated or _ABOUT_WORDS.search(_text(row))):
        return True
    text = _text(row)
    is_shouted = text.isupper() and len(text) > _LONGEST_ACRONYM
    return style.is_lower_case and (is_alone or is_shouted or row.is_typed or bool(_NUMBER.search(text)))


def _title_block(rows: list[Row]) -> int:
    """How many title rows stand above the first empty one."""
    size = next((size for size, row in enumerate(rows[1 : _MOST_TITLE_ROWS + 1], 1) if row.follows_gap), 0)
    block, body = rows[:size], rows[size:_SAMPLED_ROWS]
    has_no_other_gap = len(body) > 1 and not any(row.follows_gap for row in body[1:])
    if size == 1 and has_no_other_gap and _is_capitalised(block[0]) and not is_translated(block[0]):
        return size
    style = _Style.of(body)
    return size if all(_is_title(row, style) for row in block) else 0


def _is_title(row: Row, style: _Style) -> bool:
    if is_translated(row):  # Only seemingly, in `Vocabolario, classe 3B` or `Autore: Rossi`.
        is_unlike_words = row.is_typed != style.is_typed or (style.is_lower_case and not style.is_translated)
        return _is_capitalised(row) and (is_unlike_words or bool(_NUMBER.search(" ".join(row.cells))))
    is_phrase = _is_capitalised(row) and " " in _text(row)
    return bool(_ABOUT_WORDS.search(_text(row))) or (is_phrase and (style.is_lower_case or style.is_translated))


def _text(row: Row) -> str:
    return row.cells[margin(row.cells)].strip()


def _is_capitalised(row: Row) -> bool:
    return _text(row).lstrip("* ")[:1].isupper()


def _most(rows: list[Row], test: Callable[[Row], bool]) -> bool:
    return 3 * sum(map(test, rows)) >= 2 * len(rows) > 0
