"""Which words are good to type, and what counts as typing one."""

import unicodedata
from collections import deque
from collections.abc import Iterator, Sequence
from random import Random

from wq.domain.terms import Language
from wq.domain.words import Entry

_UNREPEATED = 30
_APOSTROPHE_FOR_ACCENT = str.maketrans({"\u0300": "'", "\u0301": "'", "’": "'", "`": "'"})


def typed_key(text: str) -> str:
    """Case is free, and `citta'` is `città`, because many keyboards have no accents."""
    text = text.strip().lower()
    if text.isascii() and text.isalpha():
        return text
    return unicodedata.normalize("NFD", text).translate(_APOSTROPHE_FOR_ACCENT)


def typing_words(entries: Sequence[Entry], language: Language) -> list[str]:
    """Each once. Single words of a handy length, unless the list has none."""
    if language == "it":
        texts = [entry.word for entry in entries]
    else:
        texts = [entry.translations[0] for entry in entries if entry.translations]
    return list(dict.fromkeys([text for text in texts if 3 <= len(text) <= 14 and text.isalpha()] or texts))


def endless_words(pool: Sequence[str], random: Random) -> Iterator[str]:
    """Draws from a `pool` of distinct words, and repeats none soon."""
    recent: deque[str] = deque(maxlen=min(len(pool) // 2, _UNREPEATED))
    while True:
        if (text := random.choice(pool)) not in recent:
            recent.append(text)
            yield text
