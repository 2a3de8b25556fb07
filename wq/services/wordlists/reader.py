"""From rows of cells to entries."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import dropwhile
from typing import get_args

from attrs import frozen

from wq.catalogue import english_term
from wq.domain.terms import Level
from wq.domain.words import Entry
from wq.services.wordlists.rows import SEPARATOR, Row, UnreadableList, text_rows

MOST_WORDS = 50_000
LARGEST_FILE = 5 * 2**20
LONGEST_TEXT = 100

_ROWS_ABOVE_HEADER = 20
_ALTERNATIVES = re.compile(r"[,;/|\t\n]")
_HEADINGS = {
    heading: role
    for role, headings in {
        "word": "word words italian italiano parola parole it ita termine term vocabolo front",
        "translation": "translation translations english inglese traduzione traduzioni en eng significato meaning back",
        "level": "level livello",
        "topic": "topic argomento tema category categoria",
    }.items()
    for heading in headings.split()
}


@frozen
class _Columns:
    """Any column that is neither named here nor `ignored` holds translations."""

    word: int = 0
    level: int | None = None
    topic: int | None = None
    ignored: frozenset[int] = frozenset()


def read_word_list(data: bytes) -> list[Entry]:
    """Raises `UnreadableList`. A word that is listed twice gets the translations of both rows."""
    if len(data) > LARGEST_FILE:
        raise UnreadableList(f"a list can have at most {LARGEST_FILE // 2**20} MiB")
    columns, rows = _layout(list(text_rows(data)))
    entries: dict[str, tuple[Entry, list[str]]] = {}
    for row in rows:
        entry = _entry(row, columns)
        first, more = entries.setdefault(entry.word.casefold(), (entry, []))
        if first is not entry:
            more += entry.translations
        if len(entries) > MOST_WORDS:
            raise UnreadableList(f"row {row.number}: a list can have at most {MOST_WORDS:,} words")
    if not entries:
        raise UnreadableList("the list has no words")
    return [entry.extended(more) if more else entry for entry, more in entries.values()]


def _layout(all_rows: list[Row]) -> tuple[_Columns, list[Row]]:
    """The meaning of the columns, and the rows below any title and header."""
    rows = [row for row in all_rows if any(map(str.strip, row.cells))]
    for position, row in enumerate(rows[:_ROWS_ABOVE_HEADER]):
        if columns := _header(row.cells):
            return columns, _without_repeats(row, rows[position + 1 :])
    margin = min((_margin(row.cells) for row in rows), default=0)
    return _Columns(margin), rows[_title_rows(rows) :]


def _without_repeats(header: Row, rows: list[Row]) -> list[Row]:
    return [row for row in rows if row.cells != header.cells]


def _margin(cells: Sequence[str]) -> int:
    return len(cells) - len(list(dropwhile(lambda cell: not cell.strip(), cells)))


def _title_rows(rows: list[Row]) -> int:
    """With no header, a title is what stands above an empty row, unlike the translated rows below it."""
    for position in range(1, min(len(rows), 5)):
        if _is_translated(rows[position - 1]):
            break
        if rows[position].number > rows[position - 1].number + 1 and _is_translated(rows[position]):
            return position
    return 0


def _is_translated(row: Row) -> bool:
    return sum(bool(cell.strip()) for cell in row.cells) > 1


def _header(cells: Sequence[str]) -> _Columns | None:
    roles = [_HEADINGS.get(re.sub(r"[\d\W]+$", "", cell.strip().casefold())) for cell in cells]
    # "parola,word" and a bare "parola" are entries, not headers.
    lone = [cell.strip().casefold() for cell in cells] in (["word"], ["words"], ["italian"])
    if roles.count("word") != 1 or not ("translation" in roles or lone):
        return None
    level, topic = (roles.index(role) if role in roles else None for role in ("level", "topic"))
    first_translation = roles.index("translation") if "translation" in roles else 0
    ignored = (
        index
        for index, role in enumerate(roles)
        if role is None and (cells[index].strip() or index < first_translation)
    )
    return _Columns(roles.index("word"), level, topic, frozenset(ignored))


def _entry(row: Row, columns: _Columns) -> Entry:
    cells = dict(enumerate(row.cells))
    word, level, topic = (cells.pop(at, "") if at is not None else "" for at in _special(columns))
    rest = [cell for index, cell in cells.items() if index not in columns.ignored]
    if SEPARATOR.search(word):  # A typed list may change its separator from row to row.
        word, first = SEPARATOR.split(word, maxsplit=1)
        rest.insert(0, first)
    word, *translations = _cleaned(row, [word, *_ALTERNATIVES.split("\n".join(rest))])
    if not word:
        raise UnreadableList(f"row {row.number}: there is a translation but no word")
    translations = list(dict.fromkeys(filter(None, translations)))
    return Entry(word, tuple(translations), _level(row, level), _topic(row, topic))


def _special(columns: _Columns) -> tuple[int | None, ...]:
    return columns.word, columns.level, columns.topic


def _cleaned(row: Row, texts: Iterable[str]) -> list[str]:
    cleaned = [" ".join(text.split()) for text in texts]
    joined = "".join(cleaned)
    if not (joined.isascii() and joined.isprintable()):
        cleaned = ["".join(filter(str.isprintable, unicodedata.normalize("NFC", text))) for text in cleaned]
    if max(map(len, cleaned)) > LONGEST_TEXT:
        raise UnreadableList(f"row {row.number}: a word can have at most {LONGEST_TEXT} characters")
    return cleaned


def _level(row: Row, cell: str) -> Level | None:
    if not cell.strip():
        return None
    for level in get_args(Level):
        if level == english_term(cell.strip()):
            return level  # type: ignore[no-any-return]
    raise UnreadableList(f"row {row.number}: the level must be easy, medium or hard, not {cell[:20]!r}")


def _topic(row: Row, cell: str) -> str | None:
    """One word, so that it can be typed as an argument."""
    return english_term(_cleaned(row, [cell])[0]).replace(" ", "-") if cell.strip() else None
