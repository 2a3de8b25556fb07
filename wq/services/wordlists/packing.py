"""A list in the form in which it is stored: in chunks, so that it can be taken in a little at a time."""

from collections.abc import Sequence
from typing import ClassVar, get_args

import msgspec

from wq.domain.terms import Language, Level
from wq.domain.words import Entry, Languages
from wq.services.wordlists.reader import read_word_list
from wq.services.wordlists.rows import UnreadableList

_CHUNK = 50
_MOST_TOPICS_NAMED = 100
_SHOWN_FIRST, _SHOWN_LAST = 15, 5

PackedEntry = tuple[str, tuple[str, ...], Level | None, str | None]
unpack = msgspec.json.Decoder(list[PackedEntry]).decode


class Contents(msgspec.Struct):
    kind: ClassVar[str] = "list"

    chunks: list[msgspec.Raw]


class Understood(msgspec.Struct):
    """For the teacher to check. `bare` words have no translation; `sample` is the first and the last words.

    `languages` are Italian and English unless the header names others.
    """

    words: int
    bare: int
    levels: tuple[Level, ...]
    topics: tuple[str, ...]
    sample: list[tuple[str, tuple[str, ...]]]
    languages: Languages


class Reading(msgspec.Struct):
    problem: dict[Language, str] | None = None
    understood: Understood | None = None
    contents: Contents | None = None


def sampled(entries: Sequence[Entry]) -> list[Entry]:
    return [*entries[:_SHOWN_FIRST], *entries[_SHOWN_FIRST:][-_SHOWN_LAST:]]


def understood(entries: Sequence[Entry]) -> Understood:
    topics = tuple(sorted({entry.topic for entry in entries if entry.topic})[:_MOST_TOPICS_NAMED])
    used = {entry.level for entry in entries}
    levels = tuple(level for level in get_args(Level) if level in used)
    bare = sum(not entry.translations for entry in entries)
    sample = [(entry.word, entry.translations) for entry in sampled(entries)]
    return Understood(len(entries), bare, levels, topics, sample, entries[0].languages)


def read_and_pack(data: bytes) -> bytes:
    """A chore: from a file to a `Reading`."""
    try:
        entries = read_word_list(data)
    except UnreadableList as error:
        return msgspec.json.encode(Reading(problem=error.messages))
    rows = [(entry.word, entry.translations, entry.level, entry.topic) for entry in entries]
    chunks = [msgspec.Raw(msgspec.json.encode(rows[start : start + _CHUNK])) for start in range(0, len(rows), _CHUNK)]
    return msgspec.json.encode(Reading(None, understood(entries), Contents(chunks)))
