"""From rows of cells to entries."""

import re
import unicodedata
from functools import lru_cache
from typing import get_args

from wq.catalogue import english_term
from wq.domain.judging import answer_key
from wq.domain.terms import Level
from wq.domain.words import Entry
from wq.services.wordlists.alternatives import alternatives
from wq.services.wordlists.layout import Columns, lay_out
from wq.services.wordlists.rows import Row, UnreadableList, text_rows
from wq.services.wordlists.sheets import UNCOMPUTED, is_workbook, sheet_rows

MOST_WORDS = 50_000
LARGEST_FILE = 5 * 2**20
LONGEST_TEXT = 100

_LEVELS: dict[str, Level] = {
    name: level
    for level, others in zip(get_args(Level), ("1 a1 a2", "2 b1 b2", "3 c1 c2"), strict=True)
    for name in (level, *others.split())
}
_PLAIN = re.compile(r"[a-zA-Zàèéìòù ,'\n]*")
# Control characters, rich text and other code, undecodable bytes, and a spreadsheet's #N/A and dates.
_FOREIGN = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f{}\\\ufffd]|(?P<error>#[A-Z]\S*)|(?P<date>\d{4}-\d\d-\d\d)")


def read_word_list(data: bytes) -> list[Entry]:
    """Raises `UnreadableList`. A word that is listed twice gets the translations of both rows."""
    if len(data) > LARGEST_FILE:
        raise UnreadableList("large_file", most=LARGEST_FILE // 2**20)
    columns, rows = lay_out(sheet_rows(data) if is_workbook(data) else text_rows(data))
    entries: dict[str, Entry] = {}
    repeated: dict[str, list[str]] = {}
    for row in rows:
        entry = _entry(row, columns)
        key = entry.word.casefold()
        if entries.setdefault(key, entry) is not entry:
            repeated.setdefault(key, []).extend(entry.translations)
        if len(entries) > MOST_WORDS:
            raise row.problem("many_words", most=MOST_WORDS)
    if not entries:
        raise UnreadableList("empty")
    return [entry.extended(repeated[key]) if key in repeated else entry for key, entry in entries.items()]


def _entry(row: Row, columns: Columns) -> Entry:
    cells: dict[int | None, str] = dict(enumerate(row.cells))
    word, level, topic = cells.pop(columns.word, ""), cells.pop(columns.level, ""), cells.pop(columns.topic, "")
    for index in columns.ignored:
        cells.pop(index, None)
    word = _word(row, word)
    return Entry(
        word,
        _translations(row, word, "\n".join(cells.values())),
        _level(row, level) if level.strip() else None,
        _topic(_visible(row, topic)) if topic else None,
        columns.languages,
    )


def _word(row: Row, cell: str) -> str:
    if "\n" in cell.strip():
        raise row.problem("several_lines")
    word = " ".join(_visible(row, cell).split())
    if not word:
        raise row.problem("no_word")
    if len(word) > LONGEST_TEXT:
        raise row.problem("long_word", most=LONGEST_TEXT)
    if word.count("(") > word.count(")"):
        raise row.problem("open_bracket", word=repr(word))
    return word


def _translations(row: Row, word: str, text: str) -> tuple[str, ...]:
    """Mere punctuation stands for no translation."""
    if not text:
        return ()
    text = _visible(row, text)
    found = alternatives(word, text)
    if len(text) > LONGEST_TEXT and max(map(len, found)) > LONGEST_TEXT:
        raise row.problem("long_translation", most=LONGEST_TEXT)
    return tuple(dict.fromkeys([part for part in found if answer_key(part.strip(" -–—?.…_*"))]))


def _visible(row: Row, text: str) -> str:
    if _PLAIN.fullmatch(text):
        return text
    if foreign := _FOREIGN.search(text):
        if foreign[0] == UNCOMPUTED:
            raise row.problem("uncomputed")
        raise row.problem(foreign.lastgroup or "code", text=repr(foreign[0][:20]))
    if not text.isascii():
        text = unicodedata.normalize("NFC", text)
        if not text.isprintable():
            text = "".join(character for character in text if character.isprintable() or character.isspace())
    return text.replace("**", "")


def _level(row: Row, cell: str) -> Level:
    level = _LEVELS.get(english_term(cell.strip()))
    if level is None:
        raise row.problem("level", text=repr(cell[:20]))
    return level


@lru_cache(maxsize=256)
def _topic(name: str) -> str | None:
    """One word, so that it can be typed as an argument."""
    return english_term(" ".join(name.split())).replace(" ", "-")[:LONGEST_TEXT] or None
