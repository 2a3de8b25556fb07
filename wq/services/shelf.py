"""Teachers' lists in memory: the few in use, each loaded once however many pupils ask at the same moment."""

from collections import OrderedDict, defaultdict
from collections.abc import Awaitable, Callable, Hashable, Iterable, Iterator, Sequence

import msgspec
from twisted.internet.defer import DeferredLock
from twisted.internet.interfaces import IReactorTime

from wq.domain.refusal import Refusal
from wq.domain.school.desk import Addition, Desk, OwnList
from wq.domain.words import ITALIAN_ENGLISH, Entry, Languages, Selection, WordList
from wq.services.store.interface import Store
from wq.services.turns import in_turns
from wq.services.wordlists.packing import Contents, unpack

MOST_WORDS_KEPT = 150_000

_CHUNK = 50


class Shelf:
    def __init__(self, clock: IReactorTime, store: Store) -> None:
        self._clock, self._store = clock, store
        self._kept: OrderedDict[Hashable, WordList] = OrderedDict()
        self._loading = DeferredLock()

    async def own(self, id: str, own: OwnList, desk: Desk) -> WordList:
        async def load() -> WordList:
            contents = await self._store.document(Contents, own.contents)
            if contents is None:
                raise Refusal("no_list", name=own.name)
            chunks = [_entries(chunk, own.languages) for chunk in contents.chunks]
            return await self._build(chunks, additions, own.languages)

        additions = [each for each in desk.additions if each.list == id]
        return await self._cached((own.contents, _fingerprint(additions)), load)

    async def extended(self, teacher: str, words: WordList, desk: Desk) -> WordList:
        """The server's `words` with a teacher's additions."""
        additions = [each for each in desk.additions if each.list is None]
        if not additions:
            return words
        entries = words.select(Selection())
        chunks = [entries[start : start + _CHUNK] for start in range(0, len(entries), _CHUNK)]
        return await self._cached(
            (teacher, _fingerprint(additions)), lambda: self._build(chunks, additions, ITALIAN_ENGLISH)
        )

    async def _cached(self, key: Hashable, load: Callable[[], Awaitable[WordList]]) -> WordList:
        if key not in self._kept:
            async with self._loading:
                if key not in self._kept:
                    self._kept[key] = await load()
                    while len(self._kept) > 1 and sum(map(len, self._kept.values())) > MOST_WORDS_KEPT:
                        self._kept.popitem(last=False)
                return self._kept[key]
        self._kept.move_to_end(key)
        return self._kept[key]

    async def _build(
        self, chunks: Sequence[Iterable[Entry]], additions: list[Addition], languages: Languages
    ) -> WordList:
        more: dict[str, list[str]] = defaultdict(list)
        for addition in additions:
            more[addition.word].append(addition.translation)
        words = WordList()
        async for chunk in in_turns(self._clock, chunks, per_turn=1):
            words.add(entry.extended(more.pop(entry.word)) if entry.word in more else entry for entry in chunk)
        # The rest were accepted in reverse, or their word has left the list. Neither kind is to be asked.
        words.add_synonyms(Entry(word, tuple(texts), languages=languages) for word, texts in more.items())
        return words


def _fingerprint(additions: list[Addition]) -> int:
    return hash(tuple((each.word, each.translation) for each in additions))


def _entries(chunk: msgspec.Raw, languages: Languages) -> Iterator[Entry]:
    """Decodes nothing until it is read."""
    for word, translations, level, topic in unpack(chunk):
        yield Entry(word, translations, level, topic, languages, final=bool(translations))
