"""Which words are good to type."""

from collections.abc import Sequence

from wq.domain.terms import Language
from wq.domain.words import Entry


def typing_words(entries: Sequence[Entry], language: Language) -> list[str]:
    """Single words of a handy length, unless the list has none."""
    if language == "it":
        texts = [entry.word for entry in entries]
    else:
        texts = [entry.translations[0] for entry in entries if entry.translations]
    return [text for text in texts if 3 <= len(text) <= 14 and text.isalpha()] or texts
