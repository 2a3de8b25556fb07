"""What each column means, from the header if there is one."""

import re

from attrs import frozen

from wq.domain.words import ITALIAN_ENGLISH, Languages
from wq.services.wordlists.rows import Row, margin, split_typed
from wq.services.wordlists.titles import has_column_of_parts, is_translated, without_titles

_ROWS_ABOVE_HEADER = 20
_LANGUAGES = {
    name: code
    for code, names in {
        "it": "italian italiano italiana italiane it ita",
        "en": "english inglese inglesi en eng",
        "fr": "french francese francesi français",
        "es": "spanish spagnolo spagnola spagnole español",
        "de": "german tedesco tedesca tedesche deutsch",
        "la": "latin latino latina latine",
    }.items()
    for name in names.split()
}
_HEADINGS = {
    heading: role
    for role, headings in {
        "word": "word words parola parole termine termini term terms vocabolo vocaboli front fronte question domanda",
        "translation": "translation translations traduzione traduzioni meaning meanings significato definition "
        "definizione back retro answer answers risposta risposte synonym synonyms sinonimo sinonimi alternative "
        "alternatives",
        "level": "level livello difficulty difficoltà",
        "topic": "topic argomento tema category categoria unit unità lesson lezione chapter capitolo",
    }.items()
    for heading in headings.split()
}
_FILLERS = {"in", "s", "other", "altre", "altri", "lingua", "language"}
# No Italian word is spelled like these, so they start a header even in lower case and on their own.
_ENGLISH_WORD_HEADINGS = {"word", "words", "italian"}


@frozen
class Columns:
    """Any column that is not among these holds translations."""

    word: int = 0
    level: int | None = None
    topic: int | None = None
    ignored: frozenset[int] = frozenset()
    languages: Languages = ITALIAN_ENGLISH


def lay_out(rows: list[Row]) -> tuple[Columns, list[Row]]:
    """The meaning of the columns, and the rows that hold words."""
    top = [_split(row) for row in rows[: _ROWS_ABOVE_HEADER + 1]]
    for position, row in enumerate(top[:_ROWS_ABOVE_HEADER]):
        if columns := _header(row):
            # Two lists may have been joined, the first without a header.
            above = top[:position] if all(map(_is_plainly_a_word, top[:position])) else []
            below = (_split(other) if len(other.cells) == 1 else other for other in rows[position + 1 :])
            body = [*above, *(other for other in below if other.cells != row.cells)]
            return columns, without_titles(body, is_top_of_file=False, word=columns.word)
    if has_column_of_parts(rows):
        return Columns(word=1, topic=0), without_titles(rows, is_top_of_file=True, word=1)
    rows = without_titles(list(map(_split, rows)), is_top_of_file=True)
    if rows and _is_vague_header(rows):
        del rows[0]
    return _unnamed_columns(rows), rows


def _split(row: Row) -> Row:
    cells = split_typed(row.cells)
    return row if cells is row.cells else Row(row.number, cells, row.follows_gap, is_typed=True)


def _is_plainly_a_word(row: Row) -> bool:
    return row.cells[0].islower() and is_translated(row) and not row.is_typed


def _terms(cell: str) -> list[str]:
    """None at all unless each is known from headers."""
    terms = [term for term in re.findall(r"[^\W\d_]+", cell.casefold()) if term not in _FILLERS]
    return terms if all(term in _HEADINGS or term in _LANGUAGES for term in terms) else []


def _languages(row: Row) -> Languages:
    """Italian and English can stand in either order. Of any other pair, the first is that of the words."""
    named = list(dict.fromkeys(_LANGUAGES[term] for cell in row.cells for term in _terms(cell) if term in _LANGUAGES))
    if set(named) <= set(ITALIAN_ENGLISH) or set(named) >= set(ITALIAN_ENGLISH):
        return ITALIAN_ENGLISH
    if len(named) > 1:
        return named[0], named[1]
    words_are_unnamed = any(_role(cell, ITALIAN_ENGLISH) == "word" for cell in row.cells)
    return ("it", named[0]) if words_are_unnamed else (named[0], "it")


def _role(cell: str, languages: Languages) -> str | None:
    """A language outweighs the rest: "Italian translation" heads the words."""
    terms = _terms(cell)
    if not terms:
        return None
    language = next((_LANGUAGES[term] for term in terms if term in _LANGUAGES), None)
    role = {languages[0]: "word", languages[1]: "translation"}.get(language) if language else _HEADINGS[terms[0]]
    return role if role == "translation" or not re.search(r"\d", cell) else None


def _roles(row: Row, languages: Languages) -> list[str | None]:
    """Beside a named language, a heading such as "translation" stands for the other language."""
    roles = [_role(cell, languages) for cell in row.cells]
    for role, other in (("word", "translation"), ("translation", "word")):
        alike = [index for index, each in enumerate(roles) if each == role]
        unnamed = [index for index in alike if _LANGUAGES.keys().isdisjoint(_terms(row.cells[index]))]
        if other not in roles and 0 < len(unnamed) < len(alike):
            roles[unnamed[0]] = other
            break
    return roles


def _header(row: Row) -> Columns | None:
    """Many headings are also words: `parola,word` and `domanda,question,query` are entries."""
    languages = _languages(row)
    roles = _roles(row, languages)
    words, translations = roles.count("word"), roles.count("translation")
    if words > 1 and translations > 1:
        raise row.problem("several_lists")
    unknown = sum(role is None and bool(cell.strip()) for role, cell in zip(roles, row.cells, strict=True))
    has_labels = "level" in roles or "topic" in roles
    if not words and translations and has_labels and not unknown:
        raise row.problem("no_word_column")
    if words != 1 or not (translations or (has_labels and unknown <= 1)):
        return None
    level, topic = (roles.index(role) if role in roles else None for role in ("level", "topic"))
    first_translation = roles.index("translation") if translations else len(roles)
    ignored = (
        index
        for index, role in enumerate(roles)
        if role is None and (row.cells[index].strip() or index < first_translation)
    )
    return Columns(roles.index("word"), level, topic, frozenset(ignored), languages)


def _is_vague_header(rows: list[Row]) -> bool:
    """Only its first cell is understood, as in `Parola,Word` above words in lower case."""
    first, *second = (row.cells[margin(row.cells)].strip() for row in rows[:2])
    stands_out = first[:1].isupper() and any(map(str.islower, second))
    heads_words = _role(first, ITALIAN_ENGLISH) == "word" or first.casefold() in _LANGUAGES
    return first.casefold() in _ENGLISH_WORD_HEADINGS or (stands_out and heads_words)


def _unnamed_columns(rows: list[Row]) -> Columns:
    first = min((margin(row.cells) for row in rows), default=0)
    if not rows or not all(row.cells[first].strip(" .)").isdigit() for row in rows):
        return Columns(first)
    if not any(cell.strip() for row in rows for cell in row.cells[first + 2 :]):
        raise rows[0].problem("numbers")
    return Columns(first + 1, ignored=frozenset([first]))
