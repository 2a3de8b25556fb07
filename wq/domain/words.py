"""Words, their translations, and choosing among them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial

from attrs import evolve, field, frozen

from wq.domain.judging import answer_key, same_in_italian, typed_forms
from wq.domain.terms import Level

Languages = tuple[str, str]
"""Those of a word and of its translations, as ISO 639 codes."""

ITALIAN_ENGLISH: Languages = ("it", "en")


@frozen
class Entry:
    """A word as listed. The best translation comes first, and a bare word has none.

    The translations of a `final` entry are a teacher's, and nothing is added to them.
    """

    word: str
    translations: tuple[str, ...] = ()
    level: Level | None = None
    topic: str | None = None
    languages: Languages = ITALIAN_ENGLISH
    final: bool = False
    _keys: tuple[str, ...] = field(default=(), init=False, eq=False, repr=False)

    def accepts(self, answer: str) -> bool:
        keys, language = self._keys or self._work_out_keys(), self.languages[1]
        if answer in keys or (key := answer_key(answer, language)) in keys:
            return True
        return language == "it" and any(map(partial(same_in_italian, key), keys))

    def _work_out_keys(self) -> tuple[str, ...]:
        """Not a `cached_property`, which on a class with slots makes every attribute slower to read."""
        keys = tuple(filter(None, (answer_key(text, self.languages[1]) for text in self.translations)))
        object.__setattr__(self, "_keys", keys)
        return keys

    def extended(self, translations: Iterable[str]) -> "Entry":
        """The same entry, also accepting `translations`. Its own stay in front."""
        return evolve(self, translations=tuple(dict.fromkeys((*self.translations, *translations))))


@frozen
class Selection:
    """Which words to play with. None means any; with no `list` they are the server's own."""

    level: Level | None = None
    topic: str | None = None
    list: str | None = None
    reverse: bool = False


class WordList:
    """Entries, indexed by level and topic, by word and by meaning."""

    def __init__(self, entries: Iterable[Entry] = ()) -> None:
        self._selections: dict[tuple[Level | None, str | None], list[Entry]] = defaultdict(list)
        self._by_word: dict[str, Entry] = {}
        self._by_meaning: dict[str, list[Entry]] = defaultdict(list)
        self.add(entries)

    def __len__(self) -> int:
        return len(self._by_word)

    @property
    def topics(self) -> list[str]:
        return sorted({topic for _, topic in self._selections if topic})

    def add(self, entries: Iterable[Entry]) -> None:
        for entry in entries:
            self._by_word[entry.word] = entry
            for level in {None, entry.level}:
                for topic in {None, entry.topic}:
                    self._selections[level, topic].append(entry)
            self.add_synonyms([entry])

    def add_synonyms(self, entries: Iterable[Entry]) -> None:
        """Words that count as answers in reverse."""
        for entry in entries:
            for translation in entry.translations:
                self._by_meaning[answer_key(translation, entry.languages[1])].append(entry)

    def select(self, selection: Selection) -> Sequence[Entry]:
        return self._selections.get((selection.level, selection.topic), ())

    def reversed(self, entry: Entry, meaning: str | None = None) -> Entry:
        """Asks for `meaning`, by default the entry's best translation, and accepts every word that has it."""
        meaning, (language, other_language) = meaning or entry.translations[0], entry.languages
        synonyms = [entry, *self._by_meaning.get(answer_key(meaning, other_language), ())]
        forms = (form for synonym in synonyms for form in (synonym.word, *typed_forms(synonym.word, language)))
        words = tuple(dict.fromkeys(forms))
        return Entry(meaning, words, entry.level, entry.topic, (other_language, language), final=True)

    def find(self, asked: str, expected: str, reverse: bool) -> Entry | None:
        """The entry that was once dealt as `asked`, if the list still has it."""
        entry = self._by_word.get(expected if reverse else asked)
        if entry is not None and not entry.translations:
            entry = entry.extended([asked if reverse else expected])
        if entry is None or not reverse:
            return entry
        return self.reversed(entry, asked) if entry.accepts(asked) else None
