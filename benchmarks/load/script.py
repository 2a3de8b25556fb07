"""What the players type, encoded in advance."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache

from wq.domain.words import Entry, Selection
from wq.tap import load_words

GUESSES = 4
Script = Mapping[str, Sequence[tuple[bytes, bool]]]
"""For each word, `GUESSES` requests and whether each is right."""


@cache
def shipped_entries() -> Sequence[Entry]:
    return load_words("").select(Selection())


@cache
def script_for(encode: Callable[[str], bytes]) -> Script:
    return {
        entry.word: [(encode(text), entry.accepts(text)) for text in _guesses(entry)] for entry in shipped_entries()
    }


def _guesses(entry: Entry) -> tuple[str, ...]:
    """The best translation, another, one as a phone's keyboard leaves it, and a misspelling."""
    best = entry.translations[0]
    return best, entry.translations[-1], f"{best.capitalize()} ", best + best[-1]
