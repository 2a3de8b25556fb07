"""Words, their translations, and choosing among them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from attrs import Factory, evolve, field, frozen

from wq.domain.judging import answer_key
from wq.domain.terms import Level


@frozen
class Entry:
    """A word as listed. The best translation comes first; a bare word has none."""

    word: str
    translations: tuple[str, ...] = ()
    level: Level | None = None
    topic: str | None = None
    _keys: frozenset[str] = field(
        init=False,
        eq=False,
        repr=False,
        default=Factory(lambda self: frozenset(map(answer_key, self.translations)) - {""}, takes_self=True),
    )

    def accepts(self, answer: str) -> bool:
        return answer in self._keys or answer_key(answer) in self._keys

    def extended(self, translations: Iterable[str]) -> "Entry":
        """The same entry, also accepting `translations`. Its own stay in front."""
        return evolve(self, translations=tuple(dict.fromkeys((*self.translations, *translations))))


@frozen
class Selection:
    """Which words to play with. None means any."""

    level: Level | None = None
    topic: str | None = None


class WordList:
    """Entries, indexed by level and topic."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self._selections: dict[tuple[Level | None, str | None], list[Entry]] = defaultdict(list)
        for entry in entries:
            for level in {None, entry.level}:
                for topic in {None, entry.topic}:
                    self._selections[level, topic].append(entry)
        self.topics = sorted({topic for _, topic in self._selections if topic})

    def __len__(self) -> int:
        return len(self.select(Selection()))

    def select(self, selection: Selection) -> Sequence[Entry]:
        return self._selections.get((selection.level, selection.topic), ())
